#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/store/store.h"

namespace holdout {

struct Findings {
  int64_t entries = 0;
  int64_t sessions = 0;
  int64_t answers = 0;
  int64_t datasets = 0;
  std::vector<std::string> problems;
};

// Recomputes every balance from the ledger, compares it with the stored one and with its limit, and
// opens every secret. It reads the store as of one moment.
absl::StatusOr<Findings> Verify(Store& store);

}  // namespace holdout
