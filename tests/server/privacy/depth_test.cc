#include "server/privacy/depth.h"

#include "server/privacy/certificate.h"
#include "server/privacy/counting.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

TEST(Depth, MatchesTheReference) {
  EXPECT_EQ(ProgressiveDepth(0.5, 1, 0.001, 4), 12);
  EXPECT_EQ(TypeADepth({.eta0 = 1, .ratio = 0.9}, 0.001, 4), 73);
  EXPECT_EQ(TypeBDepth(0.9, 2, 0.001), 73);
  EXPECT_EQ(ContinuousBDepth(100'000, 0.5, 2, 0.1, 4), 22);
}

TEST(Depth, IsAtLeastOneAndUnsetWhereNothingContracts) {
  EXPECT_EQ(ProgressiveDepth(0, 1, 0.001, 1), 1);
  EXPECT_EQ(TypeADepth({.eta0 = 1, .power = 2}, 0.01, 1), 11);  // Step 10 is not below 0.01.
  EXPECT_EQ(ProgressiveDepth(1, 1, 0.001, 1), std::nullopt);
  EXPECT_EQ(TypeBDepth(1, 2, 0.001), std::nullopt);
  EXPECT_EQ(TypeADepth({.eta0 = 1, .power = 0.01}, 0.001, 1), std::nullopt);
}

TEST(Depth, TheBoundOnStepsIsAboveTheirSumAndNearIt) {
  for (const Schedule steps : {Schedule{2, 0.9}, {2, 1, 0.5}, {2, 1, 1}, {2, 1, 3}}) {
    double sum = 0;
    for (int k = 21; k <= 500; ++k) sum += steps.At(k);
    EXPECT_GE(steps.SumBound(20, 500), sum * (1 - 1e-12));
    EXPECT_LE(steps.SumBound(20, 500), sum * 1.1);
  }
}

TEST(NaturalWidths, MatchTheReference) {
  const auto progressive = [](double rounds) {
    return ProgressiveWidth(100'000, 12, rounds, ProgressiveSteps(100'000, 12, rounds, 0.05), 0.05);
  };
  EXPECT_THAT(progressive(100), Near(0.02125343168));
  EXPECT_THAT(progressive(1e6), Near(0.0223849934));
  EXPECT_THAT(ConservativeWidth(100'000, 0.003, 13, 100, 0.05), Near(0.02524300717));
  EXPECT_THAT(ConservativeWidth(100'000, 0.003, 13, 1e6, 0.05), Near(0.03650512614));
}

}  // namespace
}  // namespace holdout
