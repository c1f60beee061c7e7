#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/upload.h"

namespace holdout {

// The rules with their defaults, or what can be refused before a long upload is wasted.
absl::StatusOr<v1::Rules> CheckNewCompetition(const Context& context,
                                              const v1::CreateCompetitionRequest& request);

// The request's own `file` and `chunk` are not read: `upload` is the solution.
absl::StatusOr<v1::CreateCompetitionResponse> CreateCompetition(
    const Context& context, const v1::CreateCompetitionRequest& request, Upload upload);

}  // namespace holdout
