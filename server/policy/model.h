// Analyst models: what they may hold, and what follows from one.

#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "holdout/v1/types.pb.h"

namespace holdout {

// The most that a plan may have. A valid model has a depth on any number up to it.
inline constexpr int64_t kMaxRows = 100'000'000'000;

inline constexpr int64_t kMaxDim = 20'000;

inline bool HasModel(const v1::Policy& policy) {
  return policy.analyst_model().kind() != v1::MODEL_KIND_UNSPECIFIED;
}

// As it is typed.
const char* ModelName(v1::ModelKind kind);

// The mechanism of the kind's theorem.
v1::Mechanism MechanismFor(v1::ModelKind kind);

// Refuses a parameter that is missing, out of place or no contraction, and a depth out of reach.
absl::Status CheckModel(const v1::AnalystModel& model);

// Of a model that has passed the check, on up to 1e11 rows.
int64_t DepthOf(const v1::AnalystModel& model, int64_t rows);

// The answers that one round is charged as. It is 1 without a model.
int64_t DimOf(const v1::Policy& policy);

// How many of a session's answers any one of its intervals must count: all of them, without a
// model. A policy with a model must have its depth.
int64_t AnswersRemembered(const v1::Policy& policy);

}  // namespace holdout
