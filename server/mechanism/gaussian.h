#pragma once

#include <cstdint>

#include "server/mechanism/mechanism.h"

namespace holdout {

// Adds an exact discrete Gaussian to the integer sum, and only then divides.
class GaussianMechanism final : public Mechanism {
 public:
  // The largest sigma that the sampler can serve on this many rows.
  static double MaxSigma(int64_t rows);

  // Needs 0 < sigma <= MaxSigma(rows). The noise is rounded up to the grid, never down.
  GaussianMechanism(int64_t rows, double sigma);

  double Release(int64_t sum, RandomSource& random) const override;

 private:
  double full_sum_;  // The sum when every row is at the top of the range.
  int64_t scale_;
};

}  // namespace holdout
