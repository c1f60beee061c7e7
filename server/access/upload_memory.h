#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace holdout {

// The memory that requests take to receive, read and score their files. Those that do not fit wait
// their turn. Safe between threads.
class UploadMemory {
 public:
  // `limit` is for the whole process apart from its datasets, so only a part of it is shared out.
  UploadMemory(int64_t limit, absl::Duration patience);

  // Raises `held`, which is what one request has, to `bytes`. It is RESOURCE_EXHAUSTED if that can
  // never fit or, with a time to retry, if the wait would be too long.
  absl::Status Raise(int64_t& held, int64_t bytes);
  void Release(int64_t held);

  // The most that one request can have.
  int64_t most() const { return most_; }
  // The refusal of one that wants more.
  absl::Status TooLarge() const;

 private:
  const int64_t limit_;
  const int64_t most_;
  const absl::Duration patience_;
  absl::Mutex mutex_;
  int64_t taken_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t holders_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t growing_ ABSL_GUARDED_BY(mutex_) = 0;  // The holders that wait for more.
  int64_t queued_ ABSL_GUARDED_BY(mutex_) = 0;   // What the network holds for the others that wait.
};

}  // namespace holdout
