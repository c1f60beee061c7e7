// From what the owner asks for to a complete policy.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/v1/types.pb.h"

namespace holdout {

// 1/(2 sqrt(rows)): the largest standard error of a mean in the range 0 to 1.
double SamplingError(int64_t rows);

// Refuses an epsilon, or a cap on one, that is not a positive number.
absl::Status CheckEpsilon(absl::string_view flag, double epsilon);

// Checks each field that is set, on its own.
absl::Status CheckPolicy(const v1::Policy& requested);

// `requested`, with its unset fields taken from `inherited`. Sigma and the number of answers are
// inherited together or not at all, as each determines the other.
v1::Policy Inherit(const v1::Policy& inherited, const v1::Policy& requested);

// Checks the policy, fills in the defaults and solves for sigma or the number of answers, rounding
// to the safe side. The result always fits its budget.
absl::StatusOr<v1::Policy> ResolvePolicy(const v1::Policy& requested, int64_t rows);

// If the noise of a complete policy makes answers useless, says so and names what would mend it.
std::vector<std::string> NoiseWarnings(const v1::Policy& policy, int64_t rows);

}  // namespace holdout
