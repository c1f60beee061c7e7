// From a comparison's margins to one verdict. All that it decides, it decides from the open rows.

#pragma once

#include <optional>
#include <vector>

#include "holdout/v1/benchmark_service.pb.h"
#include "server/guard/audit.h"

namespace holdout {

inline bool AsksForAVerdict(const v1::CompareRequest& request) {
  return request.has_better_by() || !request.no_worse().empty();
}

// Puts the metrics of `no_worse` in their own spellings, and refuses a wrong margin.
absl::Status CheckMargins(v1::CompareRequest& request);

struct PlannedVerdict {
  enum class Outcome {
    kAskTheSealedRows,
    kKnown,     // An earlier win shows all of it.
    kByTheCap,  // The weakest demand holds only in the capped loss.
    kHarmed,    // The weakest is in a segment that is left out, but is clearly missed there.
    kTooSmall,
    kUnlikely,  // The open rows give it too little chance.
  };

  Outcome outcome = Outcome::kAskTheSealedRows;
  AuditItem item = {};  // It has no demands if the open rows have decided.
  std::optional<v1::Demand> weakest = {};
  std::optional<v1::Score> weakest_score = {};
  std::optional<int64_t> rows_needed = {};
  std::vector<std::string> too_small = {};
  std::vector<std::string> left_out = {};
};

// `items` are the comparison's differences. `known_gain` is what has been shown in the first of
// them.
absl::StatusOr<PlannedVerdict> PlanVerdict(const v1::CompareRequest& request,
                                           const v1::Benchmark& benchmark,
                                           const std::vector<AuditItem>& items, double debt,
                                           std::optional<double> known_gain);

}  // namespace holdout
