// The Ladder of Blum and Hardt (2015): a loss is released, rounded, only when it beats the released
// best by a margin. It adds no noise and is not differentially private.

#pragma once

#include <optional>
#include <span>

#include "server/mechanism/mechanism.h"
#include "server/mechanism/sums.h"

namespace holdout {

// With a fixed step, which is both the margin and the grid. `best` is empty before the first loss,
// and the result is empty where there is no significant improvement.
std::optional<double> LadderStep(std::optional<double> best, double loss, double step);

// The parameter-free Ladder, which has no proof. Its margin is the standard error of the paired
// differences from the best submission's row losses. It rounds to `unit` divided by the rows.
std::optional<double> FreeLadderStep(std::optional<double> best, std::span<const double> best_rows,
                                     std::span<const double> rows, double unit);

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
