// Figures from a finite set, so that what they can carry out of a model run can be counted.

#pragma once

namespace holdout {

enum class Towards { kNearest, kLower, kHigher };

// To four significant digits, and to a multiple of 1e-15. Beyond 1e18 in size it is that bound, or
// infinite where rounding outwards demands it. NaN gives 0.
double Coarse(double value, Towards direction = Towards::kNearest);

// That leaves about 542,000 results. These bits tell them apart, and an absent figure too.
inline constexpr int kBitsOfAFigure = 20;

}  // namespace holdout
