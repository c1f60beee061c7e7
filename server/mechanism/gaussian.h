#pragma once

#include "server/mechanism/mechanism.h"
#include "server/mechanism/sums.h"

namespace holdout {

// Adds an exact discrete Gaussian to the integer sum, and only then divides. The truncated form, of
// Theorem 2 of Zrnic and Hardt (2019), clamps the result to [0, 1], which costs nothing more.
class GaussianMechanism final : public Mechanism {
 public:
  GaussianMechanism(int64_t rows, double sigma, bool truncated)
      : sums_(rows), sigma_(sigma), truncated_(truncated) {}

 private:
  Released Decide(const Asked& asked, Memory& memory, NoiseSource& noise) const override;

  Sums sums_;
  double sigma_;
  bool truncated_;
};

}  // namespace holdout
