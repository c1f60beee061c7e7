#include "server/privacy/claim.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace holdout {

Condition Settled(bool holds) {
  return {[holds](double /*level*/) { return holds ? kUnbounded : -kUnbounded; },
          [holds](double /*level*/) { return holds; }};
}

double LeastRoom(const Claim& claim, double level) {
  double least = kUnbounded;
  for (const Condition& condition : claim) {
    if (!condition.of_a_window) least = std::min(least, condition.room(level));
  }
  return least;
}

double ChanceOf(const Claim& claim, double level) {
  double others = 1;
  double last = claim.empty() ? 0 : 1;
  for (const Condition& condition : claim) {
    const double chance = std::erfc(-condition.room(level) / std::numbers::sqrt2) / 2;
    if (!condition.echoes) others *= last;
    last = condition.echoes ? std::min(last, chance) : chance;
  }
  return others * last;
}

bool Passes(const Claim& claim, double level) {
  size_t passed = 0;
  for (const Condition& condition : claim) passed += condition.passes(level) ? 1 : 0;
  return passed > 0 && passed == claim.size();
}

Claim Evidence::AtLeast(double sign, double bar, double level, double caution) const {
  const Range limits = Exactly(sign) * Limits();
  if (bar <= limits.low || bar >= limits.high) return {Settled(bar <= limits.low)};
  return Exceeds(sign, bar, level, caution);
}

// An interval cannot just be "not shown" where the sealed rows lie outside a window. So a twentieth
// of the probability goes to the same claim with wider windows.
bool Evidence::Shows(double sign, double bar, double level, bool hurry) const {
  const Claim usual = AtLeast(sign, bar, level);
  if (usual.size() == 1) return Passes(usual, level);
  bool shown = Passes(usual, level - std::log(0.95));
  const double spare_level = level + std::log(100);
  for (const double caution : {5, 10, 20, 50, 1000}) {
    if (shown && hurry) break;
    shown = Passes(AtLeast(sign, bar, spare_level, caution), spare_level) || shown;
  }
  return shown;
}

bool Evidence::Holds(Range interval, double level) const {
  const bool low = Shows(1, interval.low, level, /*hurry=*/false);
  return Shows(-1, -interval.high, level, /*hurry=*/false) && low;
}

Range Evidence::ForecastBounds(double level, double room) const {
  const auto end = [&](double sign) {
    Range bars = {(Exactly(sign) * Limits()).low, sign * OpenScore()};
    for (int i = 0; i < 60 && bars.high - bars.low > 1e-6 * Spread(); ++i) {
      const double bar = std::midpoint(bars.low, bars.high);
      (LeastRoom(AtLeast(sign, bar, level), level) >= room ? bars.low : bars.high) = bar;
    }
    return sign * bars.low;
  };
  return {end(1), end(-1)};
}

// The bars rise from the limit until one fails, so the end is wrong only if the first false claim
// passes. They follow from the open rows, and lie closest where those expect the end.
Range Evidence::SealedBounds(double level) const {
  const Range forecast = ForecastBounds(level);
  const double spread = Spread();
  const auto end = [&](double sign, double expected) {
    double passed = (Exactly(sign) * Limits()).low;
    const double first = std::ceil(64 * std::asinh((passed - expected) / (2 * spread)));
    for (auto place = static_cast<int64_t>(first);; place += place < -96 ? 4 : 1) {
      const double bar = expected + 2 * std::sinh(static_cast<double>(place) / 64) * spread;
      if (!Shows(sign, bar, level, /*hurry=*/true)) return sign * passed;
      passed = bar;
    }
  };
  return {end(1, forecast.low), end(-1, -forecast.high)};
}

}  // namespace holdout
