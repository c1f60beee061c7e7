// The owner's operations on teams. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"

namespace holdout {

absl::StatusOr<v1::AddTeamsResponse> AddTeams(const Context& context,
                                              const v1::AddTeamsRequest& request);

absl::StatusOr<v1::ListTeamsResponse> ListTeams(const Context& context,
                                                const v1::ListTeamsRequest& request);

}  // namespace holdout
