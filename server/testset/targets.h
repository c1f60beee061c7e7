// From a test set's cells to the columns that its metrics read.

#pragma once

#include <vector>

#include "server/metric/task.h"
#include "server/testset/classes.h"
#include "server/testset/roles.h"

namespace holdout {

// For a scorer, an id may have several rows. Its text holds the cells of each, with this between
// them.
inline constexpr absl::string_view kRowsOfAnId = "\xfe";

// Leaves one row for each id, and returns the text of each. `names` gets those of the texts'
// columns.
absl::StatusOr<TextColumn> GroupRowsById(const Roles& roles, Sheet& sheet,
                                         std::vector<std::string>& names);

// Gives the first target the name of each row's hot column, and leaves it as the only one.
void FoldOneHot(Roles& roles, Sheet& sheet);

// Settles what a competition publishes of its labels, answers or lists.
absl::Status SettleAnswers(const Sheet& sheet, const Roles& roles, const std::vector<bool>& ignored,
                           const ClassDemands& demands, Task& task, Warnings& warnings);

// The task whose metric asks the most of the targets.
Task Strictest(const std::vector<Task>& tasks);

// The columns that the metric names, and then any weights and groups, in the order of the file. A
// metric of texts has those in `texts`.
absl::StatusOr<Table> ReadTargets(const Roles& roles, const std::vector<bool>& ignored,
                                  const Task& task, const Sheet& sheet, TextColumn& texts);

}  // namespace holdout
