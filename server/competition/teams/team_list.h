#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/table/reader.h"

namespace holdout {

// The names in a file: one on each line, or a table's column of them. A table of several columns is
// a roster, which may name a team once for each member.
absl::StatusOr<std::vector<std::string>> ReadTeamList(const std::string& bytes);

struct Roster {
  Sheet sheet;
  size_t team_column;
};

// Such a table, whole. The teams' column is found by its heading, unless one column has far more of
// their names than every other. The sheet's warnings then name that one.
absl::StatusOr<Roster> ReadRoster(const std::string& bytes,
                                  absl::FunctionRef<bool(absl::string_view)> is_a_team);

}  // namespace holdout
