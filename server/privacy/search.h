// Bisection that always ends on the safe side.

#pragma once

#include <cmath>
#include <cstdint>

#include "absl/functional/function_ref.h"

namespace holdout {

// The least x in (low, high] for which `holds`, to about the last bit, where `holds` turns from
// false to true once and 0 < low. The result is a point that was seen to hold, or else `high`.
inline double LeastThatHolds(double low, double high, absl::FunctionRef<bool(double)> holds) {
  for (int i = 0; i < 64; ++i) {
    const double middle = std::sqrt(low) * std::sqrt(high);
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

// The greatest count in [0, most] that `fits`, where `fits` turns from true to false once. The
// result is a count that was seen to fit, or else 0.
inline int64_t GreatestThatFits(int64_t most, absl::FunctionRef<bool(int64_t)> fits) {
  int64_t low = 0;
  int64_t high = most + 1;
  while (high - low > 1) {
    const int64_t middle = low + (high - low) / 2;
    (fits(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace holdout
