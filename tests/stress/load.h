#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {

// Clients that ask on one session until they are refused or stopped. Each sends every query twice,
// as one does that has lost a reply.
class Load {
 public:
  Load(const std::string& session, int clients, const std::function<Client(int)>& connect)
      : received_(clients) {
    for (int i = 0; i < clients; ++i) {
      threads_.emplace_back([this, i, session, client = connect(i)](const std::stop_token& stop) {
        while (!stop.stop_requested() && AskTwice(client, session, i)) ++answered_;
        ++ended_;
      });
    }
  }

  int64_t answered() const { return answered_; }

  // Returns early if every client has been refused.
  void WaitFor(int64_t answers) const {
    while (answered_ < answers && ended_ < received_.size()) absl::SleepFor(absl::Milliseconds(1));
  }

  // Every value that was received, by request id.
  std::map<std::string, double> Finish() {
    threads_.clear();
    std::map<std::string, double> all;
    for (const auto& some : received_) all.insert(some.begin(), some.end());
    return all;
  }

 private:
  bool AskTwice(const Client& client, const std::string& session, int i) {
    const Query query = {.expressions = {{"churned"}},
                         .request_id = absl::StrCat(i, "-", received_[i].size())};
    const auto first = client.Ask(session, query);
    if (!first.ok()) {
      EXPECT_TRUE(Fails(first, Code::kResourceExhausted, "has used all"));
      return false;
    }
    received_[i][query.request_id] = first->answers(0).value();
    const auto second = client.Ask(session, query);
    EXPECT_TRUE(second.ok() && second->answers(0).value() == first->answers(0).value())
        << second.status();
    return true;
  }

  std::vector<std::map<std::string, double>> received_;
  std::atomic<int64_t> answered_ = 0;
  std::atomic<size_t> ended_ = 0;
  std::vector<std::jthread> threads_;
};

inline std::map<std::string, double> AnswersInLedger(const Client& owner) {
  std::map<std::string, double> values;
  Must(Owner(owner).ReadLedger({}, [&](const v1::LedgerEntry& entry) {
    for (const v1::Answer& answer : entry.answers())
      EXPECT_TRUE(values.emplace(entry.request_id(), answer.value()).second);
  }));
  return values;
}

// Kills the server that many times while 8 clients spend one session to its end.
inline void KillUnderLoad(int kills, const std::vector<std::string>& flags = {}) {
  constexpr int64_t kAnswersAKill = 100;
  v1::Policy policy;
  policy.set_max_answers(2 * kAnswersAKill * kills + 2000);
  Served served(1000, policy, flags);
  Load load(served.session, 8, [&](int /*i*/) { return served.daemon.Connect(served.token); });
  for (int64_t kill = 0; kill < kills; ++kill) {
    load.WaitFor(load.answered() + 1 + kill * 37 % kAnswersAKill);
    ASSERT_LT(load.answered(), policy.max_answers()) << "The load ended before kill " << kill;
    served.daemon.Stop(SIGKILL);
    served.daemon.Start(flags);
  }
  load.WaitFor(INT64_MAX);
  const std::map<std::string, double> received = load.Finish();
  EXPECT_EQ(received.size(), policy.max_answers());
  EXPECT_TRUE(received == AnswersInLedger(served.owner));
  std::vector<std::string> verify = flags;
  verify.emplace_back("verify");
  EXPECT_EQ(served.daemon.Maintain(verify).exit_code, 0);
}

}  // namespace holdout
