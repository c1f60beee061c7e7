// Takes the ids and the scores out of a file on this machine, so that no prompt or completion is
// sent.

#pragma once

#include <string>
#include <vector>

#include "client/cli/eval_logs.h"
#include "holdout/file.h"
#include "holdout/v1/benchmark_service.pb.h"

namespace holdout::cli {

// With `scores`, replaces the file with a table of ids, epochs and numbers, and names its column in
// the request. Without, it leaves a file of predictions as it is, and refuses the log of a tool
// with a list of the scores that it has. It holds one item's text at a time.
absl::Status KeepOnlyScores(const WantedScores& wanted, File& file, v1::EvaluateRequest& request,
                            std::vector<std::string>& warnings);

// The mean over all items of such a table, as the server would read them.
absl::StatusOr<v1::Score> MeanOfScores(const File& file, const v1::EvaluateRequest& request,
                                       const v1::BenchmarkRules& rules);

}  // namespace holdout::cli
