// What teams and the owner read, and a team's choice of finals. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"

namespace holdout {

absl::StatusOr<v1::ListCompetitionsResponse> ListCompetitions(const Context& context,
                                                              const Caller& caller);

absl::StatusOr<v1::GetSampleResponse> GetSample(const Context& context, const Caller& caller,
                                                const v1::GetSampleRequest& request);

absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    const Context& context, const Caller& caller, const v1::ListSubmissionsRequest& request);

absl::StatusOr<v1::ChooseFinalsResponse> ChooseFinals(const Context& context, const Caller& caller,
                                                      const v1::ChooseFinalsRequest& request);

absl::StatusOr<v1::GetLeaderboardResponse> GetLeaderboard(const Context& context,
                                                          const Caller& caller,
                                                          const v1::GetLeaderboardRequest& request);

// As its teams see it, for a reader without a token.
absl::StatusOr<v1::GetLeaderboardResponse> GetPublicLeaderboard(
    const Context& context, const v1::GetLeaderboardRequest& request);

}  // namespace holdout
