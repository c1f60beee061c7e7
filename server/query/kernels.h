// The arithmetic of a scan, a block of rows at a time. Every kernel runs the same instructions
// whatever the values, with selects in place of branches, which is why none calls the C library.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "server/query/program.h"
#include "server/table/narrow_column.h"

namespace holdout {

inline constexpr size_t kBlockRows = 512;

inline constexpr size_t kMostLanes = 32;

// A whole block of values, or kMostLanes copies of a constant.
struct Operand {
  const double* values = nullptr;
  size_t mask = ~size_t{0};  // On a row's place. It is 0 for a constant.
};

// Columns whose block at `row` will be needed soon. A kernel or a chain fetches them while it
// computes, as the processor does not foresee reads that move from column to column.
struct Ahead {
  std::span<const double* const> columns;
  size_t row = 0;
};

// Fills the block `out`, which may be one of the operands, for an op that is no link.
using Kernel = void (*)(const std::array<Operand, 3>& operands, Ahead ahead, double* out);
Kernel KernelFor(Op op);

// An operation so cheap that storing its result would cost more. A chain of them keeps the running
// value in registers.
constexpr bool IsLink(Op op) {
  if (OperandCount(op) == 1) return op <= Op::kAbs;
  return OperandCount(op) > 1 && op != Op::kModulo && op != Op::kPow && op != Op::kIf;
}

// The running value is an op's first operand, its second if `reversed`, or the third of three.
// kColumn sets it.
struct Link {
  Op op = Op::kColumn;
  bool reversed = false;
  std::array<size_t, 2> others =
      {};  // The places of the other operands. Only the first may be a constant.
};

// Fills the block `out`, which may be one of the values.
void RunChain(std::span<const Link> links, const Operand* values, Ahead ahead, double* out);

// What a category's code is to be read as. Any code that is not listed is read as 0.
struct Meaning {
  double code;
  double value;
};

// Fills the block `out` with `rows` cells from the row `first`, and up to a group's worth more.
// `meanings` are for a category, and every cell is compared with each.
void Widen(const NarrowColumn& column, std::span<const Meaning> meanings, size_t first, size_t rows,
           double* out);

// Rounds (value - low) * scale to the nearest integer in 0..kGrid, with NaN as 0, and adds up the
// first `rows` of a block's values.
int64_t SumOnGrid(Operand values, size_t rows, double low, double scale);

}  // namespace holdout
