// A new benchmark's target. What is published of it comes from the open rows alone. The checks of
// the whole file are those that would refuse it under any split.

#pragma once

#include <optional>

#include "holdout/v1/benchmark.pb.h"
#include "server/table/table.h"
#include "server/testset/free_answers.h"

namespace holdout {

AnswerRules AnswerRulesOf(const v1::BenchmarkRules& rules);

// Among the columns that have no other role. None if the benchmark is only a list of items.
absl::StatusOr<std::optional<size_t>> FindTarget(const Sheet& sheet, std::vector<size_t> candidates,
                                                 const v1::BenchmarkRules& rules);

// Returns the first columns of the benchmark's table, in the order of the file. It fills in the
// kind of target, the classes, and the metrics if there are none.
absl::StatusOr<Table> ReadTargets(const Sheet& sheet, std::optional<size_t> target,
                                  const RowOrder& open_rows, v1::Benchmark& benchmark,
                                  Warnings& warnings);

}  // namespace holdout
