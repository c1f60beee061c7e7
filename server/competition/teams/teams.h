// How teams come into a competition. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/store/competitions.h"
#include "server/store/teams.h"

namespace holdout {

absl::StatusOr<v1::AddTeamsResponse> AddTeams(const Context& context,
                                              const v1::AddTeamsRequest& request);

// `address` is the caller's, whose guesses are counted.
absl::StatusOr<v1::JoinCompetitionResponse> JoinCompetition(
    const Context& context, const std::string& address, const v1::JoinCompetitionRequest& request);

absl::StatusOr<v1::ListTeamsResponse> ListTeams(const Context& context,
                                                const v1::ListTeamsRequest& request);

// Gives a new competition the teams of its rules' `teams_from` that are still in good standing.
absl::Status CarryTeamsOver(const Context& context, Transaction& transaction,
                            const CompetitionRecord& record);

// The baseline of this name, which is added if there is none.
absl::StatusOr<TeamRecord> BaselineNamed(const Context& context, Transaction& transaction,
                                         const CompetitionRecord& record, const std::string& name,
                                         bool replace);

// What it has cost stays on record, as that of a team which was merged into itself.
absl::Status RemoveTeam(const Context& context, Transaction& transaction,
                        const CompetitionRecord& record, const TeamRecord& team);

// Apart from case and spacing. NOT_FOUND if there is none.
absl::StatusOr<TeamRecord> RequireTeamNamed(Transaction& transaction,
                                            const CompetitionRecord& record,
                                            const std::string& name);

// `name` in its normal form, if it is valid and no team but `own_id` has it.
absl::StatusOr<std::string> FreeTeamName(Transaction& transaction, const CompetitionRecord& record,
                                         const std::string& name, int64_t own_id = 0);

}  // namespace holdout
