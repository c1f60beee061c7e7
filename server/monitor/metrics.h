// The process's Prometheus metrics, which docs/operations.md lists. No label is a user's text.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace holdout {

// One request, from its arrival to its end.
class RequestTimer {
 public:
  explicit RequestTimer(std::string method);

  // Counts and logs it. Call this once. Only a fault of the server's has its message logged.
  void End(const absl::Status& status) const;

 private:
  std::string method_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void CountAnswers(int64_t charged);

// In the text format.
std::string MetricsText(bool ready);

}  // namespace holdout
