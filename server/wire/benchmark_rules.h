// A benchmark's rules and its metrics' names, from their messages to the tasks that metric/ works
// on.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/v1/benchmark_service.pb.h"
#include "server/metric/sides.h"
#include "server/testset/item_scores.h"
#include "server/wire/tasks.h"

namespace holdout {

using Names = google::protobuf::RepeatedPtrField<std::string>;

// The metric of per-item scores that is their mean.
inline constexpr const char* kMeanScore = "score";

// In their own spellings, and each once. It refuses those that no benchmark has.
absl::StatusOr<std::vector<std::string>> ReadMetricNames(const Names& typed);
absl::StatusOr<std::string> ReadMetricName(const char* term, const std::string& typed);

// The kind of target that a metric needs. It is NONE for those of per-item scores, and UNSPECIFIED
// for "accuracy", which takes classes, free answers or scores.
v1::TargetKind TargetOfMetric(const std::string& metric);

// With the defaults that need no file. It refuses a wrong value.
absl::StatusOr<v1::BenchmarkRules> CheckBenchmarkRules(v1::BenchmarkRules rules);

// Whether the metric changes if the classes are taken in another order. AUC does not, as long as a
// file says which class its numbers are for.
bool NeedsAnOrder(const Metric& metric, int classes);

ScoreRules ScoreRulesOf(const v1::EvaluateRequest& request, const v1::BenchmarkRules& rules);

// How a model is scored by a metric that suits it. A cap that the owner has not given comes from
// the `open` rows.
Task TaskOf(const v1::Benchmark& benchmark, const v1::Model& model, const std::string& metric,
            const Side& open);

// The most that one row's log loss or error counts as.
std::optional<double> RowCapOf(const Task& task);

Split SplitOf(const v1::Benchmark& benchmark);

// How many of `units` are open. Each side has at least one.
int64_t OpenUnits(int64_t units, const v1::BenchmarkRules& rules);

}  // namespace holdout
