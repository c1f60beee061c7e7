#include "server/mechanism/gaussian.h"

#include <cmath>

#include "server/privacy/grid.h"
#include "server/privacy/sampler.h"

namespace holdout {

double GaussianMechanism::MaxSigma(int64_t rows) {
  return static_cast<double>(kMaxNoiseScale) / 2 / static_cast<double>(rows * kGrid);
}

// The floor plus one is above the true product even where the multiplication rounded down.
GaussianMechanism::GaussianMechanism(int64_t rows, double sigma)
    : full_sum_(static_cast<double>(rows * kGrid)),
      scale_(static_cast<int64_t>(std::floor(sigma * full_sum_)) + 1) {}

double GaussianMechanism::Release(int64_t sum, RandomSource& random) const {
  return static_cast<double>(sum + DiscreteGaussian(scale_, random)) / full_sum_;
}

}  // namespace holdout
