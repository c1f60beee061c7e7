// What every mechanism is. Each has one file in mechanisms/, and one line in registry.cc.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/mechanism/noise.h"
#include "server/mechanism/policy.h"
#include "server/mechanism/purse.h"

namespace holdout {

// What only some mechanisms have a use for: three settings of a policy, and two of an expression.
enum class Option { kCorrections, kThreshold, kStep, kGuess, kTolerance };

// What a mechanism is shown of the rows.
enum class Reads {
  kMean,   // The sum of an expression in any range.
  kLoss,   // The same, but the range is 0:1 and lower is better.
  kScore,  // A metric's exact score. Only a competition can use it.
  kClaim,  // The sums of a score on open and on sealed rows. Only a benchmark can use it.
};

// Whose later answers depend on an answer. They must then be given one at a time.
enum class Remembers { kNothing, kSession, kDataset };

// The price of a mechanism that adds noise. It costs `steps` private steps for each answer, or for
// each round that a correction ends.
struct Price {
  enum class Per { kAnswer, kCorrection };

  Noise noise;
  Per per;
  int64_t steps;
  double widest_noise;  // The largest scale that it draws, in sigmas.
  // An answer is the mean plus one draw, and nothing else. Only then may it be averaged with
  // others, or share its price with the other cells of a table.
  bool is_plain = false;
};

// Under kMean and kLoss. The guess and the tolerance are shares of the range.
struct MeanLook {
  int64_t rows = 0;
  int64_t sum = 0;  // Of an integer in 0..kGrid for each row.
  double guess = 0;
  std::optional<double> tolerance = {};
};

// Under kScore: the score, negated if higher is better. If it follows from one mean, also that
// mean's value on each row, negated likewise, and whether those are in the target's own units.
struct ScoreLook {
  int64_t rows = 0;
  double loss = 0;
  std::span<const double> row_losses = {};
  bool in_own_units = false;
};

// Under kClaim: a score to certify.
struct IntervalLook {
  enum class Kind { kUsual, kOfASegment, kPrecise, kFinal };

  const Evidence* evidence = nullptr;
  Kind kind = Kind::kUsual;
  int64_t finals = 0;  // How many scores the final has.
  // A final's sealed bounds take long to find, and so may have been found before, at this level.
  double found_at = 0;
  Range found = {};
};

// Under kClaim too: one bit on whether all of a claim holds.
struct VerdictLook {
  const Claim* claim = nullptr;
  double most_stake = 1;
};

// One look at the rows, of the kind that the mechanism's Input() names. All of it is secret but the
// rows and what the request said.
using Look = std::variant<MeanLook, ScoreLook, IntervalLook, VerdictLook>;

// In the order of the proto's.
enum class Outcome { kMeasured = 1, kConfirmed, kCorrected, kNoImprovement };

// In the units of the look.
struct Released {
  double value = 0;
  double noise = 0;  // A standard deviation.
  Outcome outcome = Outcome::kMeasured;
  std::optional<double> half_width = {};  // Unset means the policy's.
  std::optional<Range> interval = {};     // Under kClaim, in place of the last two.
  Finding finding = {};
};

// A mechanism's own message, as state.h encodes it. It is empty at first, and may be secret.
struct State {
  bool operator==(const State&) const = default;

  int64_t version = 0;
  std::string bytes = {};
};

// What is carried from answer to answer. It commits with the charge.
struct Memory {
  Usage used = {};
  State state = {};
};

// No method has a default, so that a new mechanism cannot inherit a guarantee that it lacks. The
// objects have no fields, live for ever, and may be called from any thread.
class Mechanism {
 public:
  virtual ~Mechanism() = default;

  // As it is typed. The proto's value has the same name.
  virtual absl::string_view Name() const = 0;

  virtual bool Takes(Option option) const = 0;
  virtual Reads Input() const = 0;
  virtual Remembers Memorizes() const = 0;

  // Whether its intervals are proved for this kind of analyst. kNone is one that remembers all.
  virtual bool Serves(ModelKind analyst) const = 0;

  // Refuses a wrong value of an option that it takes. check.cc does the settings that all share.
  virtual absl::Status Check(const Policy& requested) const = 0;

  // Sets its options and the half-width, in a policy that has its counts and any sigma.
  virtual void Solve(const DatasetFacts& dataset, Policy& policy) const = 0;

  // None for a *counted* mechanism, which adds no noise, has no epsilon, and composes with nothing.
  virtual std::optional<Price> Cost() const = 0;

  // The widest half-width of any answer, for a policy that has its counts and any sigma. One of 1
  // or more promises nothing.
  virtual double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const = 0;

  // Only through Release or ReleaseCells. It may change the memory's state, and leaves its counts
  // alone. It fails only for a state that it cannot read, and so before it has used the look.
  virtual absl::StatusOr<Released> Decide(const Policy& policy, const Look& look, Memory& memory,
                                          NoiseSource& noise) const = 0;
};

// For a mechanism's own file, to give the registry its one object.
template <typename Kind>
const Mechanism* TheOnly() {
  static const Kind mechanism{};
  return &mechanism;
}

// Runs a complete policy's mechanism, and counts the answer in `memory`. What that count rose by
// must be charged, and the memory stored, before the result leaves the server.
absl::StatusOr<Released> Release(const Policy& policy, const Look& look, Memory& memory,
                                 NoiseSource& noise);

// Every mechanism, with the default first.
const std::vector<const Mechanism*>& AllMechanisms();

// Null if there is none of that name.
const Mechanism* FindMechanism(absl::string_view name);

// The policy's or, if that is unset, the first that serves its analyst.
const Mechanism& MechanismOf(const Policy& policy);

// Whether the policy is for one hosted run, from which its step and its half-width will follow.
inline bool AwaitsARun(const Policy& policy) {
  return !MechanismOf(policy).Serves(policy.model_kind()) && !policy.HasModel();
}

}  // namespace holdout
