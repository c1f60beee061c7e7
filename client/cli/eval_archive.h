#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "holdout/file.h"

namespace holdout::cli {

// An .eval log of Inspect is a zip with a JSON file for each sample, and one for its header. This
// reads one at a time, and returns false, having visited none, if the file is no such log.
absl::StatusOr<bool> ReadEvalArchive(
    const File& file,
    absl::FunctionRef<absl::Status(const std::string& list, std::string json)> visit);

}  // namespace holdout::cli
