#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "holdout/v1/analyst_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"

namespace holdout {

// Runs a hosted analyst, and takes each batch of its rounds down the path. `send` gets the plan and
// then the progress, and returns false to cancel. `upload` holds the analyst's own columns.
absl::StatusOr<v1::RunResult> RunAnalyst(const Context& context, const Caller& caller,
                                         v1::RunRequest request, std::optional<Upload> upload,
                                         absl::FunctionRef<bool(const v1::RunResponse&)> send);

}  // namespace holdout
