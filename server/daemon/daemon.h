#pragma once

#include <string>

#include "absl/status/status.h"

namespace holdout {

struct DaemonOptions {
  std::string state = "holdout-state";
  std::string listen = "127.0.0.1:50051";
  std::string http;  // Empty for no page.
  bool replace_owner_token = false;
};

// Serves until SIGINT or SIGTERM. Call it before any other thread is started.
absl::Status RunDaemon(const DaemonOptions& options);

}  // namespace holdout
