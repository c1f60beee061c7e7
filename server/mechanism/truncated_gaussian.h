#pragma once

#include <cstdint>

#include "server/mechanism/gaussian.h"

namespace holdout {

// The Gaussian mechanism with its result clamped to [0, 1], as in Theorem 2 of Zrnic and Hardt
// (2019). Clamping is post-processing, so the cost is the same.
class TruncatedGaussianMechanism final : public Mechanism {
 public:
  TruncatedGaussianMechanism(int64_t rows, double sigma) : gaussian_(rows, sigma) {}

  double Release(int64_t sum, RandomSource& random) const override;

 private:
  GaussianMechanism gaussian_;
};

}  // namespace holdout
