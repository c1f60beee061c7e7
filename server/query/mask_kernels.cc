#include "server/query/mask_kernels.h"

#include <algorithm>
#include <utility>

// Highway includes this file again for each instruction set, and picks one at run time.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/query/mask_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace holdout::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
// Fills the first `groups` of `out` with what `test` finds for the vector at each row.
template <typename Tag, typename Test>
HWY_INLINE void FillMask(Tag d, size_t groups, Test test, Mask& out) {
  for (size_t group = 0; group < groups; ++group) {
    uint32_t word = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < kCellsInAGroup; i += hn::Lanes(d)) {
      uint64_t bits = 0;
      hn::StoreMaskBits(d, test(group * kCellsInAGroup + i), reinterpret_cast<uint8_t*>(&bits));
      word |= static_cast<uint32_t>(bits << i);
    }
    out[group] = word;
  }
}

template <Op kOp, size_t... kLater>
void TestSum(const LinearTest& given, std::array<const double*, kMostTerms> values, Ahead ahead,
             Mask& out) {
  const hn::CappedTag<double, 8> d;
  const LinearTest test = given;
  const auto passes = [&](size_t row) HWY_ATTR {
    if (row % kCellsInAGroup == 0) {
      for (const double* column : ahead.columns) {
        for (size_t i = 0; i < kCellsInAGroup; i += 8)
          __builtin_prefetch(column + ahead.row + row + i);
      }
    }
    const auto term = [&](size_t i) HWY_ATTR {
      return hn::Mul(hn::Set(d, test.factors[i]), hn::LoadU(d, values[i] + row));
    };
    auto sum = term(0);
    ((sum = hn::Add(sum, term(kLater))), ...);
    const auto bound = hn::Set(d, test.bound);
    return kOp == Op::kLess ? hn::Lt(sum, bound)
                            : (kOp == Op::kEqual ? hn::Eq(sum, bound) : hn::Le(sum, bound));
  };
  FillMask(d, out.size(), passes, out);
}

template <Op kOp>
constexpr std::array kByTerms = {TestSum<kOp>, TestSum<kOp, 1>, TestSum<kOp, 1, 2>,
                                 TestSum<kOp, 1, 2, 3>};

void TestAnySum(const LinearTest& test, const std::array<const double*, kMostTerms>& values,
                Ahead ahead, Mask& out) {
  const auto& kernels =
      test.op == Op::kLess
          ? kByTerms<Op::kLess>
          : (test.op == Op::kEqual ? kByTerms<Op::kEqual> : kByTerms<Op::kLessOrEqual>);
  kernels[test.terms - 1](test, values, ahead, out);
}

template <typename Cell>
void TestCellsOf(const uint8_t* bytes, double low, double high, size_t first, size_t groups,
                 Mask& out) {
  const hn::CappedTag<Cell, kCellsInAGroup> d;
  const Cell* cells = reinterpret_cast<const Cell*>(bytes) + first;
  const auto passes = [cells, d, least = static_cast<Cell>(low),
                       most = static_cast<Cell>(high)](size_t row) HWY_ATTR {
    if (row * sizeof(Cell) % 64 == 0)
      __builtin_prefetch(cells + row + 2 * kBlockRows);  // Past the end, it does nothing.
    const auto cell = hn::LoadU(d, cells + row);
    if constexpr (std::is_integral_v<Cell>) {
      return hn::Not(hn::Or(hn::Lt(cell, hn::Set(d, least)), hn::Gt(cell, hn::Set(d, most))));
    } else {
      return hn::And(hn::Ge(cell, hn::Set(d, least)), hn::Le(cell, hn::Set(d, most)));
    }
  };
  FillMask(d, groups, passes, out);
}

void TestAnyCells(const NarrowColumn& column, double low, double high, size_t first, size_t rows,
                  Mask& out) {
  const size_t groups = (rows + kCellsInAGroup - 1) / kCellsInAGroup;
  WithCellType(column.width, [&](auto cell) {
    TestCellsOf<decltype(cell)>(column.bytes.data(), low, high, first, groups, out);
  });
}

int64_t CountSomeBits(const Mask& mask, size_t rows) {
  size_t count = 0;
  for (size_t group = 0; group < rows / kCellsInAGroup; ++group)
    count += hwy::PopCount(mask[group]);
  if (const size_t rest = rows % kCellsInAGroup; rest > 0)
    count += hwy::PopCount(mask[rows / kCellsInAGroup] << (kCellsInAGroup - rest));
  return static_cast<int64_t>(count);
}

}  // namespace holdout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace holdout {

HWY_EXPORT(TestAnySum);
HWY_EXPORT(TestAnyCells);
HWY_EXPORT(CountSomeBits);

void TestValues(const LinearTest& test, const std::array<const double*, kMostTerms>& values,
                Ahead ahead, Mask& out) {
  HWY_DYNAMIC_DISPATCH(TestAnySum)(test, values, ahead, out);
}

void TestCells(const NarrowColumn& column, double low, double high, size_t first, size_t rows,
               Mask& out) {
  HWY_DYNAMIC_DISPATCH(TestAnyCells)(column, low, high, first, rows, out);
}

int64_t CountBits(const Mask& mask, size_t rows) {
  return HWY_DYNAMIC_DISPATCH(CountSomeBits)(mask, rows);
}

}  // namespace holdout
#endif
