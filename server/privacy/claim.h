// Claims about a score, and their test on the sealed rows. It is Lemma 2 of docs/audit.md.

#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "server/base/range.h"

namespace holdout {

// One thing that the sealed rows can show. Each function takes a level.
struct Condition {
  // By how many standard deviations the open rows expect it to pass. It reads nothing secret.
  std::function<double(double)> room;
  // If it is false, it passes with probability at most exp(-level).
  std::function<bool(double)> passes;
  bool echoes = false;  // It is nearly the same test as the condition before it.
  bool of_a_window = false;
};

// Conditions that together imply what was asked. Two claims are joined by appending one to the
// other.
using Claim = std::vector<Condition>;

// A condition that needs no rows.
Condition Settled(bool holds);

// Of the conditions that are of no window.
double LeastRoom(const Claim& claim, double level);
// The open rows' forecast of the chance that it passes.
double ChanceOf(const Claim& claim, double level);
// An empty claim does not. The time that it takes does not tell which condition failed.
bool Passes(const Claim& claim, double level);

// How many standard deviations a window reaches to each side, beyond what it needs to pass.
inline constexpr double kUsualCaution = 3;

// What the two sides of a split say of one score. Once it has the sealed side it holds secrets, on
// which only SealedScore, SealedBounds and a condition's `passes` depend. Immutable.
class Evidence {
 public:
  virtual ~Evidence() = default;

  virtual double OpenScore() const = 0;
  virtual double SealedScore() const = 0;
  // They are finite.
  virtual Range Limits() const = 0;
  // The forecast standard deviation of the gap between the sealed score and the open one.
  virtual double Spread() const = 0;
  // The sealed units for each open one.
  virtual double SealedPerOpen() const = 0;
  // For planning: as if both sides had this many times the units.
  virtual std::shared_ptr<const Evidence> Scaled(double factor) const = 0;

  // That `sign` times the score is at least `bar`. It may be tested at any level, but does best
  // near this one.
  Claim AtLeast(double sign, double bar, double level, double caution = kUsualCaution) const;
  // Whether the claims for both ends pass.
  bool Holds(Range interval, double level) const;

  // The ends whose claims the open rows expect to pass with this much room.
  virtual Range ForecastBounds(double level, double room = 0) const;
  // Each end misses with probability at most exp(-level).
  virtual Range SealedBounds(double level) const;

 private:
  // Tests an end of an interval. With `hurry` it may stop early, which its time then tells.
  bool Shows(double sign, double bar, double level, bool hurry) const;

  // For a bar within the limits.
  virtual Claim Exceeds(double sign, double bar, double level, double caution) const = 0;
};

}  // namespace holdout
