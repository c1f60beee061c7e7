#include <gmock/gmock.h>

#include <cmath>

#include "server/mechanism/mechanism.h"
#include "server/privacy/grid.h"
#include "tests/support/seeded_random.h"

namespace holdout {
namespace {

// With a gap of exactly the threshold, an answer is confirmed if a lasting Laplace of scale 2 and a
// fresh one of scale 4 add up to more than 0. That happens once with probability 1/2, and twice
// running with 7/24. Fresh noise alone would give 1/4, and the scales swapped 23/60. Each band is
// five standard errors wide on either side.
TEST(Thresholdout, ItsThresholdNoiseLastsUntilACorrection) {
  constexpr int kTrials = 40'000;
  constexpr double kScale = 0.001;
  const Policy policy = {
      .mechanism = FindMechanism("thresholdout"), .sigma = kScale, .threshold = 0.25};
  const int64_t sum = 750 * kGrid;
  const MeanLook look = {1000, sum, 0.5};
  SeededRandom random(1);
  FreshNoise noise(random);
  double once = 0;
  double twice = 0;
  double corrected = 0;
  double distance = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Memory memory;
    const Released first = Release(policy, look, memory, noise).value();
    const State state = memory.state;
    const bool second = Release(policy, look, memory, noise).value().outcome == Outcome::kConfirmed;
    ASSERT_EQ(memory.state == state, second);
    if (first.outcome == Outcome::kConfirmed) {
      ASSERT_EQ(first.value, 0.5);
      ++once;
      twice += second ? 1 : 0;
    } else {
      ++corrected;
      distance += std::abs(first.value - 0.75);
    }
  }
  EXPECT_NEAR(once / kTrials, 0.5, 0.0125);
  EXPECT_NEAR(twice / kTrials, 7.0 / 24, 0.0114);
  EXPECT_NEAR(distance / corrected / kScale, 1, 0.036);
}

}  // namespace
}  // namespace holdout
