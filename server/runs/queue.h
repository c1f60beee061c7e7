// The queue of work that is done outside the server by scorers and runners, and their leases on it.
// The protos document each call.

#pragma once

#include <optional>
#include <string>

#include "holdout/v1/hosting.pb.h"
#include "holdout/v1/model_run_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/competitions.h"
#include "server/store/jobs.h"

namespace holdout {

// Gives the job to a worker, until it fails to check in or the time of `work` has passed.
absl::Status TakeLease(const Context& context, Transaction& transaction, const Caller& worker,
                       int64_t dataset_id, absl::Duration work, JobRecord& job);
// None if the job has ended, has been taken again since, or is past its deadline.
absl::StatusOr<std::optional<JobRecord>> FindLeased(const Context& context,
                                                    Transaction& transaction, const Caller& worker,
                                                    const v1::Lease& lease);
// The owner has no lease, and so is no worker.
absl::Status RequireWorker(const Caller& caller);

absl::StatusOr<v1::CheckInResponse> CheckIn(const Context& context, const Caller& worker,
                                            const v1::CheckInRequest& request);

// It refuses a competition whose metric is built in.
absl::StatusOr<CompetitionRecord> RequireScored(Transaction& transaction, const Caller& caller,
                                                const std::string& name);

absl::StatusOr<v1::AddScorerResponse> AddScorer(const Context& context,
                                                const v1::AddScorerRequest& request);
absl::StatusOr<v1::TakeJobResponse> TakeJob(const Context& context, const Caller& caller,
                                            const v1::TakeJobRequest& request);
// None if it has been done, or is now for another solution than the one that a scorer used.
absl::StatusOr<std::optional<JobRecord>> FindOpenJob(Transaction& transaction,
                                                     const CompetitionRecord& record,
                                                     int64_t number, int64_t solution_version);

}  // namespace holdout
