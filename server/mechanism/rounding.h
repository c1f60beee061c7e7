#pragma once

#include <cmath>

#include "server/mechanism/mechanism.h"
#include "server/mechanism/sums.h"

namespace holdout {

// The mechanism of Theorem 1 of Zrnic and Hardt (2019): the nearest multiple of a step. An analyst
// who remembers K such answers can be in only so many states.
class RoundingMechanism final : public Mechanism {
 public:
  RoundingMechanism(int64_t rows, double step) : sums_(rows), steps_(std::round(1 / step)) {}

 private:
  Released Decide(const Asked& asked, Memory& /*memory*/, NoiseSource& /*noise*/) const override {
    return {std::round(sums_.Mean(asked.sum) * steps_) / steps_};
  }

  Sums sums_;
  double steps_;
};

}  // namespace holdout
