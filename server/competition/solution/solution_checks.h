// Looks over the solution that the owner has just sent, before it is stored. What these say depends
// on the rows.

#pragma once

#include "holdout/v1/competition.pb.h"
#include "server/metric/scorer.h"

namespace holdout {

// Under noise: gives the rules the default bounds that change no score by much. Bounds are
// published, so the owner must choose any other. The suggestions are rounded to say little.
absl::Status SettleBounds(const Table& solution, v1::Competition& competition);

// If the ids give the target away.
absl::Status CheckOrderOfIds(const std::string& file, const v1::Competition& competition,
                             const Table& solution);

// Refuses a solution on which a metric has no value. Returns the Public rows of the first target
// with typical predictions: the truth for classes, and the mean for numbers.
absl::StatusOr<Scorer> TrySolution(const v1::Competition& competition, const Table& solution);

// If the bound on a row's loss changes the score of `constant`, which predicts the same everywhere.
absl::Status WarnIfTheCapBites(const v1::Competition& competition, const Scorer& constant,
                               Warnings& warnings);

// Ids whose order tells which rows are Public, and guards that protect none.
void WarnOfWeaknesses(const v1::Competition& competition, const Table& solution,
                      Warnings& warnings);

}  // namespace holdout
