#include "server/mechanism/noise.h"

#include "server/privacy/sampler.h"

namespace holdout {
namespace {

constexpr size_t kBatchDraws = 256;
constexpr size_t kMostShelves = 4096;

}  // namespace

int64_t FreshNoise::Draw(Noise shape, int64_t scale) {
  return shape == Noise::kGaussian ? DiscreteGaussian(scale, random_)
                                   : DiscreteLaplace(scale, random_);
}

StockedNoise::StockedNoise(NoiseSource& supply) : supply_(supply), thread_([this] { Restock(); }) {}

StockedNoise::~StockedNoise() {
  mutex_.Lock();
  stopping_ = true;
  wanted_.Signal();
  mutex_.Unlock();
  thread_.join();
}

int64_t StockedNoise::Draw(Noise shape, int64_t scale) {
  const absl::MutexLock lock(&mutex_);
  while (true) {
    Shelf& shelf = shelves_[{shape, scale}];
    if (shelf.draws.size() < kBatchDraws / 2 && !std::exchange(shelf.ordered, true)) {
      orders_.emplace_back(shape, scale);
      wanted_.Signal();
    }
    if (!shelf.draws.empty()) {
      const int64_t draw = std::exchange(shelf.draws.back(), 0);  // Used noise does not linger.
      shelf.draws.pop_back();
      return draw;
    }
    delivered_.Wait(&mutex_);
  }
}

void StockedNoise::Restock() {
  const absl::MutexLock lock(&mutex_);
  while (true) {
    while (orders_.empty() && !stopping_) wanted_.Wait(&mutex_);
    if (stopping_) return;
    const Kind kind = orders_.front();
    orders_.pop_front();
    mutex_.Unlock();
    std::vector<int64_t> batch(kBatchDraws);
    for (int64_t& draw : batch) draw = supply_.Draw(kind.first, kind.second);
    mutex_.Lock();
    if (shelves_.size() > kMostShelves) shelves_.clear();
    Shelf& shelf = shelves_[kind];
    shelf.draws.insert(shelf.draws.begin(), batch.begin(), batch.end());
    shelf.ordered = false;
    delivered_.SignalAll();
  }
}

}  // namespace holdout
