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

// The k of "pass@k", or 0.
int PassCount(absl::string_view metric) {
  int k = 0;
  const bool whole = absl::ConsumePrefix(&metric, "pass@") && absl::SimpleAtoi(metric, &k);
  return whole && k >= 1 && k <= 1000 && metric == absl::StrCat(k) ? k : 0;
}

// The unbiased estimate of Chen et al. (2021): one less the chance that k of an item's runs, drawn
// without replacement, all fail.
std::string PassExpression(int k) {
  std::string all_fail = "1";
  for (int i = 0; i < k; ++i)
    absl::StrAppendFormat(&all_fail, " * max(runs - passes - %d, 0) / max(runs - %d, 1)", i, i);
  return absl::StrCat("min(passes, 1 - ", all_fail, ")");
}

const Metric* MetricOfPredictions(const std::string& name) {
  const Metric* metric = FindMetric(name);
  return metric != nullptr && metric->input <= Input::kNumber ? metric : nullptr;
}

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

absl::StatusOr<std::vector<std::string>> ReadMetricNames(const Names& typed) {
  std::vector<std::string> known;
  for (const Metric& metric : AllMetrics()) {
    if (metric.input <= Input::kNumber) known.emplace_back(metric.name);
  }
  for (const absl::string_view name : std::span(kAnswerMetrics).subspan(1))
    known.emplace_back(name);
  known.emplace_back(kMeanScore);
  if (typed.size() > 100) return WrongSetting("metrics", "may be given at most 100 times");
  std::vector<std::string> names;
  for (const std::string& each : typed) {
    const std::string name = MetricNamed(each);
    if (!absl::c_linear_search(known, name) && PassCount(name) == 0) {
      return WrongSetting(
          "metrics",
          absl::StrCat("is one of ", absl::StrJoin(known, ", "), " and pass@K, not ", Quoted(each),
                       ". For another, send each item's value with ⟦scores⟧"));
    }
    if (!absl::c_linear_search(names, name)) names.push_back(name);
  }
  return names;
}

v1::TargetKind TargetOfMetric(const std::string& metric) {
  if (metric == "accuracy") return v1::TARGET_KIND_UNSPECIFIED;
  if (const Metric* found = MetricOfPredictions(metric))
    return found->HasClasses() ? v1::TARGET_KIND_CLASSES : v1::TARGET_KIND_NUMBERS;
  return absl::c_linear_search(kAnswerMetrics, metric) ? v1::TARGET_KIND_ANSWERS
                                                       : v1::TARGET_KIND_NONE;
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

Match MatchOf(const v1::BenchmarkRules& rules) {
  return rules.match() == v1::MATCH_TEXT ? Match::kText : Match::kValue;
}

ScoreRules ScoreRulesOf(const v1::EvaluateRequest& request, const v1::BenchmarkRules& rules) {
  const auto counts_passes = [](const std::string& name) {
    return PassCount(MetricNamed(name)) > 0;
  };
  return {request.scores(),
          {rules.range().low(), rules.range().high()},
          rules.lower_is_better(),
          request.has_missing_as() ? std::optional(request.missing_as()) : std::nullopt,
          absl::c_any_of(rules.metrics(), counts_passes) ||
              absl::c_any_of(request.metrics(), counts_passes)};
}

std::string WhyNot(const v1::Benchmark& benchmark, const v1::Model& model,
                   const std::string& metric) {
  const v1::BenchmarkRules& rules = benchmark.rules();
  const v1::TargetKind needed = TargetOfMetric(metric);
  const v1::ModelInput input = model.input();
  if (input == v1::MODEL_INPUT_SCORES) {
    // Where there is a target, accuracy is what the server computes, and not what a sender says.
    const bool plain = benchmark.target_kind() == v1::TARGET_KIND_NONE &&
                       rules.range().low() == 0 && rules.range().high() == 1 &&
                       !rules.lower_is_better();
    if (needed != v1::TARGET_KIND_NONE && !(metric == "accuracy" && plain))
      return "it has a score for each item, and no predictions";
    if (PassCount(metric) <= model.runs()) return "";
    return absl::StrCat("some item has only ", Count(model.runs(), "run"));
  }
  if (needed == v1::TARGET_KIND_NONE) return "that is for a model which is sent with ⟦scores⟧";
  if (needed == v1::TARGET_KIND_UNSPECIFIED ? input == v1::MODEL_INPUT_NUMBERS
                                            : needed != benchmark.target_kind())
    return "the benchmark has another kind of target";
  if (input == v1::MODEL_INPUT_ANSWERS) {
    return metric != "token-f1" || absl::c_linear_search(rules.metrics(), metric)
               ? ""
               : "the benchmark was made without it, and so holds no tokens";
  }
  const Metric& found = *FindMetric(metric);
  if (found.classes == Classes::kTwo && rules.labels_size() != 2) return "that needs two classes";
  if (benchmark.labels_unordered() && NeedsAnOrder(found, rules.labels_size()))
    return "that depends on the order of the classes, and the benchmark was made without ⟦labels⟧";
  if (found.input != Input::kLabel && input == v1::MODEL_INPUT_LABELS)
    return "that needs probabilities, and it has labels. If those are probabilities of 0 and 1, "
           "call their column `probability`";
  if (found.input == Input::kProbability && input != v1::MODEL_INPUT_PROBABILITIES)
    return "that needs probabilities, from 0 to 1";
  if (found.input == Input::kLabel && input == v1::MODEL_INPUT_RANKINGS && !model.has_threshold() &&
      !model.own_labels())
    return "its numbers are no probabilities, so it must be sent with a ⟦threshold⟧";
  return "";
}

Task TaskOf(const v1::Benchmark& benchmark, const v1::Model& model, const std::string& metric,
            const Side& open) {
  const v1::BenchmarkRules& rules = benchmark.rules();
  if (model.input() == v1::MODEL_INPUT_ANSWERS || model.input() == v1::MODEL_INPUT_SCORES) {
    Task mean = {.metric = FindMetric("expression"), .weighted = open.weighted(), .range = Range()};
    if (const int k = PassCount(metric); k > 0) {
      mean.expression = PassExpression(k);
    } else if (model.input() == v1::MODEL_INPUT_ANSWERS) {
      mean.expression = absl::StrCat("`", metric, "`");
    } else {
      mean.expression = std::string("p");
      mean.range = {rules.range().low(), rules.range().high()};
      mean.lower_is_better = rules.lower_is_better();
    }
    return mean;
  }
  Task task = {.metric = FindMetric(metric),
               .labels = {rules.labels().begin(), rules.labels().end()},
               .weighted = open.weighted()};
  if (model.has_threshold()) task.threshold = model.threshold();
  if (task.metric->bound == Bound::kClip) task.clip = rules.clip();
  if (task.metric->bound == Bound::kErrorCap) {
    task.error_cap = rules.has_error_cap() ? rules.error_cap()
                                           : LargestError(*task.metric, open.targets.columns[0]);
  }
  return task;
}

std::optional<double> RowCapOf(const Task& task) {
  return task.clip ? -std::log(*task.clip) : task.error_cap;
}

Split SplitOf(const v1::Benchmark& benchmark) {
  if (benchmark.largest_cluster() == 0)
    return {benchmark.open_rows(), benchmark.sealed_rows(), benchmark.sealed_rows(), 0,
            benchmark.sealed_weight()};
  return {benchmark.open_clusters(), benchmark.sealed_clusters(), benchmark.sealed_rows(),
          benchmark.largest_cluster(), benchmark.sealed_weight()};
}

int64_t OpenUnits(int64_t units, const v1::BenchmarkRules& rules) {
  return std::clamp<int64_t>(std::llround(rules.open_fraction() * static_cast<double>(units)), 1,
                             units - 1);
}

std::optional<v1::WidthForecast> ForecastOf(const v1::Benchmark& benchmark,
                                            const std::string& metric, const Side& open) {
  const bool of_items = benchmark.target_kind() == v1::TARGET_KIND_NONE ||
                        benchmark.target_kind() == v1::TARGET_KIND_ANSWERS ||
                        TargetOfMetric(metric) == v1::TARGET_KIND_NONE;
  v1::Model model;
  model.set_input(of_items ? v1::MODEL_INPUT_SCORES : v1::MODEL_INPUT_PROBABILITIES);
  const std::optional<Widths> widths =
      ForecastWidths(TaskOf(benchmark, model, metric, open), open, SplitOf(benchmark),
                     benchmark.rules().confidence());
  if (!widths) return std::nullopt;
  v1::WidthForecast forecast;
  forecast.set_metric(metric);
  forecast.set_ordinary(widths->ordinary);
  if (widths->first) forecast.set_first(*widths->first);
  if (widths->hundredth) forecast.set_hundredth(*widths->hundredth);
  if (widths->final) forecast.set_final(*widths->final);
  if (widths->least_gain) forecast.set_least_gain(*widths->least_gain);
  return forecast;
}

absl::StatusOr<v1::PlanBenchmarkResponse> PlanBenchmark(const v1::PlanBenchmarkRequest& request) {
  v1::Benchmark benchmark;
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  ASSIGN_OR_RETURN(rules, CheckBenchmarkRules(request.rules()));
  if (request.rows() < 2 || request.rows() > 10'000'000'000)
    return WrongSetting("rows", "must be from 2 to 1e10");
  const double positives = request.has_positives() ? request.positives() : 0.5;
  if (!IsShare(positives)) return WrongSetting("positives", "must be above 0 and below 1");
  if (rules.metrics().empty()) {
    for (const char* metric : {"accuracy", "auc", "log-loss", "f1"}) rules.add_metrics(metric);
  }
  if (!rules.has_clip()) rules.set_clip(kDefaultClip);
  rules.clear_labels();
  for (const char* label : {"0", "1"}) rules.add_labels(label);
  v1::PlanBenchmarkResponse plan;
  plan.set_open_rows(OpenUnits(request.rows(), rules));
  plan.set_sealed_rows(request.rows() - plan.open_rows());
  benchmark.set_open_rows(plan.open_rows());
  benchmark.set_sealed_rows(plan.sealed_rows());
  for (const std::string& name : rules.metrics()) {
    const Metric* metric = MetricOfPredictions(name);
    benchmark.set_target_kind(metric == nullptr ? v1::TARGET_KIND_NONE : TargetOfMetric(name));
    const Side open = MadeUpRows(metric != nullptr ? *metric : *FindMetric("expression"),
                                 plan.open_rows(), positives);
    if (const auto forecast = ForecastOf(benchmark, name, open)) *plan.add_forecasts() = *forecast;
  }
  return plan;
}

}  // namespace holdout
