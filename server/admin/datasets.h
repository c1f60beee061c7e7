// The owner's operations on datasets. The proto documents each call.

#pragma once

#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"
#include "server/access/requests.h"
#include "server/table/pieces.h"

namespace holdout {

// What AddDataset would refuse without seeing the file, so that a long upload is not wasted.
absl::Status CheckNewDataset(const Context& context, const v1::NewDataset& request);

absl::StatusOr<v1::AddDatasetResponse> AddDataset(const Context& context,
                                                  const v1::NewDataset& request,
                                                  const v1::FileOptions& file, Pieces bytes);

// Erases the rows of the dataset or competition `name`, whose id `find` gives.
absl::Status EraseRows(const Context& context, const std::string& name,
                       absl::FunctionRef<absl::StatusOr<int64_t>(Transaction&)> find);

absl::StatusOr<v1::DeleteDatasetResponse> DeleteDataset(const Context& context,
                                                        const v1::DeleteDatasetRequest& request);

}  // namespace holdout
