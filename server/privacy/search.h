// Searches in one variable. The bisections always end on the safe side.

#pragma once

#include <algorithm>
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

// About where in [low, high] `f` is least, for 0 < low. A scan on a log scale finds the valley,
// which may lie beside a plateau, and golden-section search its floor.
inline double ArgMin(double low, double high, absl::FunctionRef<double(double)> f) {
  constexpr int kPoints = 100;
  const auto at = [&](double place) { return low * std::pow(high / low, place / kPoints); };
  int best = 0;
  double least = f(low);
  for (int i = 1; i <= kPoints; ++i) {
    if (const double value = f(at(i)); value < least) {
      best = i;
      least = value;
    }
  }
  double from = std::max(best - 1, 0);
  double to = std::min(best + 1, kPoints);
  for (int i = 0; i < 40; ++i) {
    const double left = std::lerp(from, to, 0.382);
    const double right = std::lerp(from, to, 0.618);
    f(at(left)) < f(at(right)) ? to = right : from = left;
  }
  return f(at(to)) < least ? at(to) : at(best);
}

}  // namespace holdout
