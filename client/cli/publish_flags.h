// What an owner tells analysts of a dataset's columns.

#pragma once

#include <string>

#include "client/cli/invocation.h"
#include "holdout/v1/owner_service.pb.h"

namespace holdout::cli {

Parameters PublishFlags();
absl::Status ReadPublications(const Invocation& call,
                              google::protobuf::RepeatedPtrField<v1::Publication>& all);

// A line for each column that has something published.
std::string DescribePublished(const v1::Dataset& dataset);

}  // namespace holdout::cli
