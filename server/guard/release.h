#pragma once

#include <vector>

#include "holdout/v1/types.pb.h"
#include "server/base/random_source.h"
#include "server/query/scan.h"

namespace holdout {

// Scans the rows and adds the policy's noise. The answers lack their `expression`. They are not yet
// paid for, and must be dropped unless their charge commits.
absl::StatusOr<std::vector<v1::Answer>> ScanAndRelease(const std::vector<BoundedProgram>& programs,
                                                       const Table& dataset, const Table* own,
                                                       const v1::Policy& policy,
                                                       RandomSource& random);

}  // namespace holdout
