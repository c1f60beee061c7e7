#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "holdout/v1/types.pb.h"
#include "server/store/transaction.h"
#include "server/wire/policies.h"

namespace holdout {

struct GrantRecord {
  int64_t id = 0;
  int64_t analyst_id = 0;
  int64_t dataset_id = 0;
  int64_t rows = 0;  // The dataset's.
  bool dataset_deleted = false;
  v1::Grant terms;
  Policy policy;  // That of the terms.
  double rho = 0;
};

// Makes the analyst's grant on the dataset, or replaces its policy. `rho` is the cost of all the
// answers of all its sessions.
absl::Status SaveGrant(Transaction& transaction, int64_t analyst_id, int64_t dataset_id,
                       const v1::Policy& policy, double rho);

// The sum of `rho` over a dataset's grants.
absl::StatusOr<double> ReservedRho(Transaction& transaction, int64_t dataset_id);

absl::StatusOr<std::vector<GrantRecord>> GrantsOn(Transaction& transaction, int64_t dataset_id);

// Neither finds a grant on a deleted dataset. The list is by the dataset's name.
absl::StatusOr<std::optional<GrantRecord>> FindGrant(Transaction& transaction, int64_t analyst_id,
                                                     absl::string_view dataset);
absl::StatusOr<std::vector<GrantRecord>> GrantsOf(Transaction& transaction, int64_t analyst_id);

// For queries in this folder that join onto grants: a row that starts with kGrantColumns.
inline constexpr absl::string_view kGrantColumns =
    "g.id, g.analyst_id, g.dataset_id, d.answered_rows, d.deleted, a.name, d.name, g.policy, "
    "g.sessions_opened, g.rho_reserved, "
    "(SELECT o.id FROM grants o WHERE o.dataset_id = g.dataset_id AND o.id <> g.id "
    "AND d.competition IS NULL LIMIT 1)";
inline constexpr size_t kGrantColumnCount = 11;
inline constexpr absl::string_view kGrantTables =
    "grants g JOIN analysts a ON a.id = g.analyst_id JOIN datasets d ON d.id = g.dataset_id";
absl::StatusOr<GrantRecord> ReadGrant(const SqlRow& row);

}  // namespace holdout
