#include "server/system/thread_pool.h"

#include <algorithm>
#include <exception>

namespace holdout {

struct ThreadPool::Loop {
  bool Finished() const { return finished == count; }

  size_t count;
  absl::FunctionRef<void(size_t)> work;
  size_t taken = 0;
  size_t finished = 0;
  std::exception_ptr failure = {};
};

ThreadPool::ThreadPool(size_t threads) {
  for (size_t i = 1; i < threads; ++i) {
    helpers_.emplace_back([this] {
      const absl::MutexLock lock(&mutex_);
      while (true) {
        mutex_.Await(absl::Condition(this, &ThreadPool::HasNews));
        if (stopping_) return;
        TakeTurn(*open_.front());
      }
    });
  }
}

ThreadPool::~ThreadPool() {
  mutex_.Lock();
  stopping_ = true;
  mutex_.Unlock();
  for (std::thread& helper : helpers_) helper.join();
}

ThreadPool& ThreadPool::Shared() {
  static ThreadPool pool(std::thread::hardware_concurrency());
  return pool;
}

void ThreadPool::ForEach(size_t count, absl::FunctionRef<void(size_t)> work) {
  if (count == 1) work(0);
  if (count <= 1) return;
  Loop loop = {count, work};
  const absl::MutexLock lock(&mutex_);
  open_.push_back(&loop);
  while (loop.taken < count) TakeTurn(loop);
  mutex_.Await(absl::Condition(&loop, &Loop::Finished));
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::ForEachRange(size_t count, size_t step,
                              absl::FunctionRef<void(size_t, size_t)> work) {
  ForEach((count + step - 1) / step,
          [&](size_t i) { work(i * step, std::min(count, (i + 1) * step)); });
}

void ThreadPool::TakeTurn(Loop& loop) {
  const size_t turn = loop.taken++;
  if (loop.taken == loop.count) open_.remove(&loop);
  mutex_.Unlock();
  std::exception_ptr failure;
  try {
    loop.work(turn);
  } catch (...) {
    failure = std::current_exception();
  }
  mutex_.Lock();
  if (failure) loop.failure = failure;
  ++loop.finished;
}

}  // namespace holdout
