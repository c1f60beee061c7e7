// The output of --json: the proto's own field names, with zero values included. Unlike protobuf's
// JSON, 64-bit integers are numbers and an enum's value has no prefix, as in "GAUSSIAN". A message
// or optional field that is unset is null.

#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace holdout::cli {

// One line: an object with the fields of `message`, and `warnings` if that is given. The fields of
// the message in its field `flatten` stand beside its own.
std::string ToJson(const google::protobuf::Message& message,
                   const std::vector<std::string>* warnings = nullptr,
                   const std::string& flatten = "");

// One line: {"error": {"code": ..., "message": ..., "budget": ...}}.
std::string ErrorJson(const absl::Status& status);

}  // namespace holdout::cli
