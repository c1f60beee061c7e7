// The Ladder of Blum and Hardt (2015): a loss is released, rounded, only when it beats the released
// best by a margin. It adds no noise and is not differentially private.

#pragma once

#include <optional>

#include "server/mechanism/mechanism.h"
#include "server/mechanism/sums.h"

namespace holdout {

// The loss, rounded to a multiple of `step`, if it beats `best` by more than `margin`. `best` is
// empty before the first loss.
std::optional<double> Climb(std::optional<double> best, double loss, double margin, double step);

// With a fixed step, which is the margin too.
std::optional<double> LadderStep(std::optional<double> best, double loss, double step);

// LadderStep on a session's expressions. The state is the released best.
class LadderMechanism final : public Mechanism {
 public:
  LadderMechanism(int64_t rows, double step) : sums_(rows), step_(step) {}

 private:
  Released Decide(const Asked& asked, Memory& memory, NoiseSource& noise) const override;

  Sums sums_;
  double step_;
};

}  // namespace holdout
