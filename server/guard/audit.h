// The path to a benchmark's sealed rows. It has the steps of path.h, except that the release is
// inside the commit, because all of a benchmark's analysts share one purse.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/access/benchmark_access.h"
#include "server/access/context.h"
#include "server/guard/open_rows.h"
#include "server/metric/figure_claim.h"
#include "server/store/models.h"

namespace holdout {

// One gain that a verdict is to show: `sign` times the figure is at least `bar`.
struct AuditDemand {
  FigureClaim claim;
  double sign;
  double bar;
};

// One figure of a request, or one verdict.
struct AuditItem {
  bool AsksTheSealedRows() const { return claim || !demands.empty(); }

  // What the open rows gave, and what it is to be kept under. The two keys must follow from the
  // request alone: if they have had a look, that one's reply is given again.
  ScoreRecord record;
  std::string model;  // These two are for the ledger.
  std::string baseline = {};
  std::array<std::string, 2> subjects = {};  // Of a difference, for the win that it may show.
  const BenchmarkRows* rows = nullptr;

  // Unset for a figure that is not to be certified.
  std::optional<FigureClaim> claim = {};
  bool precise = false;
  Range known = kAnyNumber;  // What earlier replies have certified of the figure.

  // In place of a `claim`, these ask for one verdict on them all. If it is shown, the score comes
  // back as CERTIFIED. `better_by` is the gain that they claim in the record's own metric, if any.
  std::vector<AuditDemand> demands = {};
  std::optional<double> better_by = {};
};

struct AuditRequest {
  const BenchmarkRecord& benchmark;
  std::vector<AuditItem> items;
  bool final = false;  // Only for the owner.

  // Waits for whatever the commit needs, once the sealed rows have been summed.
  std::function<absl::Status()> before_commit = {};

  // In the commit, before any look: stores a model, and returns whether it was new. With it, the
  // figures that take no look are kept too.
  std::function<absl::StatusOr<bool>(Transaction&)> store_model = {};
};

struct AuditReceipt {
  std::vector<ScoreRecord> records;  // One for each item.
  int64_t looks = 0;
  int64_t unanswered = 0;  // Items that got no look, because the caller reached its limit.
  v1::BenchmarkGrant grant = {};
};

// Sums the sealed rows, and then in one transaction reads the purse, takes the looks in order, and
// stores their replies, the ledger's entry and the new purse. Once it has taken a look it fails
// only if the store does. It may be called from any thread.
absl::StatusOr<AuditReceipt> Audit(const Context& context, const Caller& caller,
                                   const AuditRequest& request);

}  // namespace holdout
