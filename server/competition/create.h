#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/requests.h"

namespace holdout {

// The request's own `file` and `chunk` are not read: `upload` is the solution.
absl::StatusOr<v1::CreateCompetitionResponse> CreateCompetition(
    const Context& context, const v1::CreateCompetitionRequest& request, Upload upload);

}  // namespace holdout
