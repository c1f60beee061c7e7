// The model runs of a benchmark or a competition, and its runners.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "holdout/v1/model_run_service.pb.h"
#include "server/store/transaction.h"

namespace holdout {

struct RunRecord {
  const v1::ModelRun& run() const { return stored.run(); }
  v1::ModelRun& run() { return *stored.mutable_run(); }
  bool HasEnded() const { return run().outcome() != v1::RUN_OUTCOME_PENDING; }

  int64_t dataset_id = 0;
  int64_t analyst_id = 0;     // 0 for the owner.
  v1::StoredRun stored = {};  // Its submitter has the name that it has by now.
};

// Inserts it, or replaces the one with its number.
absl::Status SaveRun(Transaction& transaction, const RunRecord& record);
absl::Status EraseRun(Transaction& transaction, const RunRecord& record);
absl::StatusOr<int64_t> NextRunNumber(Transaction& transaction, int64_t dataset_id);
absl::StatusOr<std::optional<RunRecord>> FindRun(Transaction& transaction, int64_t dataset_id,
                                                 int64_t number);
// By number: one analyst's or everyone's, and at most `most` of those after the number `after`.
absl::StatusOr<std::vector<RunRecord>> RunsOf(Transaction& transaction, int64_t dataset_id,
                                              std::optional<int64_t> analyst_id, int64_t after = 0,
                                              int64_t most = INT64_MAX);
// For a merger of two teams.
absl::Status MoveRuns(Transaction& transaction, int64_t dataset_id, int64_t from, int64_t into);

// An empty engine leaves it and the environment as they were.
absl::Status SaveRunner(Transaction& transaction, int64_t dataset_id, int64_t analyst_id,
                        absl::Time seen, const std::string& engine, const std::string& environment);
// By name. Those that were seen after `since` are connected.
absl::StatusOr<std::vector<v1::Runner>> RunnersOf(Transaction& transaction, int64_t dataset_id,
                                                  absl::Time since);

}  // namespace holdout
