// What each column of a file of predictions is. That is decided here alone, before any is read.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/metric/task.h"
#include "server/table/reader.h"

namespace holdout {

// What the metrics that are asked for need.
struct WantedColumns {
  bool labels = false;
  bool numbers = false;
  std::vector<std::string> named = {};  // If the sender has named any columns, no other counts.
  // A column's error as a share of a constant prediction's, which is 0 for a copy of the target. It
  // is empty where the sender may not know that.
  std::function<double(size_t column)> error_of = {};
};

struct PredictionColumns {
  // One column, or one for each class or target. Where there are classes, they hold numbers.
  std::vector<size_t> values;
  std::optional<size_t> labels;
  std::optional<size_t> margins;  // For the positive class.
};

// At least one column is found. It may add columns that follow from the others, and it warns of
// those that it ignores.
absl::StatusOr<PredictionColumns> FindPredictionColumns(const Task& task,
                                                        const WantedColumns& wanted, Sheet& sheet);

// Those that the task's own metric takes.
absl::StatusOr<std::vector<size_t>> ColumnsForMetric(const Task& task, Sheet& sheet);

}  // namespace holdout
