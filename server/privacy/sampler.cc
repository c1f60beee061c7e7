#include "server/privacy/sampler.h"

#include <bit>
#include <cstdlib>

namespace holdout {
namespace {

constexpr int64_t kMaxScales = 1024;

// The fewest low bits that cover `value`, all set.
uint64_t MaskFor(uint64_t value) {
  return value == 0 ? 0 : ~uint64_t{0} >> std::countl_zero(value);
}

// True with probability numerator/denominator.
bool Bernoulli(absl::uint128 numerator, absl::uint128 denominator, RandomSource& random) {
  return UniformBelow(denominator, random) < numerator;
}

// True with probability exp(-g), for g = numerator/denominator <= 1. The first k coins of
// probabilities g/1, g/2, ... all succeed with probability g^k/k!, so the chance that the first
// failure is at an odd place is the series of exp(-g).
bool BernoulliExpOfFraction(absl::uint128 numerator, absl::uint128 denominator,
                            RandomSource& random) {
  uint64_t place = 1;
  while (Bernoulli(numerator, denominator, random) && Bernoulli(1, place, random)) ++place;
  return place % 2 == 1;
}

}  // namespace

absl::uint128 UniformBelow(absl::uint128 bound, RandomSource& random) {
  if (bound == 1) return 0;
  const uint64_t high_mask = MaskFor(absl::Uint128High64(bound - 1));
  const uint64_t low_mask = high_mask != 0 ? ~uint64_t{0} : MaskFor(absl::Uint128Low64(bound - 1));
  while (true) {
    const uint64_t high = high_mask != 0 ? random.Next() & high_mask : 0;
    const absl::uint128 draw = absl::MakeUint128(high, random.Next() & low_mask);
    if (draw < bound) return draw;
  }
}

bool BernoulliExp(absl::uint128 numerator, absl::uint128 denominator, RandomSource& random) {
  for (; numerator > denominator; numerator -= denominator) {
    if (!BernoulliExpOfFraction(1, 1, random)) return false;
  }
  return BernoulliExpOfFraction(numerator, denominator, random);
}

int64_t DiscreteLaplace(int64_t scale, RandomSource& random) {
  while (true) {
    // The magnitude is geometric, so its remainder and quotient by `scale` are independent.
    const auto remainder = static_cast<int64_t>(UniformBelow(scale, random));
    if (!BernoulliExp(remainder, scale, random)) continue;
    int64_t quotient = 0;
    while (BernoulliExp(1, 1, random)) ++quotient;
    if (quotient >= kMaxScales) continue;
    const int64_t magnitude = quotient * scale + remainder;
    const bool negative = Bernoulli(1, 2, random);
    if (negative && magnitude == 0) continue;  // Zero must not be drawn under both signs.
    return negative ? -magnitude : magnitude;
  }
}

int64_t DiscreteGaussian(int64_t scale, RandomSource& random) {
  // exp(-|x|/s) times exp(-(|x| - s)^2/(2 s^2)) is a constant times exp(-x^2/(2 s^2)).
  const absl::uint128 twice_variance = absl::uint128(scale) * scale * 2;
  while (true) {
    const int64_t x = DiscreteLaplace(scale, random);
    const absl::uint128 distance = std::abs(std::abs(x) - scale);
    if (BernoulliExp(distance * distance, twice_variance, random)) return x;
  }
}

}  // namespace holdout
