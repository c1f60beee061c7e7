// The flags that make a benchmark's rules.

#pragma once

#include "client/cli/invocation.h"
#include "holdout/v1/benchmark.pb.h"

namespace holdout::cli {

// Those that a plan takes too, apart from --confidence, which it has as a policy's flag.
Parameters BenchmarkPlanFlags();

Parameters BenchmarkFlags();

// --metric, which may be given several times.
Parameter MetricsFlag(const std::string& help);

}  // namespace holdout::cli
