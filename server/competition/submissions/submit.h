#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"

namespace holdout {

// PERMISSION_DENIED for the owner.
absl::Status RequireTeam(const Caller& caller);

// Takes a submission down the guard's path. The request's own `file` and `chunk` are not read.
absl::StatusOr<v1::SubmitResponse> Submit(const Context& context, const Caller& caller,
                                          const v1::SubmitRequest& request, UploadStream stream);

}  // namespace holdout
