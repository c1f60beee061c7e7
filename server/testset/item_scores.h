// Reading a score for each item, where the sender has graded the model.

#pragma once

#include <optional>
#include <string>

#include "server/metric/task.h"
#include "server/table/reader.h"
#include "server/table/table.h"

namespace holdout {

struct ScoreRules {
  std::string column;
  Range range = {};
  bool lower_is_better = false;
  std::optional<double> missing_as = {};
  bool repeats_are_runs = false;  // Otherwise an item's runs need a column `epoch`.
};

// For each of `ids`: the mean `p` of its scores, its `runs`, and the `passes` with the best score.
absl::StatusOr<Table> ReadItemScores(const ScoreRules& rules, const Ids& ids, Sheet& sheet);

}  // namespace holdout
