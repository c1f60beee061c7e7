// Works out a new test set's classes, and refuses whatever leaves them in doubt.

#pragma once

#include <optional>
#include <vector>

#include "server/metric/task.h"
#include "server/table/reader.h"

namespace holdout {

// The classes that these cells have, in their order.
std::vector<std::string> LabelsAmong(const Sheet& sheet,
                                     const std::vector<absl::string_view>& cells, Match match);

// Whether nobody could take them in another order: grades that are numbers, or two classes of which
// the second is plainly the positive one, as in "no" and "yes". `target` is their column's name.
bool HaveAPlainOrder(const std::vector<std::string>& labels, absl::string_view target);

// What a test set asks of classes that the owner has not listed.
struct ClassDemands {
  bool protects_rows = false;   // So no class may be published that a few rows decide.
  double open_fraction = 0;     // A benchmark's, whose open rows must have every class.
  bool needs_positive = false;  // Some metric is about one class of two.
  bool match_chosen = false;    // The owner has said when two cells are the same.
};

// Fills in the task's `labels` and `labels_unordered`, or its `hide_labels`, from `cells` of the
// target column. The labels that it starts with are the owner's, as competition.proto has them.
absl::Status SettleLabels(const Sheet& sheet, size_t target,
                          const std::vector<absl::string_view>& cells, const ClassDemands& demands,
                          Task& task, Warnings& warnings);

// Refuses answers such as 4.1 and 4.10, or 7 and 007, which may be one number or two codes.
absl::Status RefuseTwinCodes(const std::string& file,
                             const std::vector<absl::string_view>& answers);

// Whether a log loss's default clip would hide much of what there is to learn about classes that
// have so many rows each. If so, this is a clip that would not.
std::optional<double> ClipForRareClasses(const Column& targets);

}  // namespace holdout
