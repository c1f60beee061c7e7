// What the machine can do without Holdout.

#pragma once

#include <string>

#include "tests/bench/bench.h"

namespace holdout::bench {

// The mean of q1, q2 or q3 by one hand-fused vector loop, on all processors.
double FusedMean(int query, const Columns& columns);

// The median time of so many SQLite commits, each of one row of this size, with the server's
// settings.
double CommitTime(size_t bytes, int commits, int runs);

// Serves a Query that does nothing, prints its port, and never returns.
void ServeEcho();

}  // namespace holdout::bench
