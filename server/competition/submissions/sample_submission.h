// What a submission's file holds, by what the competition publishes: reading one, and a valid one.

#pragma once

#include <string>

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"

namespace holdout {

// Its first line, and what follows the id on each of the others.
std::string SampleHeader(const v1::Competition& competition);
std::string SampleCells(const v1::Competition& competition);

// A submission's predictions, from `bytes` and not from the upload's own. An error says how to get
// a valid file.
absl::StatusOr<Table> ReadSubmission(const v1::Competition& competition, const Ids& ids,
                                     const Upload& upload, Pieces bytes, Warnings& warnings);

absl::StatusOr<v1::GetSampleSubmissionResponse> GetSampleSubmission(
    const Context& context, const Caller& caller, const v1::GetSampleSubmissionRequest& request);

}  // namespace holdout
