#pragma once

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"
#include "server/store/store.h"

namespace holdout {

// Runs work without blocking its caller. All that is waiting runs in turn inside one transaction,
// and so shares a sync. Where commits are slow and the store allows it, groups of different scopes
// run side by side. Work that calls Store::BeforeSlowWork is run again on a thread of its own. Safe
// between threads.
class GroupCommit {
 public:
  // The store must outlive it.
  explicit GroupCommit(Store& store);

  // Waits for all work.
  ~GroupCommit();

  // Destroys `work`, and then calls `done` once: with its result if all that it wrote is on disk,
  // and otherwise with an error. Work may write only within `scope`, and nothing before it asks to
  // be slow. `rehearse` makes the reads that it starts with, as for Transaction::RunRehearsed.
  template <typename Result>
  void Run(std::string scope, std::function<void(Transaction&)> rehearse,
           std::function<absl::StatusOr<Result>()> work,
           std::function<void(absl::StatusOr<Result>)> done) {
    const auto result = std::make_shared<absl::StatusOr<Result>>();
    Add({std::move(scope), std::move(rehearse),
         [result, work = std::move(work)] { return (*result = work()).status(); },
         [result, done = std::move(done)](const absl::Status& status) {
           done(status.ok() ? std::move(*result) : status);
         }});
  }

 private:
  struct Job {
    void Finish(const absl::Status& status) {
      work = nullptr;
      done(status);
    }

    std::string scope;
    std::function<void(Transaction&)> rehearse;
    std::function<absl::Status()> work;
    std::function<void(const absl::Status&)> done;
  };

  void Add(Job job);
  std::vector<Job> NextGroup();
  void RunGroup(std::vector<Job>& group);
  void RunAlone(Job job);

  void Serve();
  bool HasNews() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool NoneAlone() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return alone_ == 0; }

  Store& store_;
  absl::Mutex mutex_;
  std::vector<Job> waiting_ ABSL_GUARDED_BY(mutex_);
  int alone_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  int lanes_ ABSL_GUARDED_BY(mutex_) = 1;
  int busy_ ABSL_GUARDED_BY(mutex_) = 0;                                // Of the threads.
  absl::flat_hash_set<std::string> under_way_ ABSL_GUARDED_BY(mutex_);  // Their groups' scopes.
  std::vector<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace holdout
