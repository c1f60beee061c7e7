// Giving every team more answers than a competition started with.

#pragma once

#include <string>

#include "server/store/competitions.h"

namespace holdout {

// Under noise, raises each team's epsilon to what `answers` more cost, and lowers `max_teams` to
// what `total_epsilon` has room for. It is RESOURCE_EXHAUSTED if that is fewer than there are. More
// answers end any guarantee, and `because` then says why. Returns what it did, in sentences.
absl::StatusOr<std::string> TopUp(Transaction& transaction, int64_t answers,
                                  const std::string& because, CompetitionRecord& record);

// Stores the competition and its teams' grants, after that.
absl::Status SaveToppedUp(Transaction& transaction, int64_t answers,
                          const CompetitionRecord& record);

// The teams that count against `max_teams`. Baselines do if the cap limits the answers.
absl::StatusOr<int64_t> PlacesTaken(Transaction& transaction, const CompetitionRecord& record);
bool BaselinesTakePlaces(const v1::Rules& rules);

}  // namespace holdout
