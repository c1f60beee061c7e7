// The arithmetic of a scan, a block of rows at a time. Every kernel runs the same instructions
// whatever the values, with selects in place of branches, which is why none calls the C library.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "server/query/program.h"

namespace holdout {

inline constexpr size_t kBlockRows = 512;

inline constexpr size_t kMostLanes = 32;

// A whole block of values, or kMostLanes copies of a constant.
struct Operand {
  const double* values = nullptr;
  size_t mask = ~size_t{0};  // On a row's place. It is 0 for a constant.
};

struct KernelCall {
  std::array<Operand, 3> operands;  // Only the first OperandCount(op) are read.
  const double* ahead = nullptr;    // A block that will be needed soon, to be fetched meanwhile.
};

// Fills the block `out`, which may be one of the operands. For any op that has some.
using Kernel = void (*)(const KernelCall& call, double* out);
Kernel KernelFor(Op op);

// Counts the rows of a block where a condition holds.
using Counter = int64_t (*)(const KernelCall& call);
Counter CounterFor(Op op);

// Rounds (value - low) * scale to the nearest integer in 0..kGrid, with NaN as 0, and adds up the
// first `rows` of a block's values, which are the first operand.
int64_t SumOnGrid(const KernelCall& call, size_t rows, double low, double scale);

}  // namespace holdout
