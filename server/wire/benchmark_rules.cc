#include "server/wire/benchmark_rules.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/metric/answers.h"
#include "server/metric/forecast.h"

namespace holdout {
namespace {

// That of the best constant prediction: the mean for squared errors, and the median for absolute
// ones.
double LargestError(const Metric& metric, Column targets) {
  for (double& target : targets) target = metric.in_logarithms ? std::log1p(target) : target;
  const auto middle = targets.begin() + std::ssize(targets) / 2;
  if (!metric.is_root) std::nth_element(targets.begin(), middle, targets.end());
  const double constant = metric.is_root ? std::reduce(targets.begin(), targets.end()) /
                                               static_cast<double>(targets.size())
                                         : *middle;
  double largest = 0;
  for (const double target : targets) largest = std::max(largest, std::abs(target - constant));
  return largest > 1e-60 ? largest : 1;
}

bool IsShare(double value) { return value > 0 && value < 1; }

}  // namespace

absl::StatusOr<std::string> ReadMetricName(const char* term, const std::string& typed) {
  const auto serves = [](const Metric& metric) {
    return metric.input <= Input::kNumber || metric.input >= Input::kAnswer;
  };
  ASSIGN_OR_RETURN(
      std::string name,
      RequireMetric(term, typed, serves, ". For another, send each item's value with ⟦scores⟧"));
  if (FindMetric(name)->takes_k && KOf(name) == 0)
    return WrongSetting(term, absl::StrCat("needs a number here, as in ", name, "@1"));
  return name;
}

absl::StatusOr<std::vector<std::string>> ReadMetricNames(const Names& typed) {
  if (typed.size() > 100) return WrongSetting("metrics", "may be given at most 100 times");
  std::vector<std::string> names;
  for (const std::string& each : typed) {
    ASSIGN_OR_RETURN(const std::string name, ReadMetricName("metrics", each));
    if (!absl::c_linear_search(names, name)) names.push_back(name);
  }
  return names;
}

v1::TargetKind TargetOfMetric(const std::string& metric) {
  const Metric& found = *FindMetric(metric);
  if (found.classes == Classes::kAnyOrFreeAnswers) return v1::TARGET_KIND_UNSPECIFIED;
  if (found.input == Input::kItemScores) return v1::TARGET_KIND_NONE;
  if (found.input == Input::kAnswer) return v1::TARGET_KIND_ANSWERS;
  return found.HasClasses() ? v1::TARGET_KIND_CLASSES : v1::TARGET_KIND_NUMBERS;
}

absl::StatusOr<v1::BenchmarkRules> CheckBenchmarkRules(v1::BenchmarkRules rules) {
  ASSIGN_OR_RETURN(const std::vector<std::string> metrics, ReadMetricNames(rules.metrics()));
  rules.mutable_metrics()->Assign(metrics.begin(), metrics.end());
  if (!rules.has_open_fraction()) rules.set_open_fraction(1.0 / 3);
  if (!rules.has_confidence()) rules.set_confidence(0.95);
  if (!rules.has_surprises()) rules.set_surprises(10);

  if (!rules.has_range()) rules.mutable_range()->set_high(1);
  if (!IsShare(rules.open_fraction()))
    return WrongSetting("open_fraction", "must be above 0 and below 1");
  if (!IsShare(rules.confidence()))
    return WrongSetting("confidence", "must be above 0 and below 1, as 0.95 is");
  if (rules.surprises() < 0) return WrongSetting("surprises", "must be 0 or more");
  if (rules.has_clip() && !(rules.clip() >= 1e-15 && rules.clip() < 0.5))
    return WrongSetting("clip", "must be at least 1e-15 and below 0.5");
  if (rules.has_error_cap() && !(rules.error_cap() >= 1e-60 && rules.error_cap() <= 1e60))
    return WrongSetting("error_cap", "must be a number above 0");
  const v1::Range& range = rules.range();
  if (!(range.low() >= -1e60 && range.high() <= 1e60 && range.high() - range.low() >= 1e-60))
    return WrongSetting("range", "must have a finite low end below a finite high one");
  if (!(rules.tolerance() >= 0 && rules.relative_tolerance() >= 0 &&
        std::isfinite(rules.tolerance() + rules.relative_tolerance())))
    return WrongSetting("tolerance", "and ⟦relative_tolerance⟧ must be finite, and 0 or more");
  if (!v1::Match_IsValid(rules.match())) return WrongSetting("match", "must be value or text");
  for (const std::string& kept : rules.keep()) {
    if (kept != "case" && kept != "punctuation" && kept != "articles")
      return WrongSetting("keep", "takes case, punctuation or articles, not " + Quoted(kept));
  }
  return rules;
}

bool NeedsAnOrder(const Metric& metric, int classes) {
  if (metric.classes == Classes::kGrades) return classes > 2;
  return metric.classes == Classes::kTwo && metric.name != "auc";
}

ScoreRules ScoreRulesOf(const v1::EvaluateRequest& request, const v1::BenchmarkRules& rules) {
  const auto counts_passes = [](const std::string& name) { return KOf(MetricNamed(name)) > 0; };
  return {request.scores(),
          {rules.range().low(), rules.range().high()},
          rules.lower_is_better(),
          request.has_missing_as() ? std::optional(request.missing_as()) : std::nullopt,
          absl::c_any_of(rules.metrics(), counts_passes) ||
              absl::c_any_of(request.metrics(), counts_passes)};
}

Task TaskOf(const v1::Benchmark& benchmark, const v1::Model& model, const std::string& metric,
            const Side& open) {
  const v1::BenchmarkRules& rules = benchmark.rules();
  if (model.input() == v1::MODEL_INPUT_ANSWERS || model.input() == v1::MODEL_INPUT_SCORES) {
    Task mean = {.metric = FindMetric("expression"), .weighted = open.weighted(), .range = Range()};
    if (model.input() == v1::MODEL_INPUT_ANSWERS) {
      mean.expression = absl::StrCat("`", metric, "`");
      return mean;
    }
    const auto item_value = FindMetric(metric)->item_value;
    mean.expression = item_value != nullptr ? item_value(KOf(metric)) : "p";
    if (KOf(metric) > 0) return mean;
    mean.range = {rules.range().low(), rules.range().high()};
    mean.lower_is_better = rules.lower_is_better();
    return mean;
  }
  Task task = TaskOnATestSet(rules, metric);
  task.weighted = open.weighted();
  if (model.has_threshold()) task.threshold = model.threshold();
  if (task.metric->bound != Bound::kErrorCap) {
    task.error_cap.reset();
  } else if (!task.error_cap) {
    task.error_cap = LargestError(*task.metric, open.targets.columns[0]);
  }
  return task;
}

std::optional<double> RowCapOf(const Task& task) {
  return task.clip ? -std::log(*task.clip) : task.error_cap;
}

Split SplitOf(const v1::Benchmark& benchmark) {
  if (benchmark.largest_cluster() == 0) return {benchmark.open_rows(), benchmark.sealed_rows()};
  return {benchmark.open_clusters(), benchmark.sealed_clusters(), benchmark.largest_cluster()};
}

int64_t OpenUnits(int64_t units, const v1::BenchmarkRules& rules) {
  return std::clamp<int64_t>(std::llround(rules.open_fraction() * static_cast<double>(units)), 1,
                             units - 1);
}

}  // namespace holdout
