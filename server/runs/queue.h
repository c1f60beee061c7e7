// The queue of work that is done outside the server, and who may take it. The proto documents each
// call.

#pragma once

#include <optional>
#include <string>

#include "holdout/v1/hosting.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/competitions.h"
#include "server/store/jobs.h"

namespace holdout {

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
