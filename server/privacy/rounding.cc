#include "server/privacy/rounding.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace holdout {

double Coarse(double value, Towards direction) {
  constexpr double kLargest = 1e18;
  if (std::isnan(value)) return 0;
  if (direction == Towards::kLower && value < -kLargest) return -INFINITY;
  if (direction == Towards::kHigher && value > kLargest) return INFINITY;
  value = std::clamp(value, -kLargest, kLargest);
  const int exponent =
      static_cast<int>(std::max(std::floor(std::log10(std::abs(value))) - 3, -15.0));
  const double scaled = value / std::pow(10.0, exponent);
  const double digits = direction == Towards::kNearest ? std::round(scaled)
                        : direction == Towards::kLower ? std::floor(scaled)
                                                       : std::ceil(scaled);
  // By way of text, so that each decimal has just one double.
  double rounded = 0;
  return absl::SimpleAtod(absl::StrCat(static_cast<int64_t>(digits), "e", exponent), &rounded)
             ? rounded
             : 0;
}

}  // namespace holdout
