#pragma once

#include <optional>

#include "holdout/v1/analyst_service.pb.h"
#include "server/access/context.h"
#include "server/access/requests.h"
#include "server/access/tokens.h"

namespace holdout {

// The one path from rows to answers:
//
//   validate -> admit -> scan -> release -> commit
//
// Everything that can fail for a reason the analyst is told of uses public facts alone. The commit
// checks the token, the dataset and the budget again, and stores the charge and the answers in one
// transaction. Nothing is returned unless that is on disk. `upload` holds the analyst's own
// columns.
absl::StatusOr<v1::QueryResponse> AnswerQuery(const Context& context, const Caller& caller,
                                              const v1::QueryRequest& request,
                                              std::optional<Upload> upload = std::nullopt);

}  // namespace holdout
