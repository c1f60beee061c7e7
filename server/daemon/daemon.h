#pragma once

#include "absl/status/status.h"
#include "server/daemon/options.h"

namespace holdout {

// Serves until SIGINT or SIGTERM. Call it before any other thread is started.
absl::Status RunDaemon(const DaemonOptions& options);

}  // namespace holdout
