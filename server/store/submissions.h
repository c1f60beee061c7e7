// The submissions of a competition's teams.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

// Inserts each, or replaces the one with its number. All are of one team.
absl::Status SaveSubmissions(Transaction& transaction, absl::Span<const SubmissionRecord> records);

// Gives a submission to another team, under another number.
absl::Status MoveSubmission(Transaction& transaction, SubmissionRecord record, int64_t team_id,
                            int64_t number);

// By number.
absl::StatusOr<std::vector<SubmissionRecord>> SubmissionsOf(Transaction& transaction,
                                                            int64_t team_id);

// A few of a submission's predictions, by which similar ones are found. It is empty if none is
// kept.
absl::Status SaveSketch(Transaction& transaction, const SubmissionRecord& record,
                        absl::string_view sketch);
absl::StatusOr<std::string> SketchOf(Transaction& transaction, const SubmissionRecord& record);

}  // namespace holdout
