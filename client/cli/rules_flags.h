#pragma once

#include "client/cli/invocation.h"
#include "holdout/v1/competition.pb.h"

namespace holdout::cli {

Parameters RulesFlags();

// Sets only the fields whose flags were given. The server checks the values.
absl::StatusOr<v1::Rules> ReadRules(const Invocation& call);

}  // namespace holdout::cli
