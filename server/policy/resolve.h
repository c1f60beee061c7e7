// From what the owner asks for to a complete policy.

#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "holdout/v1/types.pb.h"
#include "server/policy/width.h"

namespace holdout {

inline constexpr double kDefaultConfidence = 0.95;

// Checks a new dataset's cap on all of its grants, which a pooled policy needs.
absl::Status CheckTotal(const v1::Policy& requested, std::optional<double> total_epsilon);

// `policy` is the dataset's, as requested or complete.
Setting SettingOf(const v1::Policy& policy, int64_t rows, std::optional<double> total_epsilon);

// `requested`, with its unset fields taken from `inherited`. Sigma, the number of answers and the
// half-width are inherited together or not at all, as they determine each other. What tunes one
// mechanism is not inherited by another.
v1::Policy Inherit(const v1::Policy& inherited, const v1::Policy& requested);

// Checks the policy, fills in the defaults and solves for what is left out, rounding to the safe
// side. The result always fits its budget, and is as narrow as was asked.
absl::StatusOr<v1::Policy> ResolvePolicy(const v1::Policy& requested, const Setting& setting);

// The fewest rows on which a policy reaches its `half_width`, if any number up to 1e10 does.
std::optional<int64_t> RowsNeeded(const v1::Policy& requested, double pool_rho);

}  // namespace holdout
