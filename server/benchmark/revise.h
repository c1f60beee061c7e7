#pragma once

#include "holdout/v1/benchmark_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/table/pieces.h"

namespace holdout {

// The proto documents the call.
absl::StatusOr<v1::ReviseBenchmarkResponse> ReviseBenchmark(
    const Context& context, const Caller& owner, const v1::ReviseBenchmarkRequest& request,
    Pieces bytes);

}  // namespace holdout
