// The columns of a test set that have no role. One that seems to need a role is refused, because
// the scores would be others if it had it.

#pragma once

#include <vector>

#include "absl/status/status.h"
#include "server/testset/roles.h"

namespace holdout {

// If one of the other columns could as well be the target that was found by its name.
absl::Status RefuseRivalTargets(const Sheet& sheet, const Roles& roles, const NamedRoles& named);

// If one of them looks like weights, or marks a split or rows to leave out.
absl::Status RefuseUnusedRoles(const Sheet& sheet, const Roles& roles, const NamedRoles& named);

}  // namespace holdout
