// An expression's `at_least` or `at_most`. It adds nothing to what a mechanism releases: it chooses
// a guess from public facts, and reads a verdict off the interval.

#pragma once

#include "absl/status/status.h"
#include "holdout/v1/types.pb.h"
#include "server/guard/release.h"

namespace holdout {

bool HasRequirement(const v1::Expression& expression);

// An error's message reads on from "Expression 1, ".
absl::Status CheckRequirement(const v1::Expression& expression, Range range);

// A row whose value is missing counts as the low end of the range. Under `at_most`, where that
// would help to meet it, this makes it the high end.
void CountMissingRowsAgainst(const v1::Expression& expression, BoundedProgram& bounded);

// What guess and check is to confirm: the requirement itself, unless there is a tolerance, or a
// guess which foresees that this would fail. `memory` is the session's.
bool TestsItsRequirement(const v1::Expression& expression, Range range,
                         const GuessAndCheck& mechanism, const Memory& memory);

// The guess that does so: its tolerance spans just the values that meet the requirement.
Guess GuessOfRequirement(const v1::Expression& expression, Range range);

// Adds the requirement, if there is one, and the verdict.
void Judge(const v1::Expression& expression, v1::Answer& answer);

}  // namespace holdout
