// Submissions that wait for the owner's scorer, and what it reports. The proto documents each call.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/catalog.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"
#include "server/competition/submissions/submitted_file.h"
#include "server/runs/queue.h"

namespace holdout {

// Stores it as pending. It holds one of the team's submissions, which it keeps if the scorer fails
// on it.
absl::StatusOr<v1::SubmitResponse> QueueForTheScorer(const Context& context, const Caller& caller,
                                                     const TeamSeat& seat,
                                                     const std::string& request_id,
                                                     SubmittedFile& file);

absl::StatusOr<v1::ReadFileResponse> ReadSolutionForAScorer(const Context& context,
                                                            const Caller& caller,
                                                            const v1::ReadFileRequest& request);
absl::StatusOr<v1::ReportJobResponse> ReportJob(const Context& context, const Caller& caller,
                                                const v1::ReportJobRequest& request,
                                                const Upload& upload);

// Ends a pending submission's job without a score.
absl::Status FailSubmission(Transaction& transaction, const CompetitionRecord& competition,
                            SubmissionRecord record, const std::string& error,
                            const std::string& owner_error);

// From the table `id,score` that a scorer has sent, to predictions.
absl::StatusOr<Table> ReadScorersValues(absl::string_view csv, const Ids& ids);

}  // namespace holdout
