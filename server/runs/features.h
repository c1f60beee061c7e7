// The owner's calls that prepare a test set for model runs. The proto documents each.

#pragma once

#include "server/runs/test_set.h"

namespace holdout {

// The request's own `chunk` is not read.
absl::StatusOr<v1::SetFeaturesResponse> SetFeatures(const Context& context, const Caller& owner,
                                                    const v1::SetFeaturesRequest& request,
                                                    Pieces bytes);
absl::StatusOr<v1::SetRunnerResponse> SetRunner(const Context& context, const Caller& owner,
                                                const v1::SetRunnerRequest& request);

}  // namespace holdout
