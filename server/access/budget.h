// What policies come to: a session's budget and a dataset's total. The policies here are complete.

#pragma once

#include <cstdint>

#include "holdout/v1/types.pb.h"
#include "server/privacy/accountant.h"
#include "server/store/datasets.h"
#include "server/store/sessions.h"

namespace holdout {

PrivacyBudget ToPrivacyBudget(const v1::Policy& policy, int64_t rows);

v1::Budget BudgetOf(const SessionRecord& session);

// The cost of every answer of every session that the policy allows one analyst.
double GrantRho(const v1::Policy& policy, int64_t rows);

// The dataset's cap, and what its grants reserve.
absl::StatusOr<v1::DatasetTotal> TotalOf(Transaction& transaction, const DatasetRecord& dataset);

}  // namespace holdout
