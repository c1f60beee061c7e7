// Which column of a competition's solution, or of a benchmark's file, is which.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/table/reader.h"

namespace holdout {

struct Roles {
  std::optional<size_t> OnlyTarget() const {
    return targets.size() == 1 ? std::optional(targets[0]) : std::nullopt;
  }

  size_t id = 0;
  std::vector<size_t> targets;  // None only if the target is optional.
  bool one_hot = false;         // There are several, and each row has a 1 in just one of them.
  std::optional<size_t> usage;
  std::optional<size_t> weight;
  std::optional<size_t> group;
  std::vector<size_t> others;  // Nothing reads these, and the owner has not said to ignore them.
};

// The columns that the owner has named, and what the test set can take. A column that is not named
// is found by its name or its cells.
struct NamedRoles {
  enum class Target { kRequired, kIfNamedLikeOne, kNone };

  std::string id;
  std::vector<std::string> targets = {};  // "*" stands for all that have no other role.
  std::string usage = {};
  std::string weight = {};
  std::string group = {};  // Or a benchmark's clusters, with the next changed.
  const char* group_term = "⟦group_column⟧";
  std::vector<std::string> ignored = {};
  std::string mentions = {};  // A text that names the other columns which are used.
  bool uses_all = false;

  Target target = Target::kRequired;
  bool of_numbers = false;    // The metrics take the target as an amount.
  bool takes_usage = true;    // Otherwise the split is always drawn.
  bool has_features = false;  // Other columns are to be expected, and there is one target at most.
};

// kPublicRow, kPrivateRow or kIgnoredRow, for a cell of the usage column.
std::optional<double> UsageOf(absl::string_view cell);

// `term` is that of the setting which names it, in its marks.
absl::StatusOr<size_t> RequireColumn(const Sheet& sheet, const char* term, const std::string& name);

// Whether a column's name says that it holds ids, as `id`, `user_id` and `PassengerId` do.
bool IsNamedLikeAnId(absl::string_view name);

// It refuses a file in which another column could have a role, and names the setting that decides.
absl::StatusOr<Roles> FindRoles(const Sheet& sheet, const NamedRoles& named);

}  // namespace holdout
