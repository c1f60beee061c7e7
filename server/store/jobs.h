// The work that waits for a scorer.

#pragma once

#include <optional>

#include "server/store/transaction.h"

namespace holdout {

struct JobRecord {
  static constexpr int64_t kFailed = -1;

  int64_t job = 0;
  int64_t rescoring = 0;  // The version of the mended solution, or 0 for a pending submission.
  int64_t result = 0;  // Of a rescoring: the file that the scorer sent, kFailed, or 0 until then.
  int64_t team_id = 0;
};

// It ignores the team.
absl::Status SaveJob(Transaction& transaction, int64_t competition_id, const JobRecord& job);
absl::Status RemoveJob(Transaction& transaction, int64_t competition_id, int64_t job);
absl::StatusOr<std::optional<JobRecord>> FindJob(Transaction& transaction, int64_t competition_id,
                                                 int64_t job);

// The next without a result. A job that has stopped a scorer before goes after the others.
absl::StatusOr<std::optional<JobRecord>> NextJob(Transaction& transaction, int64_t competition_id);
absl::Status CountAttempt(Transaction& transaction, int64_t competition_id, int64_t job);

}  // namespace holdout
