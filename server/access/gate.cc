#include "server/access/gate.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "server/base/problem.h"
#include "server/base/status.h"

namespace holdout {
namespace {

constexpr double kRecordsAtOnce = 100;
constexpr double kRecordsASecond = 10.0 / 3600;

constexpr double kGuessesAtOnce = 10;
constexpr double kGuessesASecond = 0.1;
// Below this, a request or a reply is paid for by the memory that is set aside.
constexpr int64_t kSmallMessage = 64 << 10;
// For each byte of a request: its message, and what is compiled or read from it.
constexpr int64_t kMemoryForAByte = 100;

absl::Status TooMuch(const std::string& what) {
  return Because(
      kThrottled, {{"retry_after_seconds", "1"}},
      absl::ResourceExhaustedError(what + ". Nothing was charged. Wait, and send it again."));
}

}  // namespace

double Gate::Level::At(absl::Time now, double leak) const {
  return std::max(level - leak * std::max(absl::ToDoubleSeconds(now - time), 0.0), 0.0);
}

bool Gate::Level::Add(double amount, double most, double leak, absl::Time now) {
  level = At(now, leak);
  time = now;
  if (level + std::min(amount, most) > most) return false;
  level += std::min(amount, most);
  return true;
}

Gate::Account& Gate::AccountOf(const std::string& caller, absl::Time now) {
  if (accounts_.size() >= sweep_at_) {
    absl::erase_if(accounts_, [&](const auto& entry) {
      const Account& account = *entry.second;
      return account.in_flight + account.denied == 0 &&
             account.requests.At(now, limits_.rate) + account.records.At(now, kRecordsASecond) +
                     account.guesses.At(now, kGuessesASecond) ==
                 0;
    });
    sweep_at_ = 2 * accounts_.size() + 1024;
  }
  std::unique_ptr<Account>& account = accounts_[caller];
  if (account == nullptr) account = std::make_unique<Account>();
  return *account;
}

absl::StatusOr<std::unique_ptr<Gate::Ticket>> Gate::Enter(const std::string& caller,
                                                          absl::Time now) {
  return Admit(caller, now, 1, limits_.in_flight, limits_.working);
}

std::unique_ptr<Gate::Ticket> Gate::EnterAsTheOwner(absl::Time now) {
  const absl::MutexLock lock(&mutex_);
  Account& account = AccountOf("the owner", now);
  ++account.in_flight;
  auto ticket = std::make_unique<Ticket>(*this, account, /*most_working=*/INT64_MAX);
  ticket->is_owners_ = true;
  return ticket;
}

// One at a time works, so that those who poll a board leave cores for those who submit.
absl::StatusOr<std::unique_ptr<Gate::Ticket>> Gate::EnterAnonymously(const std::string& address,
                                                                     absl::Time now,
                                                                     double weight) {
  return Admit("at " + address, now, weight, 8 * limits_.in_flight, 1);
}

absl::StatusOr<std::unique_ptr<Gate::Ticket>> Gate::Admit(const std::string& caller, absl::Time now,
                                                          double weight, int64_t most_in_flight,
                                                          int64_t most_working) {
  const absl::MutexLock lock(&mutex_);
  Account& account = AccountOf(caller, now);
  if (account.in_flight >= most_in_flight) {
    return TooMuch(
        absl::StrFormat("You have %d requests in flight, which is the limit", account.in_flight));
  }
  if (!account.requests.Add(weight, 2 * limits_.rate, limits_.rate, now)) {
    return TooMuch(
        absl::StrFormat("You are past the limit of %g requests a second", limits_.rate / weight));
  }
  ++account.in_flight;
  return std::make_unique<Ticket>(*this, account, most_working);
}

std::optional<int64_t> Gate::MayRecord(const std::string& caller, absl::Time now) {
  const absl::MutexLock lock(&mutex_);
  Account& account = AccountOf(caller, now);
  if (account.records.Add(1, kRecordsAtOnce, kRecordsASecond, now))
    return std::exchange(account.denied, 0);
  ++account.denied;
  return std::nullopt;
}

bool Gate::MayGuess(const std::string& caller, absl::Time now) {
  const absl::MutexLock lock(&mutex_);
  return AccountOf(caller, now).guesses.Add(1, kGuessesAtOnce, kGuessesASecond, now);
}

void Gate::ForgiveGuess(const std::string& caller, absl::Time now) {
  const absl::MutexLock lock(&mutex_);
  AccountOf(caller, now).guesses.Add(-1, kGuessesAtOnce, kGuessesASecond, now);
}

Gate::Ticket::~Ticket() {
  gate_.memory_.Release(held_);
  const absl::MutexLock lock(&gate_.mutex_);
  --account_.in_flight;
  account_.working -= working_;
  account_.bytes -= bytes_;
}

absl::Status Gate::Ticket::WaitToWork(int64_t request_bytes) {
  const int64_t large = request_bytes > kSmallMessage ? request_bytes : 0;
  {
    const absl::MutexLock lock(&gate_.mutex_);
    if (large > 0 && !MayWork() && gate_.waiting_bytes_ + large > gate_.limits_.upload_bytes / 40)
      return TooMuch("Too many large requests are waiting");
    gate_.waiting_bytes_ += large;
    gate_.mutex_.Await(absl::Condition(this, &Ticket::MayWork));
    gate_.waiting_bytes_ -= large;
    account_.working += working_ = 1;
  }
  return HoldForRequest(request_bytes);
}

absl::Status Gate::Ticket::HoldForRequest(int64_t bytes) {
  return bytes > kSmallMessage ? Raise(for_work_, kMemoryForAByte * bytes) : absl::OkStatus();
}

absl::Status Gate::Ticket::HoldForWork(int64_t bytes) {
  return bytes > gate_.limits_.upload_bytes && !is_owners_ ? gate_.memory_.TooLarge()
                                                           : Raise(for_work_, bytes);
}

absl::Status Gate::Ticket::HoldForFile(int64_t bytes) {
  return bytes > gate_.memory_.most() && !is_owners_ ? gate_.memory_.TooLarge()
                                                     : Raise(for_file_, bytes);
}

absl::Status Gate::Ticket::Raise(int64_t& part, int64_t bytes) {
  part = std::clamp(bytes, part, gate_.memory_.most());
  return gate_.memory_.Raise(held_, std::min(for_work_ + for_file_, gate_.memory_.most()));
}

absl::Status Gate::Ticket::KeepReply(int64_t bytes) {
  {
    const absl::MutexLock lock(&gate_.mutex_);
    account_.working -= std::exchange(working_, 0);
  }
  gate_.memory_.Release(std::exchange(held_, 0));
  for_work_ = for_file_ = 0;
  if (bytes <= kSmallMessage) return absl::OkStatus();
  RETURN_IF_ERROR(Carry(bytes));
  return Raise(for_file_, bytes);
}

absl::Status Gate::Ticket::Carry(int64_t bytes) {
  const int64_t most = is_owners_ ? INT64_MAX : gate_.limits_.upload_bytes / 4;
  const std::string complaint =
      absl::StrFormat("Your files in flight come to more than the limit of %d bytes", most);
  if (bytes > most) return absl::ResourceExhaustedError(complaint + ". Nothing was charged.");
  const absl::MutexLock lock(&gate_.mutex_);
  if (account_.bytes + bytes - bytes_ > most) return TooMuch(complaint);
  account_.bytes += bytes - std::exchange(bytes_, bytes);
  return absl::OkStatus();
}

absl::Status Gate::Ticket::Expect(int64_t file_bytes) {
  if (file_bytes <= bytes_) return absl::OkStatus();
  RETURN_IF_ERROR(Carry(file_bytes));
  // A little more than the reader counts for a plain file of ids and numbers.
  const int64_t usual = 6 * file_bytes + 12 * std::min<int64_t>(file_bytes, 4 << 20);
  return Raise(for_file_, usual);
}

}  // namespace holdout
