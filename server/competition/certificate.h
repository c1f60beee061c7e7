// Intervals for public scores. The population is the Public rows with their targets drawn afresh.

#pragma once

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "holdout/v1/competition.pb.h"
#include "server/competition/scorer.h"

namespace holdout {

// How many teams' scores a team's interval must count. It is unset if there is no bound on that.
std::optional<int64_t> TeamsInPool(const v1::Rules& rules);

// Sets a new competition's `guarantee` and `note`. Its policy must be complete.
void SetGuarantee(const Scorer& scorer, v1::Competition& competition);

// Both give a submission its guarantee, and an interval if that says anything. `means` are the
// released ones, and `best` is the Ladder's released score.
void CertifyNoisy(const v1::Competition& competition, const Scorer& scorer,
                  const std::vector<double>& means, v1::Submission& submission);
void CertifyLadder(const v1::Competition& competition, const Scorer& scorer, double best,
                   v1::Submission& submission);

}  // namespace holdout
