#pragma once

#include "client/cli/invocation.h"

namespace holdout::cli {

Parameters PolicyFlags(const std::string& default_accountant = "strong");

// Sets only the fields whose flags were given. The server checks the values.
absl::StatusOr<v1::Policy> ReadPolicy(const Invocation& call);

}  // namespace holdout::cli
