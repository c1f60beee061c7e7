#pragma once

#include "holdout/v1/benchmark_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/table/pieces.h"

namespace holdout {

// The proto documents the call. Whatever can be refused without the file is, before it is read.
absl::StatusOr<v1::CreateBenchmarkResponse> CreateBenchmark(
    const Context& context, const Caller& owner, const v1::CreateBenchmarkRequest& request,
    Pieces bytes);

}  // namespace holdout
