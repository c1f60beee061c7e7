// Which columns of a submission hold its predictions.

#pragma once

#include <vector>

#include "server/metric/task.h"
#include "server/table/reader.h"

namespace holdout {

// One column, or one for each class in the order of the labels. Two classes may have either. It
// adds to the sheet's warnings whatever it assumed or left out.
absl::StatusOr<std::vector<size_t>> FindPredictionColumns(const Task& task, Sheet& sheet);

}  // namespace holdout
