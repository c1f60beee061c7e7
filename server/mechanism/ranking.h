// Asking for many wins in few verdicts. All that it decides follows from the open rows and the
// verdicts so far.

#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/mechanism/mechanism.h"
#include "server/mechanism/wins.h"

namespace holdout {

// Below this, no verdict could be paid for whichever way it went.
inline constexpr double kLeastDebtOfARanking = 0.7;

// One model that the open rows put ahead of another.
struct Pairing {
  size_t winner;
  size_t loser;
  // The sealed rows have not vouched for the winner's own score, so it may be overfitted.
  bool unvouched = false;
  // The chance that it is to blame for a batch that was lost. It is 1 if it was lost alone.
  double doubt = 0;
  Claim claim = {};

  // What the ranking made of it.
  bool is_news = false;  // It was shown, and follows from no other win.
  bool was_lost = false;
};

// Takes a verdict on so many pairings together, and returns the purse after it.
struct Judged {
  bool shown;
  double debt;
};
using Judge = absl::FunctionRef<absl::StatusOr<Judged>(const VerdictLook& look, size_t pairings)>;

// Asks for the pairings that `wins` lacks, surest first, and adds those that are shown. It stops
// before the purse's `debt` could rise by more than `most_debt`, or once none is likely to be
// shown.
absl::Status AskForWins(std::vector<Pairing>& pairings, double debt, double most_debt, Judge judge,
                        Wins& wins);

}  // namespace holdout
