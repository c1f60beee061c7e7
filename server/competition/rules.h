#pragma once

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "holdout/v1/competition.pb.h"

namespace holdout {

// Checks the owner's rules, and fills in the defaults that do not depend on the solution. A rule
// that does not apply to the metric or the guard is refused, not ignored.
absl::StatusOr<v1::Rules> CheckRules(v1::Rules rules, absl::Time now);

// The same for those that an update can change. It puts the join code in its normal form.
absl::Status CheckChangeableRules(v1::Rules& rules);

// For showing a time with its zone. It is UTC if none is named, or if this machine lacks that one.
absl::TimeZone ZoneOf(const v1::Rules& rules);

// FAILED_PRECONDITION in the latter case, where it cannot be known when a day ends.
absl::Status RequireZone(const v1::Rules& rules);

// Under noise, each team that joins with the code spends privacy, so their number needs a cap.
absl::Status RequireACapOnJoining(const v1::Rules& rules);

inline int64_t FileQuotaOf(const v1::Rules& rules) {
  return rules.has_file_quota() ? rules.file_quota() : int64_t{1} << 30;
}

// FAILED_PRECONDITION before the start.
absl::Status RequireStarted(const v1::Competition& competition, absl::Time now);

// FAILED_PRECONDITION once the competition is closed or past its deadline.
absl::Status RequireOpen(const v1::Competition& competition, absl::Time now);

}  // namespace holdout
