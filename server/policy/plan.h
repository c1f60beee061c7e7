#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "holdout/v1/plan.pb.h"

namespace holdout {

// Solves a policy as adding a dataset would, and compares it with the alternatives. Without `rows`,
// the policy needs a half-width, and the plan is for the fewest rows that reach it.
absl::StatusOr<v1::Plan> MakePlan(const v1::Policy& requested, std::optional<int64_t> rows,
                                  std::optional<double> total_epsilon);

}  // namespace holdout
