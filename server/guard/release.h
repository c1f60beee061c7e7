#pragma once

#include <optional>
#include <vector>

#include "holdout/v1/types.pb.h"
#include "server/mechanism/guess_and_check.h"
#include "server/mechanism/mechanism.h"
#include "server/mechanism/noise.h"
#include "server/query/scan.h"

namespace holdout {

// In the expression's own units.
struct Guess {
  double value = 0;
  std::optional<double> tolerance = {};
  std::optional<double> centre = {};  // What the tolerance is around, if not `value`.
};

// Whether the session's next answer would confirm `guess`, which has a tolerance, if the sample's
// mean were `mean`. It reads no row.
bool WouldConfirm(double mean, const Guess& guess, Range range, const GuessAndCheck& mechanism,
                  const Memory& memory);

// What to scan. `guesses` has one for each program if the mechanism takes them, and else none.
struct Work {
  const std::vector<BoundedProgram>& programs;
  const Table& dataset;
  const Table* own = nullptr;
  std::vector<Guess> guesses = {};
};

// Scans the rows and runs the policy's mechanism on each sum, until the corrections run out. The
// answers lack their `expression`. They are not yet paid for, and must be dropped unless their
// charge commits, together with `memory`.
absl::StatusOr<std::vector<v1::Answer>> ScanAndRelease(const Work& work, const v1::Policy& policy,
                                                       Memory& memory, NoiseSource& noise);

}  // namespace holdout
