// What kind of analyst a system is, and so how much of it must be run.

#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "holdout/v1/run.pb.h"
#include "server/natural/system.h"

namespace holdout {

// What the matrices do not tell.
struct Premises {
  int64_t rows = 0;
  std::optional<double> resolution;
  bool closed_loop = true;          // Whether the queries use the state.
  std::optional<double> rate = {};  // As in v1::LinearSystem.
  std::optional<double> diameter = {};
  bool rate_is_proved = false;
};

// Sets the plan's model, rounds and distance, or refuses a system that is not of its kind.
absl::StatusOr<v1::RunPlan> Analyse(const System& system, const Premises& premises);

}  // namespace holdout
