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

namespace holdout {

struct CompetitionRecord {
  int64_t id = 0;  // Its dataset's.
  v1::Competition description;
};

// What a competition's predictions are, and how they are scored. Its metric is null if this server
// has none of that value.
Task TaskOf(const v1::Competition& competition);

// The same for that metric and then each of the rules' `also`.
std::vector<Task> TasksOf(const v1::Competition& competition);
inline Scoring ScoringOf(const v1::Competition& competition) {
  return Scoring(TasksOf(competition));
}

// How a submission's file is read, so that it serves all of those.
Task ReadingOf(const v1::Competition& competition);

// The policy under which a team's scores are released. Only under noise is it that of the rules.
Policy TeamPolicyOf(const v1::Rules& rules);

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

// Of the intervals that a competition has. Outside a pool they rest on teams not sharing scores.
v1::Guarantee GuaranteeOf(const v1::Rules& rules);

}  // namespace holdout
