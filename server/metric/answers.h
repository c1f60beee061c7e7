// Grading free answers. Both sides are reduced to fingerprints and numbers first, so that grading
// takes the same time whatever the true answers are.

#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "server/table/table.h"

namespace holdout {

// From here on a double cannot tell all whole numbers apart, so an answer's `label` does.
inline constexpr double kLongNumber = 1e15;

// One answer, as it is compared. What it lacks is NaN, which matches nothing.
struct FreeAnswer {
  double label;
  double text;
  double normalized;
  double number;
  std::vector<double> tokens = {};  // The second "of" in an answer differs from the first.
};

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// Appends to a benchmark's table each row's accepted answers, of which it has at least one. It
// refuses more of them, or more tokens, than can be held.
absl::Status AddAcceptedAnswers(const std::vector<std::vector<FreeAnswer>>& accepted,
                                Table& benchmark);

// A column for each metric that has a `grade`, with each row's best against any accepted answer.
Table GradeAnswers(const Table& benchmark, const std::vector<FreeAnswer>& answers,
                   Tolerance tolerance);

}  // namespace holdout
