// ThreadSanitizer cannot see inside a prebuilt Abseil, and would take every lock for a race. In
// that build these plain, visible definitions stand in for the library's.

#include <thread>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

namespace absl {
ABSL_NAMESPACE_BEGIN

void Mutex::Lock() {
  constexpr intptr_t kWriter = 8;  // The bit that AssertHeld looks for.
  while (mu_.exchange(kWriter, std::memory_order_acquire) != 0) std::this_thread::yield();
}

void Mutex::Unlock() { mu_.store(0, std::memory_order_release); }

void Mutex::Await(const Condition& cond) {
  while (!cond.Eval()) CondVar().Wait(this);
}

bool Mutex::AwaitWithTimeout(const Condition& cond, Duration timeout) {
  const Time deadline = Now() + timeout;
  while (!cond.Eval() && Now() < deadline) CondVar().Wait(this);
  return cond.Eval();
}

void Mutex::LockWhen(const Condition& cond) {
  Lock();
  Await(cond);
}

// A waiter must expect to wake for no reason.
void CondVar::Wait(Mutex* mu) {
  mu->Unlock();
  std::this_thread::sleep_for(std::chrono::microseconds(100));
  mu->Lock();
}

ABSL_NAMESPACE_END
}  // namespace absl
