#include "server/competition/certificate.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "server/competition/enclosure.h"
#include "server/privacy/counting.h"

namespace holdout {
namespace {

// The scores that means within their ranges can have.
Range Reach(const Scorer& scorer) {
  std::vector<Range> ranges;
  for (const Mean& mean : scorer.means()) ranges.push_back(mean.range);
  return Enclose(scorer.metric(), ranges);
}

// Of every submission's mean from its expectation, in the mean's units. The score must be a
// function of that one mean. It is unset where it would span the mean's range.
std::optional<double> DeviationOf(const v1::Competition& competition, const Scorer& scorer) {
  const v1::Rules& rules = competition.rules();
  const Range scores = Reach(scorer);
  const double steps =
      std::round(scores.high / rules.step()) - std::round(scores.low / rules.step());
  if (!(steps <= 1e15)) return std::nullopt;
  const double share = LadderDeviation(competition.public_rows(), rules.max_submissions(),
                                       std::llround(steps), 1 - rules.policy().confidence());
  if (share >= 1) return std::nullopt;
  const Range range = scorer.means()[0].range;
  return share * (range.high - range.low);
}

// Empty if scores have intervals.
std::string WhyNone(const v1::Competition& competition, const Scorer& scorer) {
  const v1::Rules& rules = competition.rules();
  if (rules.guard() == v1::GUARD_EXACT) return "they are exact, and can be climbed by probing";
  if (!TeamsInPool(rules)) return "teams read each other's on the leaderboard";
  if (rules.guard() == v1::GUARD_GAUSSIAN) {
    return rules.policy().has_half_width()
               ? ""
               : "there are too few rows, or too little noise, for this many submissions";
  }
  if (!rules.has_step()) return "the Ladder without a fixed step has no proof";
  if (!scorer.metric().is_row_mean) return "the Ladder's proof is for a mean of row losses";
  return DeviationOf(competition, scorer)
             ? ""
             : "the rows are too few, or their losses too loosely bounded, for this step";
}

void SetInterval(const Scorer& scorer, const std::vector<Range>& means,
                 v1::Submission& submission) {
  std::vector<Range> clamped;
  for (size_t i = 0; i < means.size(); ++i) {
    clamped.push_back(Within(means[i], scorer.means()[i].range));
  }
  const Range scores = Enclose(scorer.metric(), clamped);
  const Range reach = Reach(scorer);
  if (scores.low <= reach.low && scores.high >= reach.high) return;
  submission.set_lower(scores.low);
  submission.set_upper(scores.high);
  submission.set_guarantee(v1::GUARANTEE_CERTIFIED);
}

}  // namespace

std::optional<int64_t> TeamsInPool(const v1::Rules& rules) {
  if (rules.policy().pooled()) return rules.max_teams();
  return rules.hide_leaderboard() ? std::optional<int64_t>(1) : std::nullopt;
}

void SetGuarantee(const Scorer& scorer, v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  const std::string why_none = WhyNone(competition, scorer);
  competition.set_guarantee(why_none.empty() ? v1::GUARANTEE_CERTIFIED : v1::GUARANTEE_NONE);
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
      scorer.metric().is_row_mean ? "expected score" : "score of the expected means",
      rules.guard() == v1::GUARD_LADDER ? " of the team's best submission so far," : ""));
}

void CertifyNoisy(const v1::Competition& competition, const Scorer& scorer,
                  const std::vector<double>& means, v1::Submission& submission) {
  if (competition.guarantee() != v1::GUARANTEE_CERTIFIED) return;
  std::vector<Range> intervals;
  for (size_t i = 0; i < means.size(); ++i) {
    const Range range = scorer.means()[i].range;
    const double half_width = competition.rules().policy().half_width() * (range.high - range.low);
    intervals.push_back({means[i] - half_width, means[i] + half_width});
  }
  SetInterval(scorer, intervals, submission);
}

// The best exact score so far is within a step of the released one.
void CertifyLadder(const v1::Competition& competition, const Scorer& scorer, double best,
                   v1::Submission& submission) {
  if (competition.guarantee() != v1::GUARANTEE_CERTIFIED) return;
  const double step = competition.rules().step();
  const double deviation = DeviationOf(competition, scorer).value();
  SetInterval(scorer,
              {{MeanOfScore(scorer.metric(), best - step) - deviation,
                MeanOfScore(scorer.metric(), best + step) + deviation}},
              submission);
}

}  // namespace holdout
