#include "server/mechanism/thresholdout.h"

#include <gmock/gmock.h>

#include <cmath>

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
  const Thresholdout mechanism(1000, kScale, 0.25);
  const Asked asked = {750 * kGrid, 0.5};
  SeededRandom random(1);
  FreshNoise noise(random);
  double once = 0;
  double twice = 0;
  double corrected = 0;
  double distance = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Memory memory;
    const Released first = mechanism.Release(asked, memory, noise);
    const std::vector<double> state = memory.state;
    const bool second = mechanism.Release(asked, memory, noise).outcome == v1::OUTCOME_CONFIRMED;
    ASSERT_EQ(memory.state == state, second);
    if (first.outcome == v1::OUTCOME_CONFIRMED) {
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
