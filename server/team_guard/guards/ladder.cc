// The Ladder of Blum and Hardt (2015): a new score only for a significant improvement.

#include "absl/strings/str_cat.h"
#include "server/base/problem.h"
#include "server/mechanism/mechanism.h"
#include "server/privacy/counting.h"
#include "server/team_guard/team_guard.h"

namespace holdout {
namespace {

// The parameter-free Ladder needs each row's loss.
absl::Status SettleStep(const Scorer& /*on_public*/, bool /*by_default*/,
                        v1::Competition& competition, Warnings& /*warnings*/) {
  const Task task = TaskOf(competition);
  if (competition.rules().has_step() ||
      (task.IsRowMean() && task.metric->input != Input::kForAScorer))
    return absl::OkStatus();
  if (task.InOwnUnits()) {
    return WrongSetting("step",
                        "must be given for this metric under the Ladder. It is the least "
                        "improvement that counts, in the metric's units");
  }
  competition.mutable_rules()->set_step(RoundFigure(SamplingError(competition.public_rows())));
  return absl::OkStatus();
}

std::string DescribeLadder(const v1::Rules& rules) {
  return absl::StrCat("The Ladder gives a new public score only for an improvement of more than ",
                      rules.has_step()
                          ? absl::StrCat(rules.step(), ", and rounds scores to multiples of that")
                          : "its standard error",
                      ". It limits overfitting, but protects no row and has no epsilon.");
}

// Of every submission's mean loss from its expectation, as a share of its range.
double DeviationOf(const v1::Competition& competition, const Formula& formula) {
  const Policy policy = TeamPolicyOf(competition.rules());
  return policy.mechanism->HalfWidth(
      policy, {.rows = competition.public_rows(), .scores = formula.Reach()});
}

std::string WhyNoIntervalOnTheLadder(const v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  const Task task = TaskOf(competition);
  if (!TeamsInPool(rules)) return kTeamsReadEachOther;
  if (!rules.has_step()) return "the Ladder without a fixed step has no proof";
  if (!task.IsRowMean()) return "the Ladder's proof is for a mean of row losses";
  if (!rules.also().empty()) return "the Ladder's proof does not cover the further metrics";
  return DeviationOf(competition, Formula(task)) < 1
             ? ""
             : "the rows are too few, or their losses too loosely bounded, for this step";
}

void ScoreOnTheLadder(const TeamAnswers& released, v1::Submission& submission) {
  ScoreAsReleased(released, submission);
  const v1::Competition& competition = released.competition;
  const v1::Rules& rules = competition.rules();
  const Formula formula(TaskOf(competition));
  const double best = released.First();
  // The parameter-free Ladder releases a mean of row losses, and not the score that follows from
  // it.
  if (!rules.has_step()) submission.set_score(formula.Score({best}));
  if (!HasIntervals(competition) || released.team.merged()) return;

  // The best exact score so far is within a step of the released one.
  const Range range = formula.means()[0].range;
  const double deviation = DeviationOf(competition, formula) * (range.high - range.low);
  const auto mean_of = formula.metric().mean_of_score;
  SetInterval(competition,
              formula.Interval({{mean_of(best - rules.step()) - deviation,
                                 mean_of(best + rules.step()) + deviation}}),
              submission);
}

}  // namespace

TeamGuard LadderGuard() {
  return {.value = v1::GUARD_LADDER,
          .mechanism = "score-ladder",
          .bounds_rows = true,
          .takes_step = true,
          .shows_the_best = true,
          .settle = SettleStep,
          .describe = DescribeLadder,
          .why_no_interval = WhyNoIntervalOnTheLadder,
          .score = ScoreOnTheLadder};
}

}  // namespace holdout
