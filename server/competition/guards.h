// From a submission's scores on the Public rows to what its team is told.

#pragma once

#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/competition/scorer.h"
#include "server/mechanism/noise.h"

namespace holdout {

struct Scored {
  const v1::Competition& competition;
  const Scorer& scorer;  // Of the Public rows, bounded by the rules.
  const v1::Policy& policy;
  const std::vector<double>& state;  // The team's, empty at first.
};

// What must commit with the charge.
struct Guarded {
  std::vector<v1::Answer> answers;
  std::vector<double> state;  // Empty if it has not changed.
};

// Sets the score of a submission that has its `exact_public_score`, with its noise and its
// interval.
absl::StatusOr<Guarded> ApplyGuard(const Scored& scored, NoiseSource& noise,
                                   v1::Submission& submission);

}  // namespace holdout
