// Quantiles, each by a search over the expression's range. docs/guarantees.md has the method.

#pragma once

#include <optional>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "holdout/v1/ledger.pb.h"
#include "server/guard/work.h"
#include "server/question/validate.h"

namespace holdout {

// How one query's quantiles follow from its answers. It points into the request. Immutable.
class Quantiles {
 public:
  // Puts the means that each step of the searches takes in `query`.
  static absl::StatusOr<Quantiles> Plan(const v1::QueryRequest& request,
                                        std::optional<Upload> upload, const SecretTable& dataset,
                                        const Policy& policy, ValidQuery& query);

  // It points into `query`.
  Rounds WorkOn(const ValidQuery& query) const;

  // Names the entry's answers, which are those steps, and adds its `estimates`.
  void AddTo(v1::LedgerEntry& entry) const;

 private:
  struct Search {
    const v1::Expression* asked;
    double quantile;
    Range range;
    bool clamped;
  };

  int64_t spend_ = 1;
  std::vector<Search> searches_;
};

}  // namespace holdout
