#pragma once

#include <cstdint>

#include "server/base/random_source.h"

namespace holdout {

// Turns the exact sum of a scan into a number that may be released.
class Mechanism {
 public:
  virtual ~Mechanism() = default;

  // `sum` adds one integer in 0..kGrid for each row. The result estimates their mean on the scale
  // of 0 to 1. Every call must be charged as one answer before its result leaves the server.
  virtual double Release(int64_t sum, RandomSource& random) const = 0;
};

}  // namespace holdout
