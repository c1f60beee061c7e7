// Exact samplers in integer arithmetic, after Canonne, Kamath and Steinke, "The Discrete Gaussian
// for Differential Privacy" (2020). Noise drawn in floating point has gaps that reveal the value it
// was added to. The running time depends on the result.

#pragma once

#include <cstdint>

#include "absl/numeric/int128.h"
#include "server/base/random_source.h"

namespace holdout {

// The largest scale that the samplers take. To stay within 64 bits they redraw a result beyond
// 1024 scales, an event of probability below e^-1023.
inline constexpr int64_t kMaxNoiseScale = int64_t{1} << 52;

// Uniform on 0..bound-1, for bound >= 1.
absl::uint128 UniformBelow(absl::uint128 bound, RandomSource& random);

// True with probability exp(-numerator/denominator), for denominator >= 1.
bool BernoulliExp(absl::uint128 numerator, absl::uint128 denominator, RandomSource& random);

// The integer x with probability proportional to exp(-|x|/scale), for scale >= 1.
int64_t DiscreteLaplace(int64_t scale, RandomSource& random);

// The integer x with probability proportional to exp(-x^2/(2 scale^2)), for scale >= 1.
int64_t DiscreteGaussian(int64_t scale, RandomSource& random);

}  // namespace holdout
