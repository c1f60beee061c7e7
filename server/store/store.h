#pragma once

#include <functional>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/store/transaction.h"

namespace holdout {

// A competition with its teams and files, or a benchmark with its purse and models.
inline std::string DatasetScope(int64_t id) { return "dataset " + std::to_string(id); }

// The durable state of the server. Safe between threads: transactions are serializable.
class Store {
 public:
  // A scope is a session's id, or a DatasetScope.
  using Scopes = absl::Span<const std::string>;

  virtual ~Store() = default;

  // Both run `work`, which takes a Transaction& and returns a Status or a StatusOr, and return
  // what it returned. It must not start another transaction.
  template <typename Work>
  auto Read(Work work) {
    return Run(Mode::kRead, work);
  }

  // If the result is OK, the changes are on disk. If `work` failed, there are none. If the commit
  // failed, which of the two holds is unknown.
  template <typename Work>
  auto Write(Work work) {
    return Run(Mode::kWrite, work);
  }

  // The same, but it may run beside writes within other scopes. `work` may change only what belongs
  // to its scope, and add to the ledger. A plain Write runs beside no other.
  template <typename Work>
  auto WriteWithin(const std::string& scope, Work work) {
    return Run(Mode::kWrite, work, {&scope, 1});
  }

  // Makes all the transactions that this thread runs in `work` one, with one sync. If a Write fails
  // then all do, and nothing that one has read may leave the server unless this returns OK. No
  // other write comes between, so `work` must not wait for one.
  // With `scopes`, all of its writes must be within those.
  absl::Status Together(absl::FunctionRef<void(Transaction&)> work, Scopes scopes = {});

  // How many writes are worth running at once just now.
  virtual int Lanes() const { return 1; }

  // For work that is about to take long, or to wait for another thread. It is ABORTED inside
  // Together, where that would hold up others: the work must then return it, and is run again
  // alone.
  absl::Status BeforeSlowWork() const;

  // Runs `action` once all that this thread has written is on disk, and never if it is not.
  void AfterCommit(std::function<void()> action) const;

  // Removes the copies of deleted records that linger in the database's log, and gives their room
  // back. It is false if a reader, such as a backup, still needs them. Tend then finishes the job.
  virtual absl::StatusOr<bool> Scrub() = 0;

  // Upkeep, for every few seconds.
  virtual void Tend() {}

  // UNAVAILABLE, with the reason kDiskFull, if a file of this size would leave no room for charges.
  virtual absl::Status RequireRoom(int64_t /*bytes*/) { return absl::OkStatus(); }

  // False once a failed write has stopped the store for good. It does not wait for a transaction.
  virtual bool Healthy() const = 0;

  // Whether it could be used when that was last tried, a few seconds ago at most.
  virtual bool Reachable() const { return Healthy(); }

 protected:
  enum class Mode { kRead, kWrite };

  virtual absl::Status Transact(Mode mode, Scopes scopes,
                                absl::FunctionRef<absl::Status(Transaction&)> work) = 0;

 private:
  absl::Status AloneOrInGroup(Mode mode, Scopes scopes,
                              absl::FunctionRef<absl::Status(Transaction&)> work);
  absl::Status Numbered(Mode mode, Scopes scopes,
                        absl::FunctionRef<absl::Status(Transaction&)> work);

  template <typename Work, typename Result = std::invoke_result_t<Work&, Transaction&>>
  Result Run(Mode mode, Work& work, Scopes scopes = {}) {
    if constexpr (std::is_same_v<Result, absl::Status>) {
      return AloneOrInGroup(mode, scopes, work);
    } else {
      Result result;
      RETURN_IF_ERROR(AloneOrInGroup(mode, scopes, [&](Transaction& transaction) {
        result = work(transaction);
        return result.status();
      }));
      return result;
    }
  }
};

}  // namespace holdout
