// Finding the submissions that one team may have had from another.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"

namespace holdout {

// A sample of the predictions. Stores hold these, so the way that it is taken never changes.
std::string Sketch(const v1::Competition& competition, const Table& predictions);

absl::StatusOr<v1::ListSimilarResponse> ListSimilar(const Context& context, const Caller& owner,
                                                    const v1::ListSimilarRequest& request);

}  // namespace holdout
