// A competition is stored as a dataset, whose row count is that of the Public rows.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/mechanism/policy.h"
#include "server/metric/scoring.h"
#include "server/store/transaction.h"
#include "server/team_guard/team_guard.h"
#include "server/wire/tasks.h"

namespace holdout {

struct CompetitionRecord {
  int64_t id = 0;  // Its dataset's.
  v1::Competition description;
};

// Makes a dataset a competition, which hides it from datasets.h, or updates its description.
absl::Status SaveCompetition(Transaction& transaction, const CompetitionRecord& competition);

absl::StatusOr<std::optional<CompetitionRecord>> FindCompetition(Transaction& transaction,
                                                                 absl::string_view name);
absl::StatusOr<std::vector<CompetitionRecord>> AllCompetitions(Transaction& transaction);

// It is kept apart from the description, whose rules never hold it. Empty is none.
absl::Status SaveJoinCode(Transaction& transaction, int64_t id, absl::string_view code);
absl::StatusOr<std::string> JoinCodeOf(Transaction& transaction, int64_t id);

absl::Status AppendChange(Transaction& transaction, int64_t id, const v1::Change& change);

// Up to `most` of them, after skipping the first few.
absl::StatusOr<std::vector<v1::Change>> ChangesOf(Transaction& transaction, int64_t id,
                                                  int64_t skipped, int64_t most);

}  // namespace holdout
