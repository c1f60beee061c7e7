#pragma once

#include <optional>

#include "holdout/v1/analyst_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"

namespace holdout {

// Takes a query down the path. `upload` holds the analyst's own columns.
absl::StatusOr<v1::QueryResponse> AnswerQuery(const Context& context, const Caller& caller,
                                              const v1::QueryRequest& request,
                                              std::optional<Upload> upload = std::nullopt);

// The same from within Store::Together. It is ABORTED, with nothing done, if it would take long.
absl::StatusOr<v1::QueryResponse> AnswerInAGroup(const Context& context, const Caller& caller,
                                                 const v1::QueryRequest& request);

}  // namespace holdout
