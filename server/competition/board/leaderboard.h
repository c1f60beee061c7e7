// Reading competitions and their leaderboards. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"

namespace holdout {

absl::StatusOr<v1::ListCompetitionsResponse> ListCompetitions(const Context& context,
                                                              const Caller& caller);
absl::StatusOr<v1::GetCompetitionResponse> GetCompetition(const Context& context,
                                                          const Caller& caller,
                                                          const v1::GetCompetitionRequest& request);
absl::StatusOr<v1::GetLeaderboardResponse> GetLeaderboard(const Context& context,
                                                          const Caller& caller,
                                                          const v1::GetLeaderboardRequest& request);

// For a reader without a token: every competition, as its teams see it.
absl::StatusOr<v1::ListCompetitionsResponse> ListPublicCompetitions(const Context& context);
absl::StatusOr<v1::GetCompetitionResponse> GetPublicCompetition(
    const Context& context, const v1::GetCompetitionRequest& request);
absl::StatusOr<v1::GetLeaderboardResponse> GetPublicLeaderboard(
    const Context& context, const v1::GetLeaderboardRequest& request);

}  // namespace holdout
