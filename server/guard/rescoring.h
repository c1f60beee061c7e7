// Scoring a team's submissions again, against a mended solution. It is the path of path.h in two
// halves. What the first measures is stored encrypted and reaches no team, and the second charges
// it in the transaction that publishes it.

#pragma once

#include <map>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/guard/path.h"
#include "server/store/competitions.h"

namespace holdout {

struct NumberedPredictions {
  int64_t number;
  Table predictions;
};

// The exact scores of the team's submissions that have been measured, by number. They are the
// owner's alone.
absl::StatusOr<std::map<int64_t, ExactScores>> RemeasuredForTheOwner(Transaction& transaction,
                                                                     const Caller& caller,
                                                                     int64_t team_id);

struct Remeasurement {
  const CompetitionRecord& competition;  // With the counts of rows of `mended`.
  const SecretTable& mended;
  int64_t team_id;
  const std::vector<NumberedPredictions>& submissions;
};

// Measures more of them, in this order, and passes over any that has been. The mechanism starts
// afresh with a team's first.
absl::Status Remeasure(const Context& context, const Caller& caller, const Remeasurement& request);

// Charges the team for all of those, gives its mechanism the new state, and passes each to `record`
// with the ledger's entry. The team's grant must have room.
absl::Status ReleaseRemeasured(
    const Context& context, Transaction& transaction, int64_t team_id,
    absl::FunctionRef<void(int64_t number, Measured measured, v1::LedgerEntry& entry)> record);

}  // namespace holdout
