// The owner's operations on datasets. The proto documents each call.

#pragma once

#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/table/pieces.h"

namespace holdout {

absl::StatusOr<v1::AddDatasetResponse> AddDataset(const Context& context, const Caller& owner,
                                                  const v1::AddDatasetRequest& first, Pieces bytes);

absl::StatusOr<v1::DeleteDatasetResponse> DeleteDataset(const Context& context,
                                                        const v1::DeleteDatasetRequest& request);

}  // namespace holdout
