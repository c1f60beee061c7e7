// A competition whose teams send packages.

#pragma once

#include "server/runs/test_set.h"
#include "server/store/competitions.h"

namespace holdout {

// A TestSetFinder.
absl::StatusOr<TestSetPointer> FindCompetitionForRuns(Transaction& transaction,
                                                      const Caller& caller,
                                                      const std::string& name);

// Before the close: cancels the real runs that were sent in time and have not ended, or else
// refuses.
absl::Status SettleRuns(const Context& context, Transaction& transaction,
                        const CompetitionRecord& record, bool fail_pending);

}  // namespace holdout
