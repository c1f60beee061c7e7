#pragma once

#include <cstddef>
#include <list>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"

namespace holdout {

// Spreads loops over spare processors. A caller works on its own loop and never queues, so a long
// loop cannot hold up a short one. Safe between threads, and loops may nest.
class ThreadPool {
 public:
  // `threads` counts the caller.
  explicit ThreadPool(size_t threads);
  ~ThreadPool();

  // With a thread for each processor.
  static ThreadPool& Shared();

  size_t threads() const { return helpers_.size() + 1; }

  // Calls `work` for 0 to count - 1, in any order, and returns when all are done. It passes on an
  // exception from one of them.
  void ForEach(size_t count, absl::FunctionRef<void(size_t)> work);

  // The same for the ranges [begin, end) of up to `step` that make up 0 to count.
  void ForEachRange(size_t count, size_t step,
                    absl::FunctionRef<void(size_t begin, size_t end)> work);

 private:
  struct Loop;

  void TakeTurn(Loop& loop) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool HasNews() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return stopping_ || !open_.empty(); }

  absl::Mutex mutex_;
  std::list<Loop*> open_ ABSL_GUARDED_BY(mutex_);  // Those with turns that no one has taken.
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> helpers_;
};

}  // namespace holdout
