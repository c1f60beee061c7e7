#pragma once

#include "server/mechanism/mechanism.h"

namespace holdout {

// Guess and check (Rogers et al., 2020). It confirms a guess only if the whole Chernoff interval
// around the sample's mean lies within the tolerance of it, and otherwise rounds that mean to the
// policy's step. The interval itself is never released, as it would give the mean away.
class GuessAndCheck final : public Mechanism {
 public:
  GuessAndCheck(int64_t rows, const v1::Policy& policy);

  // Whether the next answer would confirm the guess, if the sample had this mean.
  bool Confirms(double mean, double guess, double tolerance, const Memory& memory) const;

 private:
  Released Decide(const Asked& asked, Memory& memory, NoiseSource& noise) const override;

  int64_t rows_;
  int64_t steps_;
  double beta_;
  double widest_;  // That the default tolerance may be.
};

}  // namespace holdout
