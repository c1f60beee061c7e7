// Columns that take less than 8 bytes a cell. A column's width is published with its type, so no
// secret row can change the time of a scan.

#pragma once

#include <cstdint>
#include <optional>

#include "server/table/column.h"
#include "server/table/schema.h"

namespace holdout {

// The proto's ColumnWidth has the same values, and explains them. Stores hold their layouts.
enum class Width {
  kFloat64 = 1,
  kBit,
  kTwoBits,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kExactFloat32,
  kFloat32,
  kCategory
};

// Cells lie in groups of this many, of which the last is padded. A group of bits is a little-endian
// word, and with kTwoBits a second word marks those that are missing. In a signed type, the least
// value stands for a missing cell.
inline constexpr size_t kCellsInAGroup = 32;

// A category's cells come after this many fingerprints, and are places among them. The first
// fingerprint is NaN, for a missing cell, and so are those that are not used.
inline constexpr size_t kCategories = 256;

struct NarrowColumn {
  Width width = Width::kFloat64;  // Then it has no bytes, and the table has a Column in its place.
  LongVector<uint8_t> bytes = {};
};

inline bool IsOfBits(Width width) { return width == Width::kBit || width == Width::kTwoBits; }
inline bool IsOfNumbers(Width width) { return width >= Width::kInt8 && width <= Width::kFloat32; }

// Calls `work` with a 0 of the type that the cells of such a width have.
template <typename Work>
auto WithCellType(Width of_numbers, Work work) {
  // clang-format off
  switch (of_numbers) {
    case Width::kInt8:   return work(int8_t{});
    case Width::kUint8:  return work(uint8_t{});
    case Width::kInt16:  return work(int16_t{});
    case Width::kUint16: return work(uint16_t{});
    case Width::kInt32:  return work(int32_t{});
    default:             return work(float{});
  }
  // clang-format on
}

size_t BytesOf(Width width, size_t rows);

// Unset if some cell would change. Only kFloat32 rounds.
std::optional<NarrowColumn> Narrowed(const Column& column, ColumnType type, Width width);

// In the narrowest form that changes no cell, which may be kFloat64.
NarrowColumn Narrowest(const Column& column, ColumnType type);

}  // namespace holdout
