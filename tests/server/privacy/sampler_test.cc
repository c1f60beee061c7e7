// Chi-square tests, each with a false-alarm rate of one in a million over the choice of seed.

#include "server/privacy/sampler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "tests/support/seeded_random.h"

namespace holdout {
namespace {

using Sampler = std::function<int64_t(RandomSource&)>;

// Whether a sampler of 0..weights.size()-1 draws each in proportion to its weight.
bool FitsWeights(const Sampler& draw_bin, const std::vector<double>& weights) {
  constexpr int kDraws = 200'000;
  SeededRandom random(1);
  std::vector<double> counts(weights.size());
  for (int i = 0; i < kDraws; ++i) ++counts.at(draw_bin(random));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double statistic = 0;
  for (size_t bin = 0; bin < weights.size(); ++bin) {
    const double expected = kDraws * weights[bin] / total;
    statistic += std::pow(counts[bin] - expected, 2) / expected;
  }
  // The Wilson-Hilferty quantile, at the normal's 1 - 1e-6 point.
  const auto freedom = static_cast<double>(weights.size() - 1);
  const double variance = 2 / (9 * freedom);
  return statistic < freedom * std::pow(1 - variance + 4.753 * std::sqrt(variance), 3);
}

// Each integer within `reach` of zero is a bin, and the two ends take in the tails.
bool FitsDensity(const Sampler& draw, const std::function<double(double)>& density, int64_t reach) {
  const auto bin = [&](int64_t x) { return std::clamp(x, -reach, reach) + reach; };
  std::vector<double> weights(2 * reach + 1);
  for (int x = -2000; x <= 2000; ++x) weights[bin(x)] += density(x);
  return FitsWeights([&](RandomSource& random) { return bin(draw(random)); }, weights);
}

bool FitsGaussian(const Sampler& draw, int64_t scale) {
  const auto s = static_cast<double>(scale);
  return FitsDensity(
      draw, [&](double x) { return std::exp(-x * x / (2 * s * s)); }, 7 * scale / 2);
}

bool FitsLaplace(const Sampler& draw) {
  return FitsDensity(
      draw, [](double x) { return std::exp(-std::abs(x) / 3); }, 20);
}

// For scales so large that the distribution is normal to the eye: bins of a quarter of the scale.
bool FitsNormal(const Sampler& draw, double scale) {
  constexpr int kHalf = 14;
  const auto below = [](int edge) { return std::erfc(-(edge - kHalf) / 4.0 / std::sqrt(2)) / 2; };
  std::vector<double> weights;
  weights.reserve(size_t{2} * kHalf);
  for (int bin = 0; bin < 2 * kHalf; ++bin) {
    weights.push_back((bin == 2 * kHalf - 1 ? 1 : below(bin + 1)) - (bin == 0 ? 0 : below(bin)));
  }
  return FitsWeights(
      [&](RandomSource& random) {
        const double quarters = std::floor(4 * static_cast<double>(draw(random)) / scale);
        return std::clamp<int64_t>(std::llround(quarters) + kHalf, 0, 2 * kHalf - 1);
      },
      weights);
}

// Gaps in the low bits are what gives floating-point noise away.
bool HasUniformLowBits(const Sampler& draw) {
  return FitsWeights([&](RandomSource& random) { return draw(random) & 63; },
                     std::vector<double>(64, 1));
}

Sampler Gaussian(int64_t scale) {
  return [scale](RandomSource& random) { return DiscreteGaussian(scale, random); };
}

template <typename Float>
Sampler RoundedNormal(Float scale) {
  return [scale](RandomSource& random) {
    const auto uniform = [&] { return (static_cast<double>(random.Next() >> 11) + 1) * 0x1p-53; };
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return std::llround(scale * static_cast<Float>(radius * std::cos(2 * M_PI * uniform())));
  };
}

TEST(Sampler, DiscreteGaussianFitsAtSmallScales) {
  for (const int64_t scale : {1, 2, 7}) EXPECT_TRUE(FitsGaussian(Gaussian(scale), scale)) << scale;
}

TEST(Sampler, TheFitRejectsARoundedNormalAndAWrongScale) {
  EXPECT_FALSE(FitsGaussian(RoundedNormal(1.0), 1));
  EXPECT_FALSE(FitsGaussian(Gaussian(8), 7));
}

TEST(Sampler, DiscreteGaussianFitsAtRealAndLargestScales) {
  for (const int64_t scale : {int64_t{5'809'339'123}, kMaxNoiseScale}) {
    EXPECT_TRUE(FitsNormal(Gaussian(scale), static_cast<double>(scale))) << scale;
    EXPECT_TRUE(HasUniformLowBits(Gaussian(scale))) << scale;
  }
}

TEST(Sampler, TheLargeScaleFitsRejectTooLittleNoiseAndFloatingPoint) {
  EXPECT_FALSE(FitsNormal(Gaussian(9'700'000'000), 1e10));
  EXPECT_TRUE(FitsNormal(RoundedNormal(1e10F), 1e10));
  EXPECT_FALSE(HasUniformLowBits(RoundedNormal(1e10F)));
}

TEST(Sampler, DiscreteLaplaceFits) {
  EXPECT_TRUE(FitsLaplace([](RandomSource& random) { return DiscreteLaplace(3, random); }));
}

TEST(Sampler, TheFitRejectsALaplaceThatDrawsZeroUnderBothSigns) {
  EXPECT_FALSE(FitsLaplace([](RandomSource& random) {
    int64_t magnitude = 0;
    while (BernoulliExp(1, 3, random)) ++magnitude;
    return random.Next() % 2 == 0 ? magnitude : -magnitude;
  }));
}

TEST(Sampler, UniformBelowCoversBothHalvesOfAWideBound) {
  const auto top_bits = [](RandomSource& random) {
    return static_cast<int64_t>(UniformBelow(absl::uint128(11) << 62, random) >> 62);
  };
  const auto by_remainder = [](RandomSource& random) {
    return static_cast<int64_t>(random.Next() % 16 % 11);
  };
  EXPECT_TRUE(FitsWeights(top_bits, std::vector<double>(11, 1)));
  EXPECT_FALSE(FitsWeights(by_remainder, std::vector<double>(11, 1)));
}

}  // namespace
}  // namespace holdout
