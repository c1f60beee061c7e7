#pragma once

#include "server/mechanism/mechanism.h"
#include "server/mechanism/sums.h"

namespace holdout {

// Thresholdout (Dwork et al., 2015), in integers. It confirms a guess unless that is off by more
// than the threshold, plus Laplace noise of scale 2s that lasts until the next correction, plus
// fresh noise of scale 4s. A correction has fresh noise of scale s.
//
// The state is the lasting noise. It is secret: privacy fails if it is shown, or redrawn early.
class Thresholdout final : public Mechanism {
 public:
  Thresholdout(int64_t rows, double scale, double threshold)
      : sums_(rows), scale_(scale), threshold_(threshold) {}

 private:
  Released Decide(const Asked& asked, Memory& memory, NoiseSource& noise) const override;

  Sums sums_;
  double scale_;
  double threshold_;
};

}  // namespace holdout
