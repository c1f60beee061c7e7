#include "server/mechanism/ladder.h"

#include <cmath>

namespace holdout {
std::optional<double> Climb(std::optional<double> best, double loss, double margin, double step) {
  if (best && !(loss < *best - margin)) return std::nullopt;
  const double rounded = std::round(loss / step) / (1 / step);
  if (best && !(rounded < *best)) return std::nullopt;
  return rounded;
}

std::optional<double> LadderStep(std::optional<double> best, double loss, double step) {
  return Climb(best, loss, step, step);
}

Released LadderMechanism::Decide(const Asked& asked, Memory& memory, NoiseSource& /*noise*/) const {
  const auto best = memory.answers == 0 ? std::nullopt : std::optional(memory.state.at(0));
  const std::optional<double> better = LadderStep(best, sums_.Mean(asked.sum), step_);
  if (better) memory.state = {*better};
  return {memory.state[0], 0, better ? v1::OUTCOME_MEASURED : v1::OUTCOME_NO_IMPROVEMENT};
}

}  // namespace holdout
