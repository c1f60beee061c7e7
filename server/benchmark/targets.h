// A new benchmark's target. What is published of it comes from the open rows alone, or is all but
// sure to be what they give. The checks of the whole file would refuse it under any split.

#pragma once

#include <optional>

#include "holdout/v1/benchmark.pb.h"
#include "server/benchmark/clusters.h"
#include "server/table/table.h"
#include "server/testset/free_answers.h"
#include "server/testset/roles.h"

namespace holdout {

AnswerRules AnswerRulesOf(const v1::BenchmarkRules& rules);

// The `group` is the column of clusters. There is no target if the benchmark is only a list of
// items.
absl::StatusOr<Roles> FindBenchmarkRoles(const Sheet& sheet, const std::string& id,
                                         const v1::BenchmarkRules& rules);

// Returns the first columns of the benchmark's table, in the order of the file. It fills in the
// kind of target, the classes, the clip, and the metrics if there are none.
absl::StatusOr<Table> SettleTarget(const Sheet& sheet, std::optional<size_t> target,
                                   const DrawnSplit& split, v1::Benchmark& benchmark,
                                   Warnings& warnings);

}  // namespace holdout
