#pragma once

#include <cmath>
#include <cstdint>

#include "server/privacy/grid.h"

namespace holdout {

// Between means on the scale of 0 to 1 and the integer sums of a scan, to which noise is added.
class Sums {
 public:
  explicit Sums(int64_t rows) : full_(static_cast<double>(rows * kGrid)) {}

  double Mean(int64_t sum) const { return static_cast<double>(sum) / full_; }

  int64_t Nearest(double mean) const { return std::llround(mean * full_); }

  // Rounded up: the floor plus one is above the true product even where that was rounded down.
  int64_t NoiseScale(double sigma) const {
    return static_cast<int64_t>(std::floor(sigma * full_)) + 1;
  }

 private:
  double full_;  // The sum when every row is at the top of the range.
};

}  // namespace holdout
