// The owner's operations on datasets. The proto documents each call.

#pragma once

#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"
#include "server/table/pieces.h"

namespace holdout {

absl::StatusOr<v1::MakePlanResponse> MakePlan(const v1::MakePlanRequest& request);

absl::StatusOr<v1::AddDatasetResponse> AddDataset(const Context& context,
                                                  const v1::NewDataset& request,
                                                  const v1::FileOptions& file, Pieces bytes);

// Erases the rows of the dataset or competition `name`, whose id `find` gives.
absl::Status EraseRows(const Context& context, v1::Event event, const std::string& name,
                       absl::FunctionRef<absl::StatusOr<int64_t>(Transaction&)> find);

absl::StatusOr<v1::DeleteDatasetResponse> DeleteDataset(const Context& context,
                                                        const v1::DeleteDatasetRequest& request);

}  // namespace holdout
