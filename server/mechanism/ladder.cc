#include "server/mechanism/ladder.h"

#include <cmath>
#include <numeric>

namespace holdout {
namespace {

std::optional<double> Climb(std::optional<double> best, double loss, double margin, double grid) {
  if (best && !(loss < *best - margin)) return std::nullopt;
  const double rounded = std::round(loss / grid) / (1 / grid);
  if (best && !(rounded < *best)) return std::nullopt;
  return rounded;
}

}  // namespace

std::optional<double> LadderStep(std::optional<double> best, double loss, double step) {
  return Climb(best, loss, step, step);
}

std::optional<double> FreeLadderStep(std::optional<double> best, std::span<const double> best_rows,
                                     std::span<const double> rows, double unit) {
  const auto n = static_cast<double>(rows.size());
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < best_rows.size(); ++i) {
    const double difference = rows[i] - best_rows[i];
    sum += difference;
    squares += difference * difference;
  }
  const double variance = std::fmax(squares - sum * sum / n, 0) / std::fmax(n - 1, 1);
  return Climb(best, std::accumulate(rows.begin(), rows.end(), 0.0) / n, std::sqrt(variance / n),
               unit / n);
}

Released LadderMechanism::Decide(const Asked& asked, Memory& memory, NoiseSource& /*noise*/) const {
  const auto best = memory.answers == 0 ? std::nullopt : std::optional(memory.state.at(0));
  const std::optional<double> better = LadderStep(best, sums_.Mean(asked.sum), step_);
  if (better) memory.state = {*better};
  return {memory.state[0], 0, better ? v1::OUTCOME_MEASURED : v1::OUTCOME_NO_IMPROVEMENT};
}

}  // namespace holdout
