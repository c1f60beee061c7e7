// The submissions of a competition's teams.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/time/time.h"
#include "holdout/v1/competition.pb.h"
#include "server/base/secret.h"
#include "server/store/transaction.h"

namespace holdout {

// With no bounds and no noise.
struct ExactScores {
  double on_public = 0;
  double on_private = 0;
  std::string errors = {};  // Of the metric that ranks: FoldedErrors of the Private rows.
};

// Writes them into the message, for its metric and then for each of its `also`.
void PutExactScores(const std::vector<ExactScores>& scores, v1::Submission& submission);

struct SubmissionRecord {
  bool IsScored() const { return submission.state() == v1::SUBMISSION_STATE_SCORED; }
  bool HasFailed() const { return submission.state() == v1::SUBMISSION_STATE_FAILED; }

  int64_t team_id = 0;
  std::string digest;         // Of the predictions for all rows.
  v1::Submission submission;  // Without its exact scores.
  int64_t file = 0;           // The number of its file, if that was kept.
  int64_t job = 0;            // That of the file which a scorer reads. It names its jobs too.
  Secret<std::vector<ExactScores>> exact = {};  // By each metric, once it is scored.
};

// The score, turned so that lower is better. It also turns a loss back.
inline double Loss(const v1::Competition& competition, double score) {
  return competition.higher_is_better() ? -score : score;
}

bool IsRanked(const v1::Submission& submission);
// Among a team's ranked submissions, those with the least of this become its finals.
std::tuple<bool, double, int64_t> FinalOrder(const v1::Competition& competition,
                                             const v1::Submission& submission);

// Inserts each, or replaces the one with its number. All are of one team, and in order.
absl::Status SaveSubmissions(Transaction& transaction, const v1::Competition& competition,
                             absl::Span<const SubmissionRecord> records);

// Gives a submission to another team, under another number.
absl::Status MoveSubmission(Transaction& transaction, const v1::Competition& competition,
                            SubmissionRecord record, int64_t team_id, int64_t number);

// By number.
absl::StatusOr<std::vector<SubmissionRecord>> SubmissionsOf(Transaction& transaction,
                                                            int64_t team_id);

// Picks out some of a team's submissions, in a time that does not grow with the others.
struct SoughtSubmissions {
  std::string request_id = {};  // Each of these four finds those that have it, unless it is unset.
  std::string digest = {};
  int64_t number = 0;
  int64_t job = 0;
  bool first_with_means = false;
  int64_t finals = 0;  // So many that come first in the FinalOrder, and the latest that is ranked.
};
absl::StatusOr<std::vector<SubmissionRecord>> SomeSubmissionsOf(Transaction& transaction,
                                                                int64_t team_id,
                                                                const SoughtSubmissions& sought);

struct SubmissionTotals {
  int64_t count = 0;
  int64_t kept_bytes = 0;
};
absl::StatusOr<SubmissionTotals> TotalsOfTeam(Transaction& transaction, int64_t team_id);
absl::StatusOr<int64_t> CountFailures(Transaction& transaction, int64_t team_id);
// Of those from `since` and before `until`.
absl::StatusOr<int64_t> CountSubmissions(Transaction& transaction, int64_t team_id,
                                         absl::Time since, absl::Time until, bool failures_too);

// A few of a submission's predictions, by which similar ones are found. It is empty if none is
// kept.
absl::Status SaveSketch(Transaction& transaction, const SubmissionRecord& record,
                        absl::string_view sketch);
absl::StatusOr<std::string> SketchOf(Transaction& transaction, int64_t team_id, int64_t number);

}  // namespace holdout
