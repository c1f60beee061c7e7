#include "server/metric/open_score.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "server/metric/influence.h"
#include "server/metric/scorer.h"
#include "server/privacy/search.h"

namespace holdout {
namespace {

double NormalQuantile(double confidence) {
  return LeastThatHolds(1e-9, 40,
                        [&](double z) { return std::erf(z / std::numbers::sqrt2) >= confidence; });
}

}  // namespace

std::optional<OpenScore> ScoreOpenRows(const Figure& figure, const Side& open, double confidence) {
  const RowOrder rows = RowsOf(figure, open);
  const auto counts = [&](size_t row) { return !open.weighted() || open.weights()[row] > 0; };
  if (std::none_of(rows.begin(), rows.end(), counts)) return std::nullopt;
  OpenScore score;
  Range limits = Exactly(0);
  Column influence(rows.size());
  for (size_t model = 0; model < figure.tasks.size(); ++model) {
    const Task& task = figure.tasks[model];
    const double sign = model == 0 ? 1 : -1;
    const Scorer scorer(task, open.targets, open.models[figure.models[model]], rows);
    const std::vector<double> means = scorer.Means(task).value();
    const double value = task.metric->score(means);
    if (!(std::abs(value) < 1e100)) return std::nullopt;
    score.value += sign * std::clamp(value, task.metric->limits.low, task.metric->limits.high);
    if (task.clip || task.error_cap)
      score.uncapped = score.uncapped.value_or(0) + sign * scorer.Score(task.Unbounded()).value();
    AddInfluence(task, scorer, means, sign, influence);
    limits = limits + Exactly(sign) *
                          (task.metric->IsRowMean() ? Formula(task).Reach() : task.metric->limits);
  }
  if (!open.clusters.empty()) {
    Column spread_out(open.targets.rows);
    for (size_t i = 0; i < rows.size(); ++i) spread_out[rows[i]] = influence[i];
    influence = ByCluster(spread_out, open);
  }
  // One more row, as far from the rest as a row can be, keeps a few rows that all agree from giving
  // an interval of no width.
  const auto units = static_cast<double>(open.clusters.empty() ? std::ssize(rows) : open.units);
  const double reach = limits.high - limits.low;
  const double extra =
      (reach < 1e100 ? reach : 1) / static_cast<double>(rows.size() * figure.tasks.size());
  const double variance =
      std::inner_product(influence.begin(), influence.end(), influence.begin(), 0.0) * units /
          std::max(units - 1, 1e-9) +
      extra * extra;
  // Where the rows' values depend on each other, their spread is not that of the score.
  const bool known = units > 1 && !figure.tasks[0].metric->couples_rows;
  const double half_width = known ? NormalQuantile(confidence) * std::sqrt(variance) : reach;
  score.ordinary = Within({score.value - half_width, score.value + half_width}, limits);
  return score;
}

}  // namespace holdout
