// What is kept from a submitter, and from everyone but the owner where the features are secret.

#pragma once

#include "holdout/v1/benchmark.pb.h"
#include "server/access/benchmark_access.h"
#include "server/privacy/rounding.h"

namespace holdout {

// Removes the segments, and what the looks have done to the purse.
void Withhold(v1::Benchmark& view);

// Each keeps only what may follow from a model run's predictions. A score has five figures and two
// flags left, and the others have nothing.
v1::Score Counted(const v1::Score& score);
v1::Model Counted(const v1::Model& model);
v1::BenchmarkGrant Counted(const v1::BenchmarkGrant& grant);
inline constexpr int kBitsOfAScore = 5 * kBitsOfAFigure + 2;

// PERMISSION_DENIED if a rival asks for the segments of a column.
absl::Status RequireSegments(const BenchmarkAccess& access, const std::string& by);

}  // namespace holdout
