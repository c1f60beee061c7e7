// Past submissions, and a team's choice among them. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"

namespace holdout {

absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    const Context& context, const Caller& caller, const v1::ListSubmissionsRequest& request);

absl::StatusOr<v1::ChooseFinalsResponse> ChooseFinals(const Context& context, const Caller& caller,
                                                      const v1::ChooseFinalsRequest& request);

}  // namespace holdout
