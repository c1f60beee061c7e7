// What to expect of a policy or a benchmark before there is one. It needs no store, and so serves
// the CLI too. The proto documents each call.

#pragma once

#include <optional>
#include <string>

#include "server/wire/benchmark_rules.h"
#include "server/wire/policies.h"

namespace holdout {

absl::StatusOr<v1::MakePlanResponse> MakePlan(const v1::MakePlanRequest& request);

// None if the open rows leave the metric undefined.
std::optional<v1::WidthForecast> ForecastOf(const v1::Benchmark& benchmark,
                                            const std::string& metric, const Side& open);

absl::StatusOr<v1::PlanBenchmarkResponse> PlanBenchmark(const v1::PlanBenchmarkRequest& request);

}  // namespace holdout
