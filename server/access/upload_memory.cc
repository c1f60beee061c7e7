#include "server/access/upload_memory.h"

#include <malloc.h>

#include <algorithm>

#include "absl/strings/str_format.h"
#include "server/base/problem.h"

namespace holdout {
namespace {

// For the program itself, its spare blocks and the requests that wait.
constexpr int64_t kSetAside = int64_t{180} << 20;

// A request that waits has its first message, and what flow control has let in behind that.
constexpr int64_t kMostWhileQueued = int64_t{3} << 20;

absl::Status Busy() {
  return Because(
      kBusy, {{"retry_after_seconds", "2"}},
      absl::ResourceExhaustedError("The server is busy with other large requests. Nothing was "
                                   "charged. Send it again in a few seconds."));
}

}  // namespace

UploadMemory::UploadMemory(int64_t limit, absl::Duration patience)
    : limit_(limit),
      most_(limit - std::min(limit / 2, kSetAside + limit / 20)),
      patience_(patience) {}

absl::Status UploadMemory::TooLarge() const {
  return absl::ResourceExhaustedError(absl::StrFormat(
      "The request would take more memory than the server's limit of %d bytes allows. Nothing "
      "was charged. Send only the columns that are needed, or ask for less at once.",
      limit_));
}

absl::Status UploadMemory::Raise(int64_t& held, int64_t bytes) {
  if (bytes <= held) return absl::OkStatus();
  if (bytes > most_) return TooLarge();
  const absl::MutexLock lock(&mutex_);
  const bool grows = held > 0;
  // Those that have begun come first. If all of them wait, one gives up, so that the rest go on.
  const auto fits = [&] { return taken_ + bytes - held <= most_ && (grows || growing_ == 0); };
  const auto settled = [&] { return fits() || (grows && growing_ == holders_); };
  if (!fits()) {
    int64_t& waiting = grows ? growing_ : queued_;
    const int64_t weight = grows ? 1 : std::min(bytes / 8, kMostWhileQueued);
    if (!grows && queued_ + weight > limit_ / 10) return Busy();
    waiting += weight;
    mutex_.AwaitWithTimeout(absl::Condition(&settled), patience_);
    waiting -= weight;
    if (!fits()) return Busy();
  }
  holders_ += grows ? 0 : 1;
  taken_ += bytes - held;
  held = bytes;
  return absl::OkStatus();
}

void UploadMemory::Release(int64_t held) {
  if (held == 0) return;
  if (held > kSetAside)
    malloc_trim(0);  // Or each thread's heap would keep its own largest request.
  const absl::MutexLock lock(&mutex_);
  --holders_;
  taken_ -= held;
}

}  // namespace holdout
