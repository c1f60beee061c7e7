// What the machine can do without Holdout.

#pragma once

#include <string>

#include "tests/bench/bench.h"

namespace holdout::bench {

// The mean of q1, q2 or q3 by one hand-fused vector loop, on all processors.
double FusedMean(int query, const Columns& columns);

// The time of an SQLite commit of one row, with the server's settings.
double CommitTime();

// Serves a Query that does nothing, prints its port, and never returns.
void ServeEcho();

}  // namespace holdout::bench
