// Works out a new competition's classes from its solution, and tells the owner of any doubt.

#pragma once

#include <vector>

#include "server/metric/task.h"
#include "server/table/reader.h"

namespace holdout {

// The classes that these cells have, in their order.
std::vector<std::string> LabelsAmong(const Sheet& sheet,
                                     const std::vector<absl::string_view>& cells, Match match);

// Fills in the task's `labels` or `hide_labels`, from `cells` of the target column. `noisy` is
// whether the rows are to be protected by noise.
absl::Status SettleLabels(const Sheet& sheet, size_t target,
                          const std::vector<absl::string_view>& cells, bool noisy, Task& task,
                          Warnings& warnings);

// Warns of different texts among these answers that count as the same.
void WarnOfMerges(const std::vector<absl::string_view>& answers, Match match, Warnings& warnings);

}  // namespace holdout
