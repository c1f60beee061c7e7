// A valid submission, made from what the competition publishes.

#pragma once

#include <string>

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"

namespace holdout {

// Its first line, and what follows the id on each of the others.
std::string SampleHeader(const v1::Competition& competition);
std::string SampleCells(const v1::Competition& competition);

absl::StatusOr<v1::GetSampleSubmissionResponse> GetSampleSubmission(
    const Context& context, const Caller& caller, const v1::GetSampleSubmissionRequest& request);

}  // namespace holdout
