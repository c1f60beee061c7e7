#include "server/metric/scoring.h"

#include <cmath>
#include <map>

#include "absl/strings/str_cat.h"
#include "server/base/status.h"

namespace holdout {

std::vector<Scorer> SlicesOf(const Task& task, const Table& solution, const Table& predictions,
                             const RowOrder& rows) {
  std::map<double, RowOrder> groups;
  for (const uint32_t row : task.grouped ? rows : RowOrder())
    groups[solution.columns[solution.columns.size() - 2][row]].push_back(row);
  std::vector<Scorer> slices;
  for (size_t target = 0; target < task.targets; ++target) {
    if (!task.grouped) slices.emplace_back(task, solution, predictions, rows, target);
    for (const auto& group : groups)
      slices.emplace_back(task, solution, predictions, group.second, target);
  }
  return slices;
}

absl::StatusOr<double> MeanScore(const Task& task, const std::vector<Scorer>& slices) {
  double sum = 0;
  for (const Scorer& slice : slices) {
    ASSIGN_OR_RETURN(const double score, slice.Score(task));
    sum += score;
  }
  return sum / static_cast<double>(slices.size());
}

std::string WhyNoNoise(const Task& task) {
  if (task.metric->couples_rows) return "one row can change what all the others count as";
  if (task.weighted) return "a heavy row would need far more noise than the others";
  if (task.grouped) return "a row of a small group would need far more noise than the others";
  if (task.metric->input == Input::kForAScorer && !task.range)
    return "its function gives one score, unless ⟦range⟧ says that it gives each row's value";
  return "";
}

Scoring::Scoring(std::vector<Task> tasks) : tasks_(std::move(tasks)) {
  std::vector<Place> later;
  for (size_t task = 0; task < tasks_.size(); ++task) {
    const Task& its = tasks_[task];
    const Formula formula(its);
    for (size_t target = 0; target < its.targets; ++target) {
      for (size_t i = 0; i < formula.means().size(); ++i) {
        const Mean& mean = formula.means()[i];
        const std::string name =
            absl::StrCat(mean.name, task > 0 ? absl::StrCat(" for ", its.metric->name) : "",
                         its.targets > 1 ? absl::StrCat(" of target ", target + 1) : "");
        (mean.once ? places_ : later).push_back({task, target, i, name});
      }
    }
  }
  once_ = places_.size();
  places_.insert(places_.end(), later.begin(), later.end());
}

std::vector<std::vector<double>> Scoring::ByTarget(size_t task,
                                                   const std::vector<double>& means) const {
  std::vector<std::vector<double>> targets(tasks_[task].targets);
  for (size_t i = 0; i < places_.size(); ++i) {
    if (places_[i].task == task) targets[places_[i].target].push_back(means[i]);
  }
  return targets;
}

double Scoring::Score(size_t task, const std::vector<double>& means) const {
  const Formula formula(tasks_[task]);
  double sum = 0;
  for (const std::vector<double>& its : ByTarget(task, means)) sum += formula.Score(its);
  return sum / static_cast<double>(tasks_[task].targets);
}

double Scoring::Noise(size_t task, const std::vector<double>& means, double sigma) const {
  const Formula formula(tasks_[task]);
  double noise = 0;
  for (const std::vector<double>& its : ByTarget(task, means))
    noise = std::hypot(noise, formula.Noise(its, sigma));
  return noise / static_cast<double>(tasks_[task].targets);
}

std::optional<Range> Scoring::Interval(const std::vector<double>& means, double half_width) const {
  const Formula formula(tasks_[0]);
  Range sum = Exactly(0);
  bool says_anything = false;
  for (const std::vector<double>& its : ByTarget(0, means)) {
    std::vector<Range> intervals;
    for (size_t i = 0; i < its.size(); ++i) {
      const Range range = formula.means()[i].range;
      const double reach = half_width * (range.high - range.low);
      intervals.push_back({its[i] - reach, its[i] + reach});
    }
    const std::optional<Range> interval = formula.Interval(intervals);
    says_anything = says_anything || interval;
    sum = sum + interval.value_or(formula.Reach());
  }
  if (!says_anything) return std::nullopt;
  return sum / Exactly(static_cast<double>(tasks_[0].targets));
}

}  // namespace holdout
