// The work that waits for a scorer or a runner, and who holds it.

#pragma once

#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "server/store/transaction.h"

namespace holdout {

struct JobRecord {
  static constexpr int64_t kFailed = -1;

  int64_t job = 0;
  int64_t rescoring = 0;  // The version of the mended solution, or 0 for a pending submission.
  int64_t result = 0;  // Of a rescoring: the file that the scorer sent, kFailed, or 0 until then.
  int64_t run = 0;     // The number of a runner's model run, or 0 for a scorer's job.
  int64_t attempts = 0;
  int64_t holder = 0;  // The worker that took it last. Nobody else gets it until `leased_until`.
  absl::Time leased_until = absl::UnixEpoch();
  absl::Time deadline = absl::UnixEpoch();  // Of a model run: no lease goes beyond it.
  int64_t team_id = 0;                      // Of a scorer's job. SaveJob ignores it.
};

absl::Status SaveJob(Transaction& transaction, int64_t dataset_id, const JobRecord& job);
absl::Status RemoveJob(Transaction& transaction, int64_t dataset_id, int64_t job);
absl::StatusOr<std::optional<JobRecord>> FindJob(Transaction& transaction, int64_t dataset_id,
                                                 int64_t job);
absl::Status RemoveJobOfRun(Transaction& transaction, int64_t dataset_id, int64_t run);

// A scorer's next that has no result and no lease. One that has stopped a worker before goes after
// the others.
absl::StatusOr<std::optional<JobRecord>> NextJob(Transaction& transaction, int64_t dataset_id,
                                                 absl::Time now);
// Those of all model runs that have not ended, in the order in which they were sent.
absl::StatusOr<std::vector<JobRecord>> JobsOfRuns(Transaction& transaction, int64_t dataset_id);

}  // namespace holdout
