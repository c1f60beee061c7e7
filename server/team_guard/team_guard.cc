#include "server/team_guard/team_guard.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"
#include "server/mechanism/cost.h"
#include "server/mechanism/mechanism.h"
#include "server/privacy/composition.h"
#include "server/privacy/search.h"

namespace holdout {

// A line names the function in guards/ that describes the guard.
#define HOLDOUT_GUARDS(EACH) \
  EACH(GaussianGuard)        \
  EACH(LadderGuard)          \
  EACH(ExactGuard)
#define HOLDOUT_DECLARE_GUARD(name) TeamGuard name();
#define HOLDOUT_LIST_GUARD(name) name(),
HOLDOUT_GUARDS(HOLDOUT_DECLARE_GUARD)

const TeamGuard& GuardOf(const v1::Rules& rules) {
  static const std::vector<TeamGuard> all = {HOLDOUT_GUARDS(HOLDOUT_LIST_GUARD)};
  const auto is_it = [&](const TeamGuard& guard) { return guard.value == rules.guard(); };
  return all.at(absl::c_find_if(all, is_it) - all.begin());
}

Policy TeamPolicyOf(const v1::Rules& rules) {
  Policy policy = FromProto(rules.policy());
  policy.other_analysts = GuaranteeOf(rules) == v1::GUARANTEE_ASSUMED;
  if (GuardOf(rules).AddsNoise()) return policy;
  policy.mechanism = FindMechanism(GuardOf(rules).mechanism);
  policy.max_answers = rules.max_submissions();
  policy.step = IfSet(rules.has_step(), rules.step());
  return policy;
}

TeamPrice PriceOf(const v1::Competition& competition) {
  if (!GuardOf(competition.rules()).AddsNoise()) return {0, 1};
  const Scoring scoring = ScoringOf(competition);
  return {static_cast<int64_t>(scoring.once()), static_cast<int64_t>(scoring.each())};
}

double EpsilonOfAnswers(const v1::Competition& competition, int64_t answers) {
  const v1::Policy& policy = competition.rules().policy();
  return ZcdpEpsilon(GaussianRho(competition.public_rows(), policy.sigma(), answers),
                     policy.delta());
}

double EpsilonOfTeams(Policy policy, int64_t rows, int64_t teams) {
  policy.max_sessions = teams;
  return ZcdpEpsilon(GrantRho(policy, rows), *policy.delta);
}

int64_t TeamsWithinTotal(const v1::Rules& rules, const Policy& policy, int64_t rows) {
  return GreatestThatFits(
      rules.has_max_teams() ? rules.max_teams() : kMaxCount,
      [&](int64_t teams) { return EpsilonOfTeams(policy, rows, teams) <= rules.total_epsilon(); });
}

v1::Guarantee GuaranteeOf(const v1::Rules& rules) {
  return rules.policy().pooled() || rules.max_teams() == 1 ? v1::GUARANTEE_CERTIFIED
                                                           : v1::GUARANTEE_ASSUMED;
}

std::optional<int64_t> TeamsInPool(const v1::Rules& rules) {
  if (rules.policy().pooled()) return rules.max_teams();
  return rules.hide_leaderboard() ? std::optional<int64_t>(1) : std::nullopt;
}

void SetGuarantee(v1::Competition& competition) {
  const Formula formula(TaskOf(competition));
  const v1::Rules& rules = competition.rules();
  const std::string why_none = GuardOf(rules).why_no_interval(competition);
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
      GuardOf(rules).shows_the_best ? " of the team's best submission so far," : ""));
}

std::string EndGuarantee(const std::string& because, v1::Competition& competition) {
  if (!HasIntervals(competition)) return "";
  competition.set_guarantee(v1::GUARANTEE_NONE);
  competition.mutable_rules()->mutable_policy()->clear_half_width();
  competition.set_note(absl::StrFormat("New public scores have no interval, because %s.", because));
  return " " + competition.note();
}

void ScoreAsReleased(const TeamAnswers& released, v1::Submission& submission) {
  const Range limits = TaskOf(released.competition).metric->limits;
  submission.set_score(std::clamp(released.First(), limits.low, limits.high));
  submission.set_no_improvement(released.no_improvement);
  for (int i = 1; i < std::ssize(released.values); ++i)
    submission.mutable_also(i - 1)->set_score(released.values[i]);
}

void SetInterval(const v1::Competition& competition, std::optional<Range> scores,
                 v1::Submission& submission) {
  if (!scores) return;
  submission.set_lower(scores->low);
  submission.set_upper(scores->high);
  submission.set_guarantee(competition.guarantee());
}

}  // namespace holdout
