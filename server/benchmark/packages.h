// A benchmark whose models are sent as packages.

#pragma once

#include "server/runs/test_set.h"

namespace holdout {

// A TestSetFinder.
absl::StatusOr<TestSetPointer> FindBenchmarkForRuns(Transaction& transaction, const Caller& caller,
                                                    const std::string& name);

}  // namespace holdout
