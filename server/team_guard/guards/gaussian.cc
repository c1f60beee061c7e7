// Noise on each of a metric's means, under a privacy budget for each team.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/mechanism/advice.h"
#include "server/mechanism/cost.h"
#include "server/mechanism/resolve.h"
#include "server/mechanism/width.h"
#include "server/privacy/composition.h"
#include "server/privacy/counting.h"
#include "server/privacy/search.h"
#include "server/team_guard/team_guard.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

// In the formulas, a pool of teams is one grant with a session for each.
absl::Status SolvePolicy(int64_t answers, int64_t rows, v1::Rules& rules, Warnings& warnings) {
  Policy requested = FromProto(rules.policy());
  requested.accountant = requested.accountant.value_or(Accountant::kTight);
  requested.max_answers = answers;
  requested.max_sessions = std::max<int64_t>(TeamsInPool(rules).value_or(1), 1);
  absl::StatusOr<Policy> policy = ResolvePolicy(requested, {rows});
  if (!policy.ok()) {
    return Invalid("%d submissions take %d answers, which ⟦max_submissions⟧ sets. %s",
                   rules.max_submissions(), answers, policy.status().message());
  }
  // Less noise than the sampling error would buy little accuracy, and let more of an attack
  // through.
  if (!requested.sigma && !requested.half_width)
    policy->sigma = std::max(*policy->sigma, SamplingError(rows));
  if (rules.has_total_epsilon()) {
    rules.set_max_teams(TeamsWithinTotal(rules, *policy, rows));
    if (rules.max_teams() == 0) {
      return Invalid("One team costs epsilon %.4g, which is more than ⟦total_epsilon⟧ %g.",
                     EpsilonOfTeams(*policy, rows, 1), rules.total_epsilon());
    }
  }
  policy->half_width.reset();
  if (const std::optional<int64_t> teams = TeamsInPool(rules)) {
    policy->max_sessions = teams;
    Certify({rows}, *policy);
    WarnOfWidth(*policy, {rows}, "", warnings);
    if (policy->pooled && policy->half_width.value_or(1) > kUsefulHalfWidth) {
      warnings.push_back(absl::StrFormat(
          "⟦pooled⟧ counts %s of %s each, which is too many for useful intervals on %d Public "
          "rows. Use fewer of either, or ⟦hide_leaderboard⟧ in its place, which counts one team's "
          "alone.",
          Count(*teams, "team"), Count(rules.max_submissions(), "submission"), rows));
    }
  }
  policy->max_sessions = 1;
  *rules.mutable_policy() = ToProto(*policy);
  return absl::OkStatus();
}

// It hides a gap if the leaderboard could not tell two scores that far apart from each other.
absl::Status RefuseScramblingNoise(const v1::Competition& competition, const Formula& formula) {
  const Range reach = formula.Reach();
  const double gap =
      0.02 *
      (formula.metric().IsRowMean() || reach.high - reach.low <= 2 ? reach.high - reach.low : 1);
  const double noise = competition.forecast().noise();
  if (1.96 * std::numbers::sqrt2 * noise <= gap) return absl::OkStatus();
  return Invalid(
      "On %d Public rows the default noise is about %.2g in %s, which would hide a gap of %.2g "
      "between two teams. Choose a guard:\n"
      "  ⟦guard⟧ ladder ranks the teams well and limits probing, but keeps no row private. Choose "
      "it unless the labels are sensitive.\n"
      "  ⟦guard⟧ gaussian keeps each Public row private, but its noise will shuffle the "
      "leaderboard. A lower ⟦max_submissions⟧ lessens that.\n"
      "  ⟦guard⟧ exact gives exact scores, from which a team can recover the Public labels.",
      competition.public_rows(), noise, formula.metric().name, gap);
}

std::string TooNoisy(const v1::Rules& rules, int64_t rows, int64_t once, int64_t each) {
  const v1::Policy& policy = rules.policy();
  const double sampling = SamplingError(rows);
  const PrivacyBudget budget = ToPrivacyBudget(FromProto(policy), rows);
  std::string warning = absl::StrFormat(
      "the noise is %.3g times the sampling error, and will shuffle close teams. Use ⟦guard⟧ "
      "ladder, or more Public rows",
      policy.sigma() / sampling);
  const int64_t fewer = (MaxAnswers(budget, 2 * sampling) - once) / each;
  if (fewer >= rules.max_submissions()) return warning + ", or a smaller ⟦sigma⟧.";
  if (fewer >= 1) absl::StrAppend(&warning, ", or ⟦max_submissions⟧ ", fewer);
  if (budget.accountant == Accountant::kStrong) warning += ", or ⟦accountant⟧ tight";
  const double epsilon =
      EpsilonSpent(budget, 2 * sampling, policy.max_answers(), policy.max_answers());
  return absl::StrCat(warning, ", or ⟦epsilon⟧ ", std::ceil(epsilon * 10) / 10, ".");
}

// Completes the policy for all of a team's submissions, works out how many teams its total has room
// for, and forecasts the noise. If the guard is only the default, it refuses noise that would
// scramble the ranking.
absl::Status PlanNoise(const Scorer& scorer, bool by_default, v1::Competition& competition,
                       Warnings& warnings) {
  v1::Rules& rules = *competition.mutable_rules();
  const int64_t rows = competition.public_rows();
  const Task task = TaskOf(competition);
  const Formula formula(task);
  const auto [once, each] = PriceOf(competition);
  RETURN_IF_ERROR(SolvePolicy(once + each * rules.max_submissions(), rows, rules, warnings));

  const double sigma = rules.policy().sigma();
  const double sampling = SamplingError(rows);
  ASSIGN_OR_RETURN(const std::vector<double> means, scorer.Means(task));
  v1::Forecast& forecast = *competition.mutable_forecast();
  forecast.set_noise(formula.Noise(means, sigma) / std::sqrt(static_cast<double>(task.targets)));
  forecast.set_sampling_error(formula.Noise(means, sampling));
  forecast.set_boosting_share(1 / std::hypot(1.0, sigma / sampling));
  if (by_default) RETURN_IF_ERROR(RefuseScramblingNoise(competition, formula));
  // A ratio's denominator can be near zero at any sigma.
  const Column& targets = scorer.targets().columns[0];
  const bool class_absent =
      std::ssize(std::set(targets.begin(), targets.end())) < rules.labels_size();
  if (!task.metric->IsRowMean() && (class_absent || forecast.noise() > 0.1)) {
    warnings.emplace_back(
        "this metric divides by a share or a variance that is small beside the noise, as with a "
        "rare class, so its scores will mean little. Use ⟦guard⟧ ladder.");
  }
  if (sigma > 2 * sampling) warnings.push_back(TooNoisy(rules, rows, once, each));
  return absl::OkStatus();
}

std::string DescribeNoise(const v1::Rules& rules) {
  const v1::Policy& policy = rules.policy();
  return absl::StrFormat(
      "Public scores have noise of sigma %.3g, within epsilon %g and delta %g for each team (%s).",
      policy.sigma(), policy.epsilon(), policy.delta(),
      TypedName(v1::Accountant_Name(policy.accountant())));
}

std::string WhyNoIntervalUnderNoise(const v1::Competition& competition) {
  if (!TeamsInPool(competition.rules())) return kTeamsReadEachOther;
  return competition.rules().policy().has_half_width()
             ? ""
             : "there are too few rows, or too little noise, for this many submissions";
}

void ScoreByMeans(const TeamAnswers& released, v1::Submission& submission) {
  const v1::Competition& competition = released.competition;
  const v1::Policy& policy = competition.rules().policy();
  const Scoring scoring = ScoringOf(competition);
  const std::vector<double>& means = released.values;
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

}  // namespace

TeamGuard GaussianGuard() {
  return {.value = v1::GUARD_GAUSSIAN,
          .mechanism = nullptr,
          .bounds_rows = true,
          .settle = PlanNoise,
          .describe = DescribeNoise,
          .why_no_interval = WhyNoIntervalUnderNoise,
          .score = ScoreByMeans};
}

}  // namespace holdout
