#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/v1/types.pb.h"
#include "server/mechanism/noise.h"

namespace holdout {

// One expression, as a mechanism sees it. Everything here is on the scale of 0 to 1.
struct Asked {
  int64_t sum = 0;  // Secret: one integer in 0..kGrid for each row, added up.
  double guess = 0;
  std::optional<double> tolerance = {};
};

struct Released {
  double value = 0;
  double noise = 0;  // A standard deviation.
  v1::Outcome outcome = v1::OUTCOME_MEASURED;
  std::optional<double> half_width = {};  // Unset means the policy's.
};

// What a session carries from answer to answer. It commits with the charge.
struct Memory {
  int64_t answers = 0;
  int64_t corrections = 0;
  std::vector<double> state = {};  // The mechanism's own, empty at first. It may be secret.
};

// Turns the exact sum of a scan into a number that may be released.
class Mechanism {
 public:
  virtual ~Mechanism() = default;

  // Every call must be charged as one answer, and `memory` stored, before its result leaves the
  // server. The caller stops at the policy's last answer or correction.
  Released Release(const Asked& asked, Memory& memory, NoiseSource& noise) const {
    const Released released = Decide(asked, memory, noise);
    ++memory.answers;
    memory.corrections += released.outcome == v1::OUTCOME_CORRECTED ? 1 : 0;
    return released;
  }

 private:
  // It may change the memory's state, and leaves its counts alone.
  virtual Released Decide(const Asked& asked, Memory& memory, NoiseSource& noise) const = 0;
};

// For a complete policy.
absl::StatusOr<std::unique_ptr<Mechanism>> MakeMechanism(const v1::Policy& policy, int64_t rows);

}  // namespace holdout
