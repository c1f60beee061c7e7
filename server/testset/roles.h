// Which column of a solution is which.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/table/reader.h"

namespace holdout {

struct Roles {
  size_t id = 0;
  std::vector<size_t> targets;  // At least one.
  bool one_hot = false;         // There are several, and each row has a 1 in just one of them.
  std::optional<size_t> usage;
  std::optional<size_t> weight;
  std::optional<size_t> group;
};

// The columns that the owner has named. An empty one is found by its name or its cells.
struct NamedRoles {
  std::string id;
  std::vector<std::string> targets;  // "*" stands for all that have no other role.
  std::string usage;
  std::string weight;
  std::string group;
  bool drawn_at_random = false;  // The owner has said how to split the rows.
  std::string mentions = {};     // A text that names the other columns which are used.
  bool uses_all = false;
};

// kPublicRow, kPrivateRow or kIgnoredRow, for a cell of the usage column.
std::optional<double> UsageOf(absl::string_view cell);

// The column that is named or, if none is, the one that is found as above. A target is one of the
// `candidates`, which are in order.
absl::StatusOr<size_t> FindIdColumn(const Sheet& sheet, const std::string& named);
absl::StatusOr<size_t> FindTargetColumn(const Sheet& sheet, const std::string& named,
                                        const std::vector<size_t>& candidates);

// Whether a column's name says that it holds ids, as `id`, `user_id` and `PassengerId` do.
bool IsNamedLikeAnId(absl::string_view name);

// It warns of the columns that have no role.
absl::StatusOr<Roles> FindRoles(const Sheet& sheet, const NamedRoles& named, Warnings& warnings);

}  // namespace holdout
