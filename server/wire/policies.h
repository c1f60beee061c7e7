// Policies and plans, between their messages and the plain structs that mechanism/ works on.

#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "holdout/v1/owner_service.pb.h"
#include "server/mechanism/plan.h"
#include "server/mechanism/policy.h"

namespace holdout {

// The value of a message's field, if it is set.
template <typename Value>
std::optional<Value> IfSet(bool set, Value value) {
  return set ? std::optional(value) : std::nullopt;
}

// An enum's value as it is typed: MECHANISM_GUESS_AND_CHECK is "guess-and-check".
std::string TypedName(absl::string_view value_name);

// For a request: refuses a value of an enum that this server lacks.
absl::StatusOr<Policy> ReadPolicy(const v1::Policy& message);

// For a policy that this server has stored or has read.
Policy FromProto(const v1::Policy& message);
AnalystModel FromProto(const v1::AnalystModel& message);

v1::Policy ToProto(const Policy& plain);

// What a complete policy's intervals rest on, where it gives any.
v1::Guarantee GuaranteeOf(const Policy& policy);

v1::Plan ToProto(const Plan& plain);

}  // namespace holdout
