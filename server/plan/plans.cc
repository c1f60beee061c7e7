#include "server/plan/plans.h"

#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/metric/forecast.h"

namespace holdout {

absl::StatusOr<v1::MakePlanResponse> MakePlan(const v1::MakePlanRequest& request) {
  ASSIGN_OR_RETURN(const Policy policy, ReadPolicy(request.policy()));
  ASSIGN_OR_RETURN(const Plan plan,
                   PlanPolicy(policy, IfSet(request.has_rows(), request.rows()),
                              IfSet(request.has_total_epsilon(), request.total_epsilon())));
  v1::MakePlanResponse response;
  *response.mutable_plan() = ToProto(plan);
  return response;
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
  if (!(positives > 0 && positives < 1))
    return WrongSetting("positives", "must be above 0 and below 1");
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
    const Metric* metric = FindMetric(name)->input <= Input::kNumber ? FindMetric(name) : nullptr;
    benchmark.set_target_kind(metric == nullptr ? v1::TARGET_KIND_NONE : TargetOfMetric(name));
    const Side open = MadeUpRows(metric != nullptr ? *metric : *FindMetric("expression"),
                                 plan.open_rows(), positives);
    if (const auto forecast = ForecastOf(benchmark, name, open)) *plan.add_forecasts() = *forecast;
  }
  return plan;
}

}  // namespace holdout
