// Pure functions of the stored submissions, which come by team and number.

#pragma once

#include <vector>

#include "absl/time/time.h"
#include "server/store/competitions.h"

namespace holdout {

// What one team has left.
v1::Allowance AllowanceOf(const v1::Rules& rules, const std::vector<SubmissionRecord>& team,
                          absl::Time now);

// With `is_final` set, and without the scores that the reader may not see.
std::vector<v1::Submission> Show(const v1::Competition& competition,
                                 const std::vector<SubmissionRecord>& records, bool to_owner);

// It is public: before the close it uses released scores alone.
v1::Leaderboard Rank(const v1::Competition& competition,
                     const std::vector<SubmissionRecord>& records);

}  // namespace holdout
