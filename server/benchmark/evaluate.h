// The calls that can look at a benchmark's sealed rows. The proto documents each.

#pragma once

#include "holdout/v1/benchmark_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"

namespace holdout {

absl::StatusOr<v1::EvaluateResponse> Evaluate(const Context& context, const Caller& caller,
                                              const v1::EvaluateRequest& request,
                                              const UploadStream& file);

absl::StatusOr<v1::CompareResponse> Compare(const Context& context, const Caller& caller,
                                            const v1::CompareRequest& asked);

absl::StatusOr<v1::RankModelsResponse> RankModels(const Context& context, const Caller& caller,
                                                  const v1::RankModelsRequest& request);
absl::StatusOr<v1::RunFinalResponse> RunFinal(const Context& context, const Caller& caller,
                                              const v1::RunFinalRequest& request);

}  // namespace holdout
