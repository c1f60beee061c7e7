#include "server/privacy/certificate.h"

#include <cmath>

#include "server/privacy/baselines.h"
#include "server/privacy/counting.h"
#include "server/privacy/search.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

double BestGaussianWidth(int64_t rows, double answers) {
  const auto width = [&](double sigma) { return GaussianWidth(rows, sigma, answers, 0.05); };
  return width(ArgMin(1e-8, 1, width));
}

TEST(Certificate, MatchesTheReference) {
  EXPECT_THAT(GaussianWidth(48842, 0.007, 100, 0.05), Near(0.05085669619));
  EXPECT_THAT(GaussianWidth(48842, 0.007, 100, 1e-6), Near(0.08674834018));
  EXPECT_THAT(GaussianWidth(100000, 0.0075, 1000, 0.05), Near(0.06719848223));
  EXPECT_THAT(GaussianWidth(100000, 0.0075, 1000, 1e-6), Near(0.1138979247));
  EXPECT_THAT(GaussianWidth(1000000, 0.004, 10000, 0.05), Near(0.03932917497));
  EXPECT_THAT(GaussianWidth(1000000, 0.004, 10000, 1e-6), Near(0.0642964525));
  EXPECT_THAT(BestGaussianWidth(48842, 100), Near(0.05057664736));
  EXPECT_THAT(BestGaussianWidth(100000, 1000), Near(0.06719762825));
  EXPECT_THAT(BestGaussianWidth(1000000, 10000), Near(0.03932161093));
  EXPECT_THAT(LaplaceWidth(48842, 0.007, 100, 0.05), Near(0.08255307014));
  EXPECT_THAT(LaplaceWidth(100000, 0.0075, 1000, 0.05), Near(0.1144475277));
  EXPECT_THAT(LaplaceWidth(1000000, 0.004, 10000, 0.05), Near(0.07183659979));
  EXPECT_THAT(ThresholdoutWidth(1000000, 0.00025, 0.005, 10, 1000, 0.05), Near(0.03256178583));
}

TEST(Counting, MatchesTheReference) {
  EXPECT_THAT(CorrectionWidth(100000, {0, 0, 201}, 0.05), Near(0.007339625731));
  EXPECT_THAT(CorrectionWidth(100000, {1000, 0, 201}, 0.05), Near(0.01211821681));
  EXPECT_THAT(CorrectionWidth(100000, {1000, 10, 201}, 0.05), Near(0.02802050497));
  EXPECT_THAT(LadderWidth(100000, 1000, 100, 0.05), Near(0.05124842401));
}

TEST(Certificate, PromisesNothingWhereItsProofStops) {
  EXPECT_LT(Leak(0.01, 0.05), 1);
  EXPECT_EQ(Leak(0.010001, 0.05), 1);
  EXPECT_EQ(Leak(NAN, 0.05), 1);
  EXPECT_EQ(Leak(0, 0.05), 0);
}

TEST(Certificate, WidthsNeverShrinkWithMoreAnswersFewerRowsOrMoreConfidence) {
  LogUniform between(1);
  for (int i = 0; i < 3000; ++i) {
    const double sigma = between(1e-5, 0.1);
    const int64_t steps = between.Whole(2, 1000);
    const auto widths = [&](int64_t rows, int64_t answers, double beta) {
      const auto k = static_cast<double>(answers);
      return std::vector{GaussianWidth(rows, sigma, k, beta), LaplaceWidth(rows, sigma, k, beta),
                         ThresholdoutWidth(rows, sigma, 0.01, 5, k, beta),
                         CorrectionWidth(rows, {answers + 5, 5, steps}, beta),
                         LadderWidth(rows, answers, steps, beta)};
    };
    const int64_t rows = between.Whole(100, 1e9);
    const int64_t answers = between.Whole(1, 1e12);
    const double beta = between(1e-9, 0.5);
    const auto no_narrower = testing::Pointwise(testing::Ge(), widths(rows, answers, beta));
    SCOPED_TRACE(i);
    EXPECT_THAT(widths(rows, answers + 1 + answers / between.Whole(1, 1000), beta), no_narrower);
    EXPECT_THAT(widths(rows - between.Whole(1, 99), answers, beta), no_narrower);
    EXPECT_THAT(widths(rows, answers, beta / between(1.001, 10)), no_narrower);
  }
}

TEST(Counting, AllTranscriptsTogetherGetAtMostBeta) {
  constexpr int64_t kLevels = 11;
  double total = 0;
  for (int64_t asked = 0; asked < 60; ++asked) {
    double transcripts = 1;
    for (int64_t corrected = 0; corrected <= asked; ++corrected) {
      total += transcripts * 2 * std::exp(-GuessSurprise({asked, corrected, kLevels}, 0.05));
      transcripts *=
          kLevels * static_cast<double>(asked - corrected) / static_cast<double>(corrected + 1);
    }
  }
  EXPECT_LE(total, 0.05);
  EXPECT_GE(total, 0.03);
}

// The exact chance that a guess of 0.9 +- 0.08 is confirmed on 4,000 rows, for a truth just below.
template <typename Confirms>
double ChanceOfAWrongConfirmation(Confirms confirms) {
  constexpr int kRows = 4000;
  constexpr double kTruth = 0.82 - 1e-9;
  double chance = 0;
  for (int right = 0; right <= kRows; ++right) {
    if (!confirms(static_cast<double>(right) / kRows)) continue;
    chance +=
        std::exp(std::lgamma(kRows + 1) - std::lgamma(right + 1) - std::lgamma(kRows - right + 1) +
                 right * std::log(kTruth) + (kRows - right) * std::log1p(-kTruth));
  }
  return chance;
}

TEST(Counting, AGuessIsConfirmedOnlyWhenBothEndsAreRuledOut) {
  const double surprise = GuessSurprise({0, 0, 201}, 0.05);
  const auto within = [&](double low, double high) {
    return ChanceOfAWrongConfirmation(
        [&](double mean) { return ChernoffIntervalWithin(4000, mean, surprise, low, high); });
  };
  EXPECT_LE(within(0.82, 0.98), std::exp(-surprise));
  EXPECT_GT(within(0.82, 0.98), 0);
  EXPECT_GT(within(0, 0.98), 0.5);  // A twin that tests the far end alone.
  EXPECT_TRUE(ChernoffIntervalWithin(4000, 1, surprise, 0.99, 1));
  EXPECT_FALSE(ChernoffIntervalWithin(4000, 1, surprise, 0.9999, 1.1));
}

TEST(Baselines, MatchTheirFormulas) {
  const auto jung = [](double sigma) { return JungWidth(100'000, sigma, 1000, 0.05); };
  EXPECT_THAT(jung(0.0075), Near(0.2135914461));
  EXPECT_THAT(jung(ArgMin(1e-8, 1, jung)), Near(0.1647418182));
  EXPECT_DOUBLE_EQ(SplitWidth(10'050, 100, 0.05), std::sqrt(std::log(4000) / 200));
  EXPECT_EQ(SplitWidth(99, 100, 0.05), INFINITY);
}

}  // namespace
}  // namespace holdout
