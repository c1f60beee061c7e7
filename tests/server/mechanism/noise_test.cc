#include "server/mechanism/noise.h"

#include <gtest/gtest.h>

#include <atomic>
#include <set>

namespace holdout {
namespace {

// Each draw names its kind, and is never repeated.
struct Numbered final : NoiseSource {
  int64_t Draw(Noise shape, int64_t scale) override {
    EXPECT_NE(std::this_thread::get_id(), caller);
    return ++count * 100 + scale * 2 + (shape == Noise::kLaplace ? 1 : 0);
  }

  std::thread::id caller = std::this_thread::get_id();
  std::atomic<int64_t> count = 0;
};

TEST(StockedNoise, GivesEachDrawOnceToItsOwnKindAndNeverDrawsOnTheCallersThread) {
  Numbered supply;
  StockedNoise stock(supply);
  std::array<std::vector<int64_t>, 3> draws;
  const auto take = [&](size_t taker) {
    for (int i = 0; i < 3000; ++i) {
      draws[taker].push_back(
          stock.Draw(i % 2 == 0 ? Noise::kGaussian : Noise::kLaplace, i % 6 / 2));
      EXPECT_EQ(draws[taker].back() % 100, i % 6);
    }
  };
  {
    const std::jthread second(take, 1);
    const std::jthread third(take, 2);
    take(0);
  }
  std::set<int64_t> distinct;
  for (const auto& some : draws) distinct.insert(some.begin(), some.end());
  EXPECT_EQ(distinct.size(), 9000);
}

}  // namespace
}  // namespace holdout
