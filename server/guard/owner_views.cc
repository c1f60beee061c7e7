#include "server/guard/owner_views.h"

#include <cmath>

#include "server/guard/release.h"
#include "server/metric/influence.h"
#include "server/privacy/rounding.h"

namespace holdout {

namespace {

// What is left of a model run's submission has five figures, and three for each further metric.
void KeepWhatIsCounted(v1::Submission& shown) {
  shown.clear_means();
  shown.clear_file();
  shown.clear_private_errors();
  if (!shown.error().empty()) shown.set_error("It could not be scored, and the owner can see why.");
  shown.set_score(Coarse(shown.score()));
  shown.set_noise(Coarse(shown.noise()));
  if (shown.has_lower()) shown.set_lower(Coarse(shown.lower(), Towards::kLower));
  if (shown.has_upper()) shown.set_upper(Coarse(shown.upper(), Towards::kHigher));
  if (shown.has_private_score()) shown.set_private_score(Coarse(shown.private_score()));
  for (v1::AlsoScore& also : *shown.mutable_also()) {
    if (also.has_score()) also.set_score(Coarse(also.score()));
    also.set_noise(Coarse(also.noise()));
    if (also.has_private_score()) also.set_private_score(Coarse(also.private_score()));
  }
}

}  // namespace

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
  if (competition.has_features()) KeepWhatIsCounted(shown);
  return shown;
}

std::vector<std::pair<int64_t, int64_t>> DisclosedTies(
    const v1::Competition& competition,
    const std::vector<const Secret<std::vector<ExactScores>>*>& finals) {
  std::vector<std::pair<int64_t, int64_t>> spans(finals.size());
  if (!competition.closed() || competition.has_features()) return spans;
  const auto scores = [&](size_t team) -> const ExactScores& {
    return Reveal(*finals[team]).at(0);
  };
  std::vector<double> errors(finals.size());
  for (size_t team = 0; team < finals.size(); ++team) {
    errors[team] = PairedError(scores(team).errors, "");
    spans[team] = {1, std::ssize(finals)};
  }
  for (size_t better = 0; better < finals.size(); ++better) {
    for (size_t worse = better + 1; worse < finals.size(); ++worse) {
      const ExactScores& first = scores(better);
      const ExactScores& second = scores(worse);
      const double gap = std::abs(first.on_private - second.on_private) / 1.96;
      // The error of a difference lies between the difference and the sum of the two errors, which
      // settles most pairs without working it out.
      const bool apart = first.errors.empty() || second.errors.empty()
                             ? gap > 0
                             : gap > errors[better] + errors[worse] ||
                                   (gap > std::abs(errors[better] - errors[worse]) &&
                                    gap > PairedError(first.errors, second.errors));
      spans[better].second -= apart ? 1 : 0;
      spans[worse].first += apart ? 1 : 0;
    }
    if (scores(better).errors.empty()) spans[better] = {0, 0};
  }
  return spans;
}

absl::StatusOr<const Table*> SolutionForTheOwner(const Caller& caller,
                                                 const SecretTable& solution) {
  if (!caller.is_scorer) RETURN_IF_ERROR(RequireTheOwner(caller));
  return &Reveal(solution.cells);
}

}  // namespace holdout
