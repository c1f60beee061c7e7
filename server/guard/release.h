#pragma once

#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/base/random_source.h"
#include "server/guard/validate.h"

namespace holdout {

// Scans the rows and adds the policy's noise: the only place where exact sums exist. The answers
// are not yet paid for, and must be dropped unless their charge commits.
absl::StatusOr<std::vector<v1::Answer>> ScanAndRelease(const v1::QueryRequest& request,
                                                       const ValidQuery& query,
                                                       const Table& dataset,
                                                       const v1::Policy& policy,
                                                       RandomSource& random);

}  // namespace holdout
