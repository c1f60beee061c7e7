// Files that are wrong on their face. Where any text is an answer, they would just score 0.

#pragma once

#include <vector>

#include "server/metric/task.h"
#include "server/table/reader.h"

namespace holdout {

// Whether so many of a solution's own answers look like slips that a right file might too.
bool ResembleSlips(const std::vector<absl::string_view>& answers, bool lists);

// Looks at the submitted column and at what the competition publishes, and at nothing else. It adds
// to `problems` if most cells are slips, and to the sheet's warnings if some are.
void FindSlips(const Task& task, size_t column, Sheet& sheet, std::vector<std::string>& problems);

}  // namespace holdout
