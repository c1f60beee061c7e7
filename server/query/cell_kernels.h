// The arithmetic that sums rows by cell. Adding a row at its cell's address would let the time tell
// which cell that is. So rows are turned into planes of bits, and each cell counts its own in all
// of them.

#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/query/kernels.h"

namespace holdout {

inline constexpr size_t kPlaneWords = 128;
inline constexpr size_t kBatchRows = 32 * kPlaneWords;

// One bit for each row of a batch.
struct alignas(64) Plane {
  std::array<uint32_t, kPlaneWords> words;
};
// First a word for each row, and once transposed a plane for each of their bits.
using Planes = std::array<Plane, 32>;

// For a block of rows: multiplies each of `cells` by the number of places, and adds the row's
// place. That is where its value is among `values` or, with `bins`, how many of those it reaches.
// It is NaN for a row that has none.
void FollowAxis(const double* column, std::span<const double> values, bool bins, double* cells);
// Gives the rows with no place the cell `rest`, and those for which `counts` is false the cell
// `none`.
void SettleCells(Operand counts, double rest, double none, double* cells);
// Writes the words of one block of a batch, rounded as by SumOnGrid.
void ToWords(Operand values, double low, double scale, size_t block, Planes& batch);
void Transpose(Planes& batch);

// Sets masks[i] to the rows whose bits in `planes` spell i.
void MasksOf(std::span<const Plane> planes, Plane* masks);
// Adds to sums[h * lows.size() + l] the number of rows that are in highs[h], lows[l] and `plane`,
// times `weight`.
void CountRows(std::span<const Plane> highs, std::span<const Plane> lows, const Plane& plane,
               int64_t weight, std::span<int64_t> sums);

}  // namespace holdout
