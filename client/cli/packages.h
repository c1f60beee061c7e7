// Sending a model in place of its predictions, for `evaluate` and `submit`.

#pragma once

#include <string>

#include "client/cli/invocation.h"
#include "holdout/model_runs.h"

namespace holdout::cli {

// A folder, an .onnx file or a script is one. So is an archive, if `has_features`, unless it is
// named as a packed table is.
absl::StatusOr<bool> IsPackage(const std::string& path,
                               absl::FunctionRef<absl::StatusOr<bool>()> has_features);

// Sends FILE, and then does as the next. It refuses the flags that are `for_files`.
absl::Status SendPackage(const Invocation& call, const std::string& test_set,
                         const Parameters& for_files);
// Waits for the run, for `seconds` unless --wait is given, and prints how it stands. It is
// INVALID_ARGUMENT if the run has failed.
absl::Status ShowModelRun(const Invocation& call, const std::string& test_set, int64_t number,
                          double seconds);

// In the files of those two commands.
absl::Status PrintEvaluation(const Invocation& call, const v1::EvaluateResponse& reply);
absl::Status PrintSubmission(const Invocation& call, const v1::SubmitResponse& reply);

}  // namespace holdout::cli
