// The pages of a benchmark's board.

#pragma once

#include <vector>

#include "holdout/v1/benchmark_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/models.h"

namespace holdout {

// The proto documents the call.
absl::StatusOr<v1::GetBoardResponse> GetBoard(const Context& context, const Caller& caller,
                                              const v1::GetBoardRequest& request);

// The same for anyone. NOT_FOUND unless the owner has published it.
absl::StatusOr<v1::GetBoardResponse> GetPublicBoard(const Context& context,
                                                    const v1::GetBoardRequest& request);

}  // namespace holdout
