// An interval for the mean of independent values in [0, 1], whose width follows their variance. It
// is Lemma 1 of docs/audit.md.

#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "absl/numeric/int128.h"
#include "server/base/range.h"

namespace holdout {

// The count, the sum and the sum of squares of some values in [0, 1].
struct Totals {
  Totals Mirrored() const { return {n, n - s1, n - 2 * s1 + s2}; }
  double Variance() const { return s2 / n - (s1 / n) * (s1 / n); }

  // What `rows` further values should add up to. Half a value at each end keeps the variance above
  // 0.
  Totals Forecast(double rows) const {
    return {rows, (s1 + 0.5) * rows / (n + 1), (s2 + 0.5) * rows / (n + 1)};
  }

  double n = 0;
  double s1 = 0;
  double s2 = 0;
};

// The same in integers, with each value rounded to the grid, so that mirroring it loses nothing.
class GridTotals {
 public:
  // Of `values` and so many further `zeros`, scaled from `range` to [0, 1]. One outside it counts
  // as the nearer end, and NaN as the low one. It has no branch on a value.
  GridTotals(std::span<const double> values, Range range, int64_t zeros = 0);
  GridTotals() = default;

  Totals Plain() const;
  Totals Mirrored() const;

 private:
  int64_t n_ = 0;
  int64_t s1_ = 0;
  absl::uint128 s2_ = 0;
};

// Each end misses the mean of the values' expectations with probability at most exp(-level). The
// `forecast` chooses the bet, and so must not depend on the values.
Range MeanInterval(const GridTotals& values, const Totals& forecast, double level);

// The interval that values would get if they added up to their forecast.
Range ForecastInterval(const Totals& forecast, double level);

// The lower ends alone, for values that are not on the grid.
double MeanFloor(const Totals& values, const Totals& forecast, double level);
double ForecastFloor(const Totals& forecast, double level);

// For each of the bets, the logarithm of the wealth that it makes of values whose mean is doubted
// to be above 0. Lemma 1 bounds that from their totals, which loses much where a few values are far
// below the rest. No value is below `low`, which is below 0. It has no branch on a value.
inline constexpr int kBets = 121;
using Wealths = std::array<double, kBets>;
Wealths WealthsOf(std::span<const double> values, double low);

// What one value is multiplied by in that bet.
double LeverageOf(int bet, double low);

// Whether the favourite bet, or some other, has won enough to show that the mean is above 0.
bool WinsEnough(const Wealths& wealths, int favourite, double level);
// What the favourite must win.
double LevelOfTheFavourite(double level);

}  // namespace holdout
