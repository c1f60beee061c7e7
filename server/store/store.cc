#include "server/store/store.h"

#include "absl/cleanup/cleanup.h"

namespace holdout {
namespace {

struct Group {
  const Store* store;
  Transaction& transaction;
  absl::Status status = {};
};

thread_local Group* current_group = nullptr;

}  // namespace

absl::Status Store::Together(absl::FunctionRef<void()> work) {
  return Transact(Mode::kWrite, [&](Transaction& transaction) {
    Group group = {this, transaction};
    current_group = &group;
    const absl::Cleanup end = [] { current_group = nullptr; };
    work();
    return group.status;
  });
}

absl::Status Store::AloneOrInGroup(Mode mode, absl::FunctionRef<absl::Status(Transaction&)> work) {
  if (current_group == nullptr || current_group->store != this) return Transact(mode, work);
  RETURN_IF_ERROR(current_group->status);
  absl::Status status = work(current_group->transaction);
  // After a fault of its own, the database may have rolled the group back.
  if (mode == Mode::kWrite || absl::IsUnavailable(status) || absl::IsInternal(status))
    current_group->status = status;
  return status;
}

}  // namespace holdout
