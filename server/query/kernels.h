// The arithmetic of a scan, a block of rows at a time. Every kernel runs the same instructions
// whatever the values, with selects in place of branches, which is why none calls the C library.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "server/query/program.h"

namespace holdout {

inline constexpr size_t kBlockRows = 512;

// Computes `out` from the operands, of which only the first OperandCount(op) are read. All hold
// kBlockRows values, and `out` may be one of the operands. Not for kConstant and kColumn.
void ApplyToBlock(Op op, const std::array<const double*, 3>& operands, double* out);

// Rounds (value - low) * scale to the nearest integer in 0..kGrid, with NaN as 0, and adds up the
// first `rows` of a whole block of values.
int64_t SumOnGrid(const double* values, size_t rows, double low, double scale);

}  // namespace holdout
