#pragma once

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "server/daemon/options.h"

namespace holdout {

// Serves until SIGINT or SIGTERM. Call it before any other thread is started.
absl::Status RunDaemon(const DaemonOptions& options, absl::Time (*now)());

// The whole program, which returns its exit code. A test passes a clock of its own.
int Main(int argc, char** argv, absl::Time (*now)());

}  // namespace holdout
