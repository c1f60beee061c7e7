// The loop of `holdout runner work`: it takes a job, runs it in a sandbox, and reports the result.

#pragma once

#include <atomic>

#include "client/runner/engine.h"
#include "holdout/client.h"

namespace holdout::cli {

struct WorkerOptions {
  std::string engine;  // Its name.
  bool once = false;   // Stop when nothing waits.
  // With a scorer's token: the file that defines `score`, and the limits on it.
  Path scorer = {};
  v1::RunLimits limits = {};
};

// It does one job at a time, outlasts a server that is down, and returns when `stop` is set.
absl::Status Work(const Client& client, const Engine& engine, const WorkerOptions& options,
                  const std::atomic<bool>& stop);

}  // namespace holdout::cli
