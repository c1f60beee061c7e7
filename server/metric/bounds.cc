#include "server/metric/bounds.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "server/metric/formula.h"

namespace holdout {

std::string BoundOf(const Task& task) {
  if (task.clip) return "clipped";
  if (task.error_cap) return "capped";
  return task.range ? "clamped" : "";
}

std::string EffectOfBound(const Task& task) {
  if (task.clip) return absl::StrFormat("a probability counts as at least %g", *task.clip);
  if (task.error_cap) return absl::StrFormat("a row's error counts as at most %g", *task.error_cap);
  return absl::StrFormat("a row's value is kept within %g:%g", task.range->low, task.range->high);
}

bool ClipChangesTheLoss(double clip, const Table& predictions) {
  double plain = 0;
  double change = 0;
  const auto add = [&](double p) {
    if (p <= 0) return;
    plain -= p * std::log(p);
    change += p * std::abs(std::log(std::clamp(p, clip, 1 - clip) / p));
  };
  for (const Column& column : predictions.columns) {
    for (const double p : column) {
      add(p);
      if (predictions.columns.size() == 1) add(1 - p);
    }
  }
  return change > plain / 50;
}

void WarnOfClipping(const Task& task, const Table& predictions, Warnings& warnings) {
  if (!task.clip) return;
  int64_t clipped = 0;
  for (int64_t row = 0; row < predictions.rows; ++row) {
    const auto beyond = [&](const Column& column) {
      return column[row] < *task.clip || column[row] > 1 - *task.clip;
    };
    clipped += std::any_of(predictions.columns.begin(), predictions.columns.end(), beyond) ? 1 : 0;
  }
  if (clipped == 0) return;
  warnings.push_back(absl::StrFormat(
      "%d of your %d rows have a probability within %g of 0 or 1, and the score clips it there. If "
      "such a row is wrong, your plain log loss is worse than the clipped one.",
      clipped, predictions.rows, *task.clip));
}

void WarnOfReachingTheBound(const Task& task, double score, double noise,
                            std::optional<Range> interval, Warnings& warnings) {
  if (BoundOf(task).empty() || !task.metric->IsRowMean()) return;
  const Range reach = Formula(task).Reach();
  const double spare = 2 * noise + 0.05 * (reach.high - reach.low);
  const Range near = {std::min(score - spare, interval ? interval->low : score),
                      std::max(score + spare, interval ? interval->high : score)};
  if (task.HigherIsBetter() ? near.low > reach.low : near.high < reach.high) return;
  warnings.push_back(absl::StrFormat(
      "the score or its interval comes close to %.4g, which is the worst that a %s score can be. "
      "The plain metric may be far worse.",
      task.HigherIsBetter() ? reach.low : reach.high, BoundOf(task)));
}

}  // namespace holdout
