// From what the guard released to a submission's scores.

#pragma once

#include <vector>

#include "server/guard/path.h"

namespace holdout {

// One for each further metric, with no score yet.
google::protobuf::RepeatedPtrField<v1::AlsoScore> AlsoScoresOf(const v1::Competition& competition);

// Gives a submission all of its scores, its guarantee, and an interval if that says anything. Under
// noise, `known_means` come before the answers, which go in the ledger's entry.
void SetScores(const v1::Competition& competition, const v1::Team& team,
               std::vector<double> known_means, Measured measured, SubmissionRecord& record,
               v1::LedgerEntry& entry);

}  // namespace holdout
