#pragma once

#include "server/mechanism/mechanism.h"
#include "server/mechanism/sums.h"

namespace holdout {

// Adds an exact discrete Laplace to the integer sum, and only then divides.
class LaplaceMechanism final : public Mechanism {
 public:
  LaplaceMechanism(int64_t rows, double scale) : sums_(rows), scale_(scale) {}

 private:
  Released Decide(const Asked& asked, Memory& memory, NoiseSource& noise) const override;

  Sums sums_;
  double scale_;
};

}  // namespace holdout
