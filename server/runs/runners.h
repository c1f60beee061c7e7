// The calls of a runner. The proto documents each.

#pragma once

#include "server/runs/test_set.h"

namespace holdout {

absl::StatusOr<v1::TakeRunResponse> TakeRun(const Context& context, const Caller& runner);
absl::StatusOr<v1::ReportRunResponse> ReportRun(const Context& context, const Caller& runner,
                                                const v1::ReportRunRequest& request, Upload output);

}  // namespace holdout
