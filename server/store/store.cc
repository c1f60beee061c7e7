#include "server/store/store.h"

#include <atomic>
#include <vector>

#include "absl/cleanup/cleanup.h"

namespace holdout {
namespace {

struct Group {
  const Store* store;
  Transaction& transaction;
  std::vector<std::function<void()>>& after_commit;
  absl::Status status = {};
};

thread_local Group* current_group = nullptr;

}  // namespace

absl::Status Store::Together(absl::FunctionRef<void(Transaction&)> work, Scopes scopes) {
  std::vector<std::function<void()>> after_commit;
  RETURN_IF_ERROR(Numbered(Mode::kWrite, scopes, [&](Transaction& transaction) {
    Group group = {this, transaction, after_commit};
    current_group = &group;
    const absl::Cleanup end = [] { current_group = nullptr; };
    work(transaction);
    return group.status;
  }));
  for (const std::function<void()>& action : after_commit) action();
  return absl::OkStatus();
}

absl::Status Store::BeforeSlowWork() const {
  const bool shared = current_group != nullptr && current_group->store == this;
  return shared ? absl::AbortedError("It must go alone.") : absl::OkStatus();
}

void Store::AfterCommit(std::function<void()> action) const {
  if (current_group == nullptr || current_group->store != this) return action();
  current_group->after_commit.push_back(std::move(action));
}

absl::Status Store::Numbered(Mode mode, Scopes scopes,
                             absl::FunctionRef<absl::Status(Transaction&)> work) {
  static std::atomic<int64_t> transactions = 0;
  return Transact(mode, scopes, [&](Transaction& transaction) {
    transaction.number_ = ++transactions;
    return work(transaction);
  });
}

absl::Status Store::AloneOrInGroup(Mode mode, Scopes scopes,
                                   absl::FunctionRef<absl::Status(Transaction&)> work) {
  if (current_group == nullptr || current_group->store != this) return Numbered(mode, scopes, work);
  RETURN_IF_ERROR(current_group->status);
  absl::Status status = work(current_group->transaction);
  // After a fault of its own, the database may have rolled the group back.
  if (mode == Mode::kWrite || absl::IsUnavailable(status) || absl::IsInternal(status))
    current_group->status = status;
  return status;
}

}  // namespace holdout
