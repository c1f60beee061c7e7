// What stands between a competition's Public rows and a team. Each guard has its file in guards/,
// one line in team_guard.cc, and its value in competition.proto. Its intervals are about the Public
// rows with their targets drawn afresh.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/base/wording.h"
#include "server/wire/tasks.h"

namespace holdout {

// The most that a count among the rules can be.
inline constexpr int64_t kMaxCount = 100'000;

// What a mechanism released about one submission.
struct TeamAnswers {
  // Without noise: the first value in the score's own direction.
  double First() const { return (competition.higher_is_better() ? -1 : 1) * values.at(0) + 0.0; }

  const v1::Competition& competition;
  const v1::Team& team;
  // Under noise, all of the scoring's means. Otherwise a loss, and then any further metrics'
  // scores.
  std::vector<double> values;
  bool no_improvement = false;
};

struct TeamGuard {
  bool AddsNoise() const { return mechanism == nullptr; }

  v1::Guard value;
  const char* mechanism;  // One that reads scores, or null for the noise of the rules' policy.
  bool bounds_rows;       // It takes a clip, a cap, a range and a confidence.
  bool takes_step = false;
  bool shows_the_best = false;  // It remembers a team's best, and repeats that for a worse file.

  // Completes a new competition's rules. `by_default` is whether the owner chose no guard.
  absl::Status (*settle)(const Scorer& on_public, bool by_default, v1::Competition& competition,
                         Warnings& warnings);
  std::string (*describe)(const v1::Rules& rules);
  // It follows "because", and is empty if scores have intervals.
  std::string (*why_no_interval)(const v1::Competition& competition);
  // Gives a submission its public scores, and an interval if the competition has them.
  void (*score)(const TeamAnswers& released, v1::Submission& submission);
};

// The rules' guard must be a known one.
const TeamGuard& GuardOf(const v1::Rules& rules);

// The policy under which a team's scores are released.
Policy TeamPolicyOf(const v1::Rules& rules);

// The answers that a team pays once, and those that it pays for each submission.
struct TeamPrice {
  int64_t once;
  int64_t each;
};
TeamPrice PriceOf(const v1::Competition& competition);

// Under noise: what so many answers cost to whoever reads them all, what so many teams cost
// together, and how many teams the rules' caps have room for.
double EpsilonOfAnswers(const v1::Competition& competition, int64_t answers);
double EpsilonOfTeams(Policy policy, int64_t rows, int64_t teams);
int64_t TeamsWithinTotal(const v1::Rules& rules, const Policy& policy, int64_t rows);

// How many teams' scores a team's interval must count. It is unset if there is no bound on that.
std::optional<int64_t> TeamsInPool(const v1::Rules& rules);
inline constexpr const char* kTeamsReadEachOther = "teams read each other's on the leaderboard";

// Of the intervals that a competition has. Outside a pool they rest on teams not sharing scores.
v1::Guarantee GuaranteeOf(const v1::Rules& rules);

inline bool HasIntervals(const v1::Competition& competition) {
  return competition.guarantee() > v1::GUARANTEE_NONE;
}

// Sets a new competition's `guarantee` and `note`. Its policy must be complete.
void SetGuarantee(v1::Competition& competition);

// Later scores get no interval, for this reason. If they had one so far, it returns a sentence that
// says so, after a space.
std::string EndGuarantee(const std::string& because, v1::Competition& competition);

// For the guards' own files.
void ScoreAsReleased(const TeamAnswers& released, v1::Submission& submission);
void SetInterval(const v1::Competition& competition, std::optional<Range> scores,
                 v1::Submission& submission);

}  // namespace holdout
