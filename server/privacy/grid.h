#pragma once

#include <cstdint>

namespace holdout {

// A row's value is rounded to an integer in 0..kGrid before it is summed. Replacing one row then
// moves the sum by at most kGrid, exactly, which floating-point addition could not promise.
inline constexpr int64_t kGrid = int64_t{1} << 24;

// Every half-width adds this, for that rounding and for rounding the noise's scale up.
inline constexpr double kGridStep = 1.0 / kGrid;

}  // namespace holdout
