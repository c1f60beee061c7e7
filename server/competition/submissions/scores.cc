#include "server/competition/submissions/scores.h"

#include "server/metric/bounds.h"
#include "server/team_guard/team_guard.h"

namespace holdout {

google::protobuf::RepeatedPtrField<v1::AlsoScore> AlsoScoresOf(const v1::Competition& competition) {
  google::protobuf::RepeatedPtrField<v1::AlsoScore> all;
  for (const std::string& metric : competition.rules().also()) {
    v1::AlsoScore& also = *all.Add();
    also.set_metric(metric);
    also.set_bound(BoundOf(TasksOf(competition)[all.size()]));
  }
  return all;
}

void SetScores(const v1::Competition& competition, const v1::Team& team,
               std::vector<double> known_means, Measured measured, SubmissionRecord& record,
               v1::LedgerEntry& entry) {
  record.exact = std::move(measured.exact);
  v1::Submission& submission = record.submission;
  submission.set_state(v1::SUBMISSION_STATE_SCORED);
  submission.set_guarantee(v1::GUARANTEE_NONE);
  submission.clear_lower();
  submission.clear_upper();
  submission.clear_stale();
  *submission.mutable_also() = AlsoScoresOf(competition);

  const TeamGuard& guard = GuardOf(competition.rules());
  const Scoring scoring = ScoringOf(competition);
  TeamAnswers released = {
      competition, team, {}, measured.answers.at(0).outcome() == v1::OUTCOME_NO_IMPROVEMENT};
  if (guard.AddsNoise()) released.values = std::move(known_means);
  for (v1::Answer& answer : measured.answers) {
    released.values.push_back(answer.value());
    // The entry of a rescoring must fit in a reply. Each submission keeps its own means.
    if (!guard.AddsNoise() || entry.answers_size() >= 10'000) continue;
    answer.set_expression(scoring.places().at(released.values.size() - 1).name);
    *entry.add_answers() = std::move(answer);
  }
  guard.score(released, submission);
}

}  // namespace holdout
