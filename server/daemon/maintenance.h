// The commands of holdoutd other than serving. Each prints what it did.

#pragma once

#include <string>

#include "absl/status/status.h"
#include "server/daemon/options.h"

namespace holdout {

// These two can run beside the server. The first is DATA_LOSS if it finds a problem.
absl::Status RunVerify(const DaemonOptions& options);
absl::Status RunBackup(const DaemonOptions& options, const std::string& path);

// Into a store that is absent or unused.
absl::Status RunRestore(const DaemonOptions& options, const std::string& path);

}  // namespace holdout
