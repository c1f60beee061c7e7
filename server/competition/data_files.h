// The files that a competition hands out, and those that it has been sent.

#pragma once

#include "holdout/v1/competition_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/table/pieces.h"

namespace holdout {

// The request's own `chunk` is not read.
absl::StatusOr<v1::AddDataFileResponse> AddDataFile(const Context& context, const Caller& caller,
                                                    const v1::AddDataFileRequest& request,
                                                    const Pieces& bytes);

absl::StatusOr<v1::ReadFileResponse> ReadFile(const Context& context, const Caller& caller,
                                              const v1::ReadFileRequest& request);

}  // namespace holdout
