#pragma once

#include "client/cli/invocation.h"

namespace holdout::cli {

// Those of a Gaussian policy, and those of any.
Parameters NoiseFlags(const std::string& default_accountant);
Parameters PolicyFlags();

// For what is fixed when a dataset or a competition is added.
Parameters PoolFlags();

// Sets only the fields whose flags were given. The server checks the values.
absl::StatusOr<v1::Policy> ReadPolicy(const Invocation& call);

}  // namespace holdout::cli
