// Tables and sharper answers: what they cost, and how wide their intervals are. docs/guarantees.md
// has the proofs. All of it is for a policy of which the first function is true.

#pragma once

#include "server/mechanism/mechanism.h"

namespace holdout {

inline bool AddsNoiseToEach(const Policy& policy) {
  return policy.mechanism->Cost() && !policy.mechanism->Takes(Option::kGuess) && !policy.HasModel();
}

// How one mean is released for each of some cells, no two of which share a row.
struct Tariff {
  int64_t cells = 1;
  int64_t price = 1;  // In answers, for them all.
  int64_t draws = 1;  // That are averaged for each.
};

// `is_centred` says that a row outside a cell counts as the very middle of the range. `spend` must
// be 1 unless the mechanism's price is plain.
Tariff TariffOf(const Policy& policy, int64_t cells, bool is_centred, int64_t spend);

// The standard deviation of one cell, as a share of the range.
double NoiseOfACell(const Policy& policy, Tariff tariff);
// Around the population's mean. It is 1 if the policy promises nothing.
double PopulationHalfWidth(const Policy& policy, Tariff tariff);
// Around the mean of the stored rows.
double TableHalfWidth(const Policy& policy, Tariff tariff);

// Releases a mean for each of the cells' `sums`, and counts their price in `memory`, as Release
// does.
absl::StatusOr<std::vector<Released>> ReleaseCells(const Policy& policy, Tariff tariff,
                                                   int64_t rows, std::span<const int64_t> sums,
                                                   Memory& memory, NoiseSource& noise);

}  // namespace holdout
