// What leaves guard/ through no mechanism. It is for the owner, who may read the rows anyway.
// Those that take a caller are PERMISSION_DENIED for anyone else. README.md lists them, and a test
// keeps that list true.

#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "server/access/tokens.h"
#include "server/metric/scoring.h"
#include "server/store/submissions.h"
#include "server/table/table.h"

namespace holdout {

absl::Status RequireTheOwner(const Caller& caller);

// A dry run of a submission, by each metric.
absl::StatusOr<std::vector<ExactScores>> ScoreForTheOwner(const Caller& caller,
                                                          const Scoring& scoring,
                                                          const SecretTable& solution,
                                                          const Table& predictions);

// A submission with those of its exact scores that the reader may see. The owner sees them all, and
// anyone else the private ones, once the owner has closed the competition. Where the features are
// secret, anyone else gets rounded figures.
v1::Submission Disclosed(const SubmissionRecord& record, const v1::Competition& competition,
                         bool to_owner);

// Of a closed competition's final submissions, best first: for each, the first and the last of the
// ranks that a paired test at 95% leaves it. They are 0 for one that has no errors stored, and
// where the features are secret.
std::vector<std::pair<int64_t, int64_t>> DisclosedTies(
    const v1::Competition& competition,
    const std::vector<const Secret<std::vector<ExactScores>>*>& finals);

// A competition's solution as it is stored. The owner's scorer may have it too.
absl::StatusOr<const Table*> SolutionForTheOwner(const Caller& caller, const SecretTable& solution);

}  // namespace holdout
