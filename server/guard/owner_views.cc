#include "server/guard/owner_views.h"

#include "server/guard/release.h"

namespace holdout {

absl::Status RequireTheOwner(const Caller& caller) {
  return caller.is_owner ? absl::OkStatus()
                         : absl::PermissionDeniedError("Only the owner may see this.");
}

absl::StatusOr<std::vector<ExactScores>> ScoreForTheOwner(const Caller& caller,
                                                          const Scoring& scoring,
                                                          const SecretTable& solution,
                                                          const Table& predictions) {
  RETURN_IF_ERROR(RequireTheOwner(caller));
  std::vector<std::vector<Scorer>> on_public;
  return ScoreExactly(scoring, Reveal(solution.cells), predictions, on_public);
}

v1::Submission Disclosed(const SubmissionRecord& record, const v1::Competition& competition,
                         bool to_owner) {
  v1::Submission shown = record.submission;
  if (to_owner || competition.closed()) PutExactScores(Reveal(record.exact), shown);
  if (to_owner) return shown;
  shown.clear_owner_error();
  shown.clear_exact_public_score();
  for (v1::AlsoScore& also : *shown.mutable_also()) also.clear_exact_public_score();
  return shown;
}

absl::StatusOr<const Table*> SolutionForTheOwner(const Caller& caller,
                                                 const SecretTable& solution) {
  if (!caller.is_scorer) RETURN_IF_ERROR(RequireTheOwner(caller));
  return &Reveal(solution.cells);
}

}  // namespace holdout
