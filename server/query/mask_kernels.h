// The arithmetic of conditions that are kept as one bit a row. As in kernels.h, no kernel has a
// branch on a value.

#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/query/kernels.h"

namespace holdout {

// Of a block of rows, in the layout of a column of bits.
using Mask = std::array<uint32_t, kBlockRows / kCellsInAGroup>;

inline constexpr size_t kMostTerms = 4;

// Compares factors[0] * values[0] + factors[1] * values[1] + ... with `bound`. Each step is
// rounded.
struct LinearTest {
  Op op = Op::kLess;  // Or kLessOrEqual, or kEqual.
  double bound = 0;
  size_t terms = 1;
  std::array<double, kMostTerms> factors = {1};
};

// Each of `values` is a whole block.
void TestValues(const LinearTest& test, const std::array<const double*, kMostTerms>& values,
                Ahead ahead, Mask& out);

// Whether each cell of a column of numbers is from `low` to `high`, which its own type must hold.
// It fills the groups of `rows` rows from the row `first`.
void TestCells(const NarrowColumn& column, double low, double high, size_t first, size_t rows,
               Mask& out);

// Among the first `rows`.
int64_t CountBits(const Mask& mask, size_t rows);

}  // namespace holdout
