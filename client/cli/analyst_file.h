// The file of `holdout run`: a HostedAnalyst as JSON, with the shorthands of
// docs/natural-analysts.md.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "holdout/v1/run.pb.h"

namespace holdout::cli {

// An error names the file and the place in it.
absl::StatusOr<v1::HostedAnalyst> ReadAnalystFile(const std::string& path);

}  // namespace holdout::cli
