// Taking in a mended solution, which rescore.h then puts in the place of the present one.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"

namespace holdout {

// The request's own `file` and `chunk` are not read.
absl::StatusOr<v1::MendSolutionResponse> MendSolution(const Context& context, const Caller& caller,
                                                      const v1::MendSolutionRequest& request,
                                                      Upload upload);

}  // namespace holdout
