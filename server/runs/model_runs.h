// The calls of a submitter and of the owner about model runs. The proto documents each.

#pragma once

#include "server/runs/test_set.h"

namespace holdout {

// The request's own `chunk` is not read.
absl::StatusOr<v1::SendPackageResponse> SendPackage(const Context& context, const Caller& caller,
                                                    const v1::SendPackageRequest& request,
                                                    Pieces bytes);
absl::StatusOr<v1::GetModelRunResponse> GetModelRun(const Context& context, const Caller& caller,
                                                    const v1::GetModelRunRequest& request);
absl::StatusOr<v1::ListModelRunsResponse> ListModelRuns(const Context& context,
                                                        const Caller& caller,
                                                        const v1::ListModelRunsRequest& request);
absl::StatusOr<v1::UpdateModelRunResponse> UpdateModelRun(const Context& context,
                                                          const Caller& caller,
                                                          const v1::UpdateModelRunRequest& request);
absl::StatusOr<v1::ReadRunFileResponse> ReadRunFile(const Context& context, const Caller& caller,
                                                    const v1::ReadRunFileRequest& request);

}  // namespace holdout
