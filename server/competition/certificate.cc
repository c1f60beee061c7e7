#include "server/competition/certificate.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "server/mechanism/mechanism.h"
#include "server/metric/bounds.h"
#include "server/store/competitions.h"

namespace holdout {
namespace {

// Under the Ladder: of every submission's mean loss from its expectation, as a share of its range.
double DeviationOf(const v1::Competition& competition, const Formula& formula) {
  const Policy policy = TeamPolicyOf(competition.rules());
  return policy.mechanism->HalfWidth(
      policy, {.rows = competition.public_rows(), .scores = formula.Reach()});
}

// Empty if scores have intervals.
std::string WhyNone(const v1::Competition& competition, const Formula& formula) {
  const v1::Rules& rules = competition.rules();
  if (rules.guard() == v1::GUARD_EXACT) return "they are exact, and can be climbed by probing";
  if (!TeamsInPool(rules)) return "teams read each other's on the leaderboard";
  if (rules.guard() == v1::GUARD_GAUSSIAN) {
    return rules.policy().has_half_width()
               ? ""
               : "there are too few rows, or too little noise, for this many submissions";
  }
  if (!rules.has_step()) return "the Ladder without a fixed step has no proof";
  if (!TaskOf(competition).IsRowMean()) return "the Ladder's proof is for a mean of row losses";
  if (!rules.also().empty()) return "the Ladder's proof does not cover the further metrics";
  return DeviationOf(competition, formula) < 1
             ? ""
             : "the rows are too few, or their losses too loosely bounded, for this step";
}

void SetInterval(const v1::Competition& competition, std::optional<Range> scores,
                 v1::Submission& submission) {
  if (!scores) return;
  submission.set_lower(scores->low);
  submission.set_upper(scores->high);
  submission.set_guarantee(competition.guarantee());
}

void ScoreByMeans(const v1::Competition& competition, const Scoring& scoring,
                  const std::vector<double>& means, v1::Submission& submission) {
  const v1::Policy& policy = competition.rules().policy();
  submission.mutable_means()->Assign(means.begin(), means.end());
  submission.set_score(scoring.Score(0, means));
  submission.set_noise(scoring.Noise(0, means, policy.sigma()));
  for (int i = 0; i < submission.also_size(); ++i) {
    submission.mutable_also(i)->set_score(scoring.Score(i + 1, means));
    submission.mutable_also(i)->set_noise(scoring.Noise(i + 1, means, policy.sigma()));
  }
  if (HasIntervals(competition))
    SetInterval(competition, scoring.Interval(means, policy.half_width()), submission);
}

void ScoreByLoss(const v1::Competition& competition, const v1::Team& team,
                 const std::vector<v1::Answer>& answers, v1::Submission& submission) {
  const Formula formula(TaskOf(competition));
  const Metric& metric = formula.metric();
  const v1::Rules& rules = competition.rules();
  const double released = (competition.higher_is_better() ? -1 : 1) * answers.at(0).value() + 0.0;
  // The parameter-free Ladder releases a mean of row losses, and not the score that follows from
  // it.
  const bool is_a_mean = rules.guard() == v1::GUARD_LADDER && !rules.has_step();
  submission.set_score(is_a_mean ? formula.Score({released})
                                 : std::clamp(released, metric.limits.low, metric.limits.high));
  submission.set_no_improvement(answers[0].outcome() == v1::OUTCOME_NO_IMPROVEMENT);
  for (int i = 1; i < std::ssize(answers); ++i)
    submission.mutable_also(i - 1)->set_score(answers[i].value());
  if (!HasIntervals(competition) || team.merged()) return;
  // The best exact score so far is within a step of the released one.
  const Range range = formula.means()[0].range;
  const double deviation = DeviationOf(competition, formula) * (range.high - range.low);
  SetInterval(competition,
              formula.Interval({{metric.mean_of_score(released - rules.step()) - deviation,
                                 metric.mean_of_score(released + rules.step()) + deviation}}),
              submission);
}

}  // namespace

std::optional<int64_t> TeamsInPool(const v1::Rules& rules) {
  if (rules.policy().pooled()) return rules.max_teams();
  return rules.hide_leaderboard() ? std::optional<int64_t>(1) : std::nullopt;
}

void SetGuarantee(v1::Competition& competition) {
  const Formula formula(TaskOf(competition));
  const v1::Rules& rules = competition.rules();
  const std::string why_none = WhyNone(competition, formula);
  competition.set_guarantee(why_none.empty() ? GuaranteeOf(rules) : v1::GUARANTEE_NONE);
  if (!why_none.empty()) {
    competition.set_note(absl::StrFormat("Public scores have no interval, because %s.", why_none));
    return;
  }
  competition.set_note(absl::StrFormat(
      "With %.10g%% confidence, %s. Each is for the %s%s on the Public rows, with their targets "
      "drawn afresh.",
      100 * rules.policy().confidence(),
      rules.policy().pooled() ? "all teams' intervals hold at once"
                              : "all of a team's intervals hold at once, if teams share no scores",
      formula.metric().IsRowMean() ? "expected score" : "score of the expected means",
      rules.guard() == v1::GUARD_LADDER ? " of the team's best submission so far," : ""));
}

std::string EndGuarantee(const std::string& because, v1::Competition& competition) {
  if (!HasIntervals(competition)) return "";
  competition.set_guarantee(v1::GUARANTEE_NONE);
  competition.mutable_rules()->mutable_policy()->clear_half_width();
  competition.set_note(absl::StrFormat("New public scores have no interval, because %s.", because));
  return " " + competition.note();
}

void SetScores(const v1::Competition& competition, const v1::Team& team,
               std::vector<double> known_means, Measured measured, v1::Submission& submission,
               v1::LedgerEntry& entry) {
  submission.set_state(v1::SUBMISSION_STATE_SCORED);
  submission.set_guarantee(v1::GUARANTEE_NONE);
  submission.clear_lower();
  submission.clear_upper();
  submission.clear_stale();
  submission.set_exact_public_score(measured.for_the_owner[0].on_public);
  submission.set_private_score(measured.for_the_owner[0].on_private);
  *submission.mutable_also() = ExactAlsoScores(competition, measured.for_the_owner);
  if (competition.rules().guard() != v1::GUARD_GAUSSIAN)
    return ScoreByLoss(competition, team, measured.answers, submission);
  const Scoring scoring = ScoringOf(competition);
  for (v1::Answer& answer : measured.answers) {
    answer.set_expression(scoring.places().at(known_means.size()).name);
    known_means.push_back(answer.value());
    // The entry of a rescoring must fit in a reply. Each submission keeps its own means.
    if (entry.answers_size() < 10'000) *entry.add_answers() = std::move(answer);
  }
  ScoreByMeans(competition, scoring, known_means, submission);
}

google::protobuf::RepeatedPtrField<v1::AlsoScore> ExactAlsoScores(
    const v1::Competition& competition, const std::vector<ExactScores>& scores) {
  google::protobuf::RepeatedPtrField<v1::AlsoScore> all;
  for (int i = 0; i < competition.rules().also_size(); ++i) {
    v1::AlsoScore& also = *all.Add();
    also.set_metric(competition.rules().also(i));
    also.set_bound(BoundOf(TasksOf(competition)[i + 1]));
    also.set_exact_public_score(scores[i + 1].on_public);
    also.set_private_score(scores[i + 1].on_private);
  }
  return all;
}

}  // namespace holdout
