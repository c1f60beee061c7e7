// Scoring every kept submission against a mended solution, and changing all scores at once.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/competitions.h"

namespace holdout {

// It works for about `patience`, and stores what it has done as it goes.
absl::StatusOr<v1::RescoreResponse> RescoreFor(absl::Duration patience, const Context& context,
                                               const Caller& caller,
                                               const v1::RescoreRequest& request);

inline absl::StatusOr<v1::RescoreResponse> Rescore(const Context& context, const Caller& caller,
                                                   const v1::RescoreRequest& request) {
  return RescoreFor(absl::Seconds(5), context, caller, request);
}

// The present solution or the mended one, whose facts the record then gets. FAILED_PRECONDITION for
// any other version.
absl::StatusOr<std::shared_ptr<const SecretTable>> SolutionOfVersion(const Context& context,
                                                                     int64_t version,
                                                                     CompetitionRecord& record);

}  // namespace holdout
