// From what the guard released to a team's score and its interval. The population is the Public
// rows with their targets drawn afresh.

#pragma once

#include <optional>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/guard/path.h"

namespace holdout {

// How many teams' scores a team's interval must count. It is unset if there is no bound on that.
std::optional<int64_t> TeamsInPool(const v1::Rules& rules);

inline bool HasIntervals(const v1::Competition& competition) {
  return competition.guarantee() > v1::GUARANTEE_NONE;
}

// Sets a new competition's `guarantee` and `note`. Its policy must be complete.
void SetGuarantee(v1::Competition& competition);

// Later scores get no interval, for this reason. If they had one so far, it returns a sentence that
// says so, after a space.
std::string EndGuarantee(const std::string& because, v1::Competition& competition);

// Gives a submission all of its scores, its guarantee, and an interval if that says anything. Under
// noise, `known_means` come before the answers, which go in the ledger's entry.
void SetScores(const v1::Competition& competition, const v1::Team& team,
               std::vector<double> known_means, Measured measured, v1::Submission& submission,
               v1::LedgerEntry& entry);

// From the exact scores by every metric.
google::protobuf::RepeatedPtrField<v1::AlsoScore> ExactAlsoScores(
    const v1::Competition& competition, const std::vector<ExactScores>& scores);

}  // namespace holdout
