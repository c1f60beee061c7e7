#pragma once

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/base/random_source.h"
#include "server/daemon/options.h"

namespace holdout {

// holdoutd takes these from the operating system, and a test passes its own.
struct Sources {
  absl::Time (*now)();
  RandomSource& random;
  RandomSource& random_for_noise;  // Another thread draws from it, at moments of its own.
};

// Serves until SIGINT or SIGTERM. Call it before any other thread is started.
absl::Status RunDaemon(const DaemonOptions& options, const Sources& sources);

// The whole program, which returns its exit code.
int Main(int argc, char** argv, const Sources& sources);

}  // namespace holdout
