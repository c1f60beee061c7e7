// Renaming, disqualifying and merging teams. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"

namespace holdout {

absl::StatusOr<v1::UpdateTeamResponse> UpdateTeam(const Context& context,
                                                  const v1::UpdateTeamRequest& request);
absl::StatusOr<v1::MergeTeamsResponse> MergeTeams(const Context& context,
                                                  const v1::MergeTeamsRequest& request);

}  // namespace holdout
