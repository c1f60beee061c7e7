// The audit's state: the chance of error that is left for all future replies on one benchmark. It
// follows from the replies so far, and so is public. docs/audit.md explains it.

#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "server/privacy/claim.h"

namespace holdout {

struct State;

// About what one surprise adds to the debt, with the dearer scores that follow it.
inline constexpr double kDebtOfASurprise = 5;

// A verdict whose forecast is below the first takes no look. No stake is above the second.
inline constexpr double kLeastChance = 0.2;
inline constexpr double kMostStake = 0.97;

// The outcome of one look, which is all that it tells of the sealed rows.
struct Finding {
  // In the order of the proto's. The first is a reply that no sealed value could have changed.
  enum class Kind { kForegone, kConfirmed, kSurprise, kShown, kNotShown, kFinal, kPrecise };

  Kind kind = Kind::kForegone;
  int64_t doublings = 0;  // Of a surprise or a precise score, as is the next.
  int64_t shift = 0;
  double chance = 0;  // The share that was staked on kShown, or that a precise outcome had.
};

struct Purse {
  static constexpr int64_t kVersion = 1;

  // A fresh one, which holds `beta`.
  static Purse Holding(double beta);

  // An empty state is a fresh purse.
  static absl::StatusOr<Purse> Load(const State& state, double beta);
  State Saved() const;

  // With the share that this outcome had. The shares of one look's outcomes add up to 1.
  Purse After(const Finding& finding) const;

  // Of two states of one purse, whether this is the later.
  bool IsSpentBeyond(const Purse& other) const {
    return debt > other.debt || finals > other.finals;
  }

  // By how many standard deviations the open rows expect the ends of a confirmed score to pass.
  double Room() const;

  // The reply that a score gets if it is confirmed.
  Range IfConfirmed(const Evidence& evidence, bool of_a_segment = false) const;

  // The level of each interval in a final of this many scores.
  double FinalLevel(int64_t count) const;

  double debt = 0;  // Minus the logarithm of what is left.
  int64_t scores = 0;
  int64_t surprises = 0;
  int64_t streak = 1;  // The number of the next score since the last surprise.
  int64_t finals = 0;  // The final scores so far. After the first, no other look is possible.
};

}  // namespace holdout
