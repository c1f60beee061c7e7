#pragma once

#include "absl/status/status.h"
#include "holdout/v1/competition.pb.h"
#include "server/mechanism/policy.h"
#include "server/metric/scorer.h"
#include "server/table/read_options.h"

namespace holdout {

// For a new competition under the GAUSSIAN guard: completes the policy for all of a team's
// submissions, works out how many teams its total has room for, and forecasts the noise. If the
// guard is only the default, it refuses noise that would scramble the ranking.
absl::Status PlanNoise(const Scorer& scorer, bool by_default, v1::Competition& competition,
                       Warnings& warnings);

// What so many teams cost together, and how many the rules' caps have room for.
double EpsilonOfTeams(Policy policy, int64_t rows, int64_t teams);
int64_t TeamsWithinTotal(const v1::Rules& rules, const Policy& policy, int64_t rows);

}  // namespace holdout
