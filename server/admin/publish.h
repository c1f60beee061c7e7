// What the owner tells analysts of a dataset's columns: the values of a text, or the range of a
// number.

#pragma once

#include "holdout/v1/owner_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/table/reader.h"

namespace holdout {

using Publications = google::protobuf::RepeatedPtrField<v1::Publication>;

// Has the reader keep the texts that the next function needs.
void KeepTextsToPublish(const Publications& asked, ReadOptions& options);
// Names each common value that was asked for, and warns of the rows that lie outside what is
// published.
absl::Status FindCommonValues(const Sheet& sheet, RandomSource& random, Publications& asked,
                              Warnings& warnings);
// Adds the values that are named, and sets the ranges.
absl::Status Publish(const Publications& asked, v1::Dataset& dataset);

// The request's own `chunk` is not read.
absl::StatusOr<v1::UpdateDatasetResponse> UpdateDataset(const Context& context, const Caller& owner,
                                                        const v1::UpdateDatasetRequest& request,
                                                        Pieces bytes);

}  // namespace holdout
