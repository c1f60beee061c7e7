#include "server/privacy/accountant.h"

#include <gmock/gmock.h>

#include <cmath>

#include "server/privacy/composition.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

constexpr Accountant kStrong = Accountant::kStrong;
constexpr Accountant kTight = Accountant::kTight;

TEST(Composition, ZcdpEpsilonMatchesTheReference) {
  EXPECT_THAT(ZcdpEpsilon(1e-06, 1e-06), Near(0.004496493981));
  EXPECT_THAT(ZcdpEpsilon(0.005, 1e-06), Near(0.4299414688));
  EXPECT_THAT(ZcdpEpsilon(0.5, 1e-06), Near(5.221534445));
  EXPECT_THAT(ZcdpEpsilon(20, 1e-06), Near(51.71940446));
}

TEST(Composition, GaussianAlphaMatchesTheReference) {
  EXPECT_THAT(GaussianAlpha(10000, 0.01, 1e-08, 1), Near(0.06106361322));
  EXPECT_THAT(GaussianAlpha(10000, 0.01, 1e-08, 16), Near(0.2442544529));
  EXPECT_THAT(GaussianAlpha(10000, 1e-05, 1e-08, 1), Near(108.9369101));
}

TEST(Composition, StrongCompositionMatchesTheReference) {
  EXPECT_THAT(StrongComposition(0.01, 1, 1e-06), Near(0.01));
  EXPECT_THAT(StrongComposition(0.01, 337, 1e-06), Near(0.9988381878));
  EXPECT_THAT(StrongComposition(0.01, 338, 1e-06), Near(1.000369334));
  EXPECT_THAT(StrongComposition(0.5, 1000, 1e-06), Near(407.4735422));
}

TEST(Accountant, MinSigmaMatchesTheReference) {
  EXPECT_THAT(MinSigma({kStrong, 1000, 1, 1e-06}, 1), Near(0.005428038557));
  EXPECT_THAT(MinSigma({kStrong, 48842, 1, 1e-06}, 100), Near(0.007089480988));
  EXPECT_THAT(MinSigma({kStrong, 1000000, 1, 1e-06}, 10000), Near(0.003851986374));
  EXPECT_THAT(MinSigma({kTight, 1000, 1, 1e-06}, 1), Near(0.004530877117));
  EXPECT_THAT(MinSigma({kTight, 48842, 1, 1e-06}, 100), Near(0.0009276600297));
  EXPECT_THAT(MinSigma({kTight, 1000000, 1, 1e-06}, 10000), Near(0.0004530877117));
}

TEST(Accountant, MaxAnswersMatchesTheReference) {
  EXPECT_EQ(MaxAnswers({kStrong, 100, 1, 1e-06}, 0.001), 0);
  EXPECT_EQ(MaxAnswers({kStrong, 48842, 1, 1e-06}, 0.005), 51);
  EXPECT_EQ(MaxAnswers({kStrong, 1000000, 1, 1e-06}, 0.002), 2845);
  EXPECT_EQ(MaxAnswers({kTight, 100, 1, 1e-06}, 0.001), 0);
  EXPECT_EQ(MaxAnswers({kTight, 48842, 1, 1e-06}, 0.005), 2905);
  EXPECT_EQ(MaxAnswers({kTight, 1000000, 1, 1e-06}, 0.002), 194847);
}

TEST(Accountant, EpsilonSpentMatchesTheReference) {
  EXPECT_THAT(EpsilonSpent({kStrong, 48842, 1, 1e-06}, 0.008, 100, 0), Near(0));
  EXPECT_THAT(EpsilonSpent({kStrong, 48842, 1, 1e-06}, 0.008, 100, 1), Near(0.01591570203));
  EXPECT_THAT(EpsilonSpent({kStrong, 48842, 1, 1e-06}, 0.008, 100, 50), Near(0.6189995883));
  EXPECT_THAT(EpsilonSpent({kStrong, 48842, 1, 1e-06}, 0.008, 100, 100), Near(0.8828762343));
  EXPECT_THAT(EpsilonSpent({kTight, 48842, 1, 1e-06}, 0.008, 100, 0), Near(0));
  EXPECT_THAT(EpsilonSpent({kTight, 48842, 1, 1e-06}, 0.008, 100, 1), Near(0.008566833941));
  EXPECT_THAT(EpsilonSpent({kTight, 48842, 1, 1e-06}, 0.008, 100, 50), Near(0.06988181707));
  EXPECT_THAT(EpsilonSpent({kTight, 48842, 1, 1e-06}, 0.008, 100, 100), Near(0.1010629393));
}

// The first three are from OpenDP's tests, and the last from those of Google's dp_accounting.
TEST(Composition, ZcdpEpsilonMatchesOtherLibraries) {
  EXPECT_THAT(ZcdpEpsilon(0.03125, 1e-3), Near(0.6880024554878085));
  EXPECT_THAT(ZcdpEpsilon(0.005, 1e-6), Near(0.42994146883694934));
  EXPECT_THAT(ZcdpEpsilon(0.05, 0.0817727531036956), Near(0.25));
  EXPECT_THAT(ZcdpEpsilon(0.024355970360, 1e-6), Near(1));
}

TEST(Accountant, SolutionsFitAndHaveNoSlack) {
  LogUniform between(1);
  for (int i = 0; i < 500; ++i) {
    const PrivacyBudget budget = {i % 2 == 0 ? kStrong : kTight, std::llround(between(1, 1e9)),
                                  between(1e-3, 100), between(1e-12, 1e-3),
                                  i % 4 < 2 ? Noise::kGaussian : Noise::kLaplace};
    const int64_t answers = std::llround(between(1, 1e6));
    const double sigma = MinSigma(budget, answers);
    SCOPED_TRACE(i);
    EXPECT_LE(EpsilonSpent(budget, sigma, answers, answers), budget.epsilon);
    EXPECT_FALSE(Fits(budget, sigma * (1 - 1e-6), answers));
    EXPECT_EQ(MaxAnswers(budget, sigma), answers);
    EXPECT_LT(EpsilonSpent(budget, sigma, answers, answers - 1), budget.epsilon);
  }
}

TEST(Accountant, ExtremesNeverFitByAccident) {
  for (const Accountant accountant : {kStrong, kTight}) {
    EXPECT_FALSE(Fits({accountant, 1000, 1, 1e-6}, 1e-300, 1));
    EXPECT_FALSE(Fits({accountant, 1000, 1, 1e-6}, NAN, 1));
    EXPECT_EQ(MinSigma({accountant, 1, 1e-300, 1e-300}, 1000), INFINITY);
  }
}

}  // namespace
}  // namespace holdout
