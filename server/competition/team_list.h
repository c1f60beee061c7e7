#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace holdout {

// The names in a file: one on each line, or a table's column of them. A table of several columns is
// a roster, which may name a team once for each member.
absl::StatusOr<std::vector<std::string>> ReadTeamList(const std::string& bytes);

}  // namespace holdout
