#include "server/query/kernels.h"

#include <cstring>
#include <limits>
#include <utility>

#include "server/privacy/grid.h"

// Highway includes this file again for each instruction set, and picks one at run time.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/query/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace holdout::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using D = hn::ScalableTag<double>;
using V = hn::Vec<D>;
using M = hn::Mask<D>;
using Integers = hn::RebindToSigned<D>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

HWY_INLINE V All(double value) { return hn::Set(D(), value); }
HWY_INLINE V ZeroOrOne(M mask) { return hn::IfThenElseZero(mask, All(1)); }
HWY_INLINE M Missing(V x) { return hn::Not(hn::Eq(x, x)); }
HWY_INLINE M True(V x) { return hn::Gt(hn::Abs(x), All(0)); }

// Clamps to finite ends, with NaN going to `low`.
HWY_INLINE V Within(V x, double low, double high) {
  return hn::Min(hn::IfThenElse(hn::Gt(x, All(low)), x, All(low)), All(high));
}

// Highway's Exp is valid only up to 706, so the last stretch before overflow is squared.
HWY_INLINE V TotalExp(V x) {
  const V bounded = Within(x, -800, 800);
  const M large = hn::Gt(bounded, All(700));
  const V e = hn::Exp(D(), hn::IfThenElse(large, hn::Mul(bounded, All(0.5)), bounded));
  return hn::IfThenElse(Missing(x), x, hn::IfThenElse(large, hn::Mul(e, e), e));
}

// Highway's Log is valid only for positive, finite numbers.
HWY_INLINE V TotalLog(V x) {
  const V inside = hn::IfThenElse(hn::Eq(x, All(kInfinity)), x, hn::Log(D(), x));
  const V outside = hn::IfThenElse(hn::Eq(x, All(0)), All(-kInfinity), All(kMissing));
  return hn::IfThenElse(hn::Gt(x, All(0)), inside, outside);
}

// Highway's Sin, Cos and Acos are valid only up to some size. Beyond it, these are missing.
HWY_INLINE V UpTo(double size, V x, V result) {
  return hn::IfThenElse(hn::Le(hn::Abs(x), All(size)), result, All(kMissing));
}

HWY_INLINE M Odd(V whole) {
  const V half = hn::Mul(whole, All(0.5));
  return hn::Gt(half, hn::Floor(half));
}

// A small whole exponent multiplies out, so that 2^3 is exactly 8. Others go through exp and log.
HWY_INLINE V TotalPow(V x, V y) {
  constexpr int kBits = 6;
  V product = All(1);
  V square = x;
  V rest = hn::Abs(y);
  for (int bit = 0; bit < kBits; ++bit) {
    product = hn::IfThenElse(Odd(rest), hn::Mul(product, square), product);
    square = hn::Mul(square, square);
    rest = hn::Floor(hn::Mul(rest, All(0.5)));
  }
  product = hn::IfThenElse(hn::Lt(y, All(0)), hn::Div(All(1), product), product);

  const M whole = hn::Eq(y, hn::Floor(y));
  const V size = hn::IfThenElse(hn::Eq(hn::Abs(x), All(1)), All(1),
                                TotalExp(hn::Mul(y, TotalLog(hn::Abs(x)))));
  const V of_negative =
      hn::IfThenElse(whole, hn::IfThenElse(Odd(y), hn::Neg(size), size), All(kMissing));
  V result = hn::IfThenElse(hn::Lt(x, All(0)), of_negative, size);
  result = hn::IfThenElse(hn::Eq(y, All(0.5)), hn::Sqrt(x), result);
  result = hn::IfThenElse(hn::And(whole, hn::Eq(rest, All(0))), product, result);
  return hn::IfThenElse(hn::Or(Missing(x), Missing(y)), All(kMissing), result);
}

template <Op kOp>
HWY_INLINE V Unary(V a) {
  if constexpr (kOp == Op::kNegate) return hn::Neg(a);
  if constexpr (kOp == Op::kNot) return ZeroOrOne(hn::Not(True(a)));
  if constexpr (kOp == Op::kAbs) return hn::Abs(a);
  if constexpr (kOp == Op::kSign) return hn::IfThenElse(True(a), hn::CopySign(All(1), a), a);
  if constexpr (kOp == Op::kFloor) return hn::Floor(a);
  if constexpr (kOp == Op::kCeil) return hn::Ceil(a);
  if constexpr (kOp == Op::kRound) return hn::Round(a);
  if constexpr (kOp == Op::kSqrt) return hn::Sqrt(a);
  if constexpr (kOp == Op::kExp) return TotalExp(a);
  if constexpr (kOp == Op::kLog) return TotalLog(a);
  if constexpr (kOp == Op::kSin) return UpTo(39000, a, hn::Sin(D(), Within(a, -39000, 39000)));
  if constexpr (kOp == Op::kCos) return UpTo(39000, a, hn::Cos(D(), Within(a, -39000, 39000)));
  if constexpr (kOp == Op::kAcos) return UpTo(1, a, hn::Acos(D(), Within(a, -1, 1)));
  if constexpr (kOp == Op::kSigmoid) return hn::Div(All(1), hn::Add(All(1), TotalExp(hn::Neg(a))));
  if constexpr (kOp == Op::kIsMissing) return ZeroOrOne(Missing(a));
}

template <Op kOp>
HWY_INLINE M Condition(V a, V b) {
  if constexpr (kOp == Op::kLess) return hn::Lt(a, b);
  if constexpr (kOp == Op::kLessOrEqual) return hn::Le(a, b);
  if constexpr (kOp == Op::kEqual) return hn::Eq(a, b);
  if constexpr (kOp == Op::kNotEqual) return hn::Not(hn::Eq(a, b));
  if constexpr (kOp == Op::kAnd) return hn::And(True(a), True(b));
  if constexpr (kOp == Op::kOr) return hn::Or(True(a), True(b));
}

template <Op kOp>
HWY_INLINE V Binary(V a, V b) {
  if constexpr (kOp == Op::kAdd) return hn::Add(a, b);
  if constexpr (kOp == Op::kSubtract) return hn::Sub(a, b);
  if constexpr (kOp == Op::kMultiply) return hn::Mul(a, b);
  if constexpr (kOp == Op::kDivide) return hn::Div(a, b);
  if constexpr (kOp == Op::kModulo) return hn::Sub(a, hn::Mul(hn::Floor(hn::Div(a, b)), b));
  if constexpr (kOp == Op::kPow) return TotalPow(a, b);
  if constexpr (kOp == Op::kMin) return hn::IfThenElse(hn::Or(hn::Lt(a, b), Missing(a)), a, b);
  if constexpr (kOp == Op::kMax) return hn::IfThenElse(hn::Or(hn::Gt(a, b), Missing(a)), a, b);
  if constexpr (kOp == Op::kCoalesce) return hn::IfThenElse(Missing(a), b, a);
  if constexpr (IsCondition(kOp)) return ZeroOrOne(Condition<kOp>(a, b));
}

HWY_INLINE V At(Operand operand, size_t row) {
  return hn::LoadU(D(), operand.values + (row & operand.mask));
}

template <Op kOp>
void Apply(const std::array<Operand, 3>& operands, Ahead ahead, double* out) {
  const std::array<Operand, 3> in = operands;
  for (size_t row = 0; row < kBlockRows; row += hn::Lanes(D())) {
    for (const double* column : ahead.columns) __builtin_prefetch(column + ahead.row + row);
    const V first = At(in[0], row);
    if constexpr (OperandCount(kOp) == 1) {
      hn::StoreU(Unary<kOp>(first), D(), out + row);
    } else if constexpr (OperandCount(kOp) == 2) {
      hn::StoreU(Binary<kOp>(first, At(in[1], row)), D(), out + row);
    } else {
      hn::StoreU(hn::IfThenElse(True(first), At(in[1], row), At(in[2], row)), D(), out + row);
    }
  }
}

// Tries each operation from kOp on, so that every one gets a loop of its own.
template <Op kOp>
Kernel KernelFrom(Op op) {
  if constexpr (kOp != Op::kIf) {
    if (IsLink(kOp) || op != kOp) return KernelFrom<static_cast<Op>(static_cast<int>(kOp) + 1)>(op);
  }
  return Apply<kOp>;
}

Kernel FindKernel(Op op) { return KernelFrom<Op::kNegate>(op); }

// A block's vectors one after another, or a constant's again and again. The compiler then loads
// that only once, and loads are what a chain waits for.
template <bool kMoves>
struct Cursor {
  HWY_INLINE V Next() {
    return hn::LoadU(D(), std::exchange(at, at + (kMoves ? hn::Lanes(D()) : 0)));
  }

  const double* at;
};

template <Op kOp, bool kReversed, typename A>
HWY_INLINE V Follow(V value, A& a, Cursor<true>& b) {
  if constexpr (kOp == Op::kColumn) return a.Next();
  if constexpr (OperandCount(kOp) == 1) return Unary<kOp>(value);
  if constexpr (OperandCount(kOp) == 2)
    return kReversed ? Binary<kOp>(a.Next(), value) : Binary<kOp>(value, a.Next());
  if constexpr (kOp == Op::kAddProduct) return hn::Add(value, hn::Mul(a.Next(), b.Next()));
  if constexpr (kOp == Op::kSubtractProduct) return hn::Sub(value, hn::Mul(a.Next(), b.Next()));
}

// The vectors of some processors have no size, and so cannot be in an array.
template <Op kOp, bool kReversed = false, typename A, typename... Tile>
HWY_INLINE void FollowAll(A a, Cursor<true> b, Tile&... tile) {
  ((tile = Follow<kOp, kReversed>(tile, a, b)), ...);
}

template <Op kOp, typename A, typename... Tile>
HWY_INLINE void FollowEither(bool reversed, A a, Cursor<true> b, Tile&... tile) {
  reversed ? FollowAll<kOp, true>(a, b, tile...) : FollowAll<kOp>(a, b, tile...);
}

template <typename A, typename... Tile>
HWY_INLINE void FollowLink(const Link& link, A a, Cursor<true> b, Tile&... tile) {
  // clang-format off
  switch (link.op) {
    case Op::kNegate:          FollowAll<Op::kNegate>(a, b, tile...); break;
    case Op::kNot:             FollowAll<Op::kNot>(a, b, tile...); break;
    case Op::kAbs:             FollowAll<Op::kAbs>(a, b, tile...); break;
    case Op::kAdd:             FollowAll<Op::kAdd>(a, b, tile...); break;
    case Op::kMultiply:        FollowAll<Op::kMultiply>(a, b, tile...); break;
    case Op::kEqual:           FollowAll<Op::kEqual>(a, b, tile...); break;
    case Op::kNotEqual:        FollowAll<Op::kNotEqual>(a, b, tile...); break;
    case Op::kAnd:             FollowAll<Op::kAnd>(a, b, tile...); break;
    case Op::kOr:              FollowAll<Op::kOr>(a, b, tile...); break;
    case Op::kAddProduct:      FollowAll<Op::kAddProduct>(a, b, tile...); break;
    case Op::kSubtractProduct: FollowAll<Op::kSubtractProduct>(a, b, tile...); break;
    case Op::kSubtract:        FollowEither<Op::kSubtract>(link.reversed, a, b, tile...); break;
    case Op::kDivide:          FollowEither<Op::kDivide>(link.reversed, a, b, tile...); break;
    case Op::kMin:             FollowEither<Op::kMin>(link.reversed, a, b, tile...); break;
    case Op::kMax:             FollowEither<Op::kMax>(link.reversed, a, b, tile...); break;
    case Op::kCoalesce:        FollowEither<Op::kCoalesce>(link.reversed, a, b, tile...); break;
    case Op::kLess:            FollowEither<Op::kLess>(link.reversed, a, b, tile...); break;
    case Op::kLessOrEqual:     FollowEither<Op::kLessOrEqual>(link.reversed, a, b, tile...); break;
    default:                   FollowAll<Op::kColumn>(a, b, tile...);
  }
  // clang-format on
}

template <typename... Tile>
HWY_INLINE void ChainOn(std::span<const Link> links, const Operand* values, Ahead ahead,
                        double* out, Tile... tile) {
  const size_t tile_rows = sizeof...(tile) * hn::Lanes(D());
  // Each link fetches its share of the rows, in lines of 8, so that memory is never left idle.
  const size_t share =
      ahead.columns.empty() ? 0 : (tile_rows / 8 + links.size() - 1) / links.size() * 8;

  for (size_t row = 0; row < kBlockRows; row += tile_rows) {
    size_t fetched = row;
    for (const Link& link : links) {
      for (const size_t end = std::min(fetched + share, row + tile_rows); fetched < end;
           fetched += 8) {
        for (const double* column : ahead.columns) __builtin_prefetch(column + ahead.row + fetched);
      }
      const Operand a = values[link.others[0]];
      const Cursor<true> b = {values[link.others[1]].values + (row & values[link.others[1]].mask)};
      if (a.mask == 0) {
        FollowLink(link, Cursor<false>{a.values}, b, tile...);
      } else {
        FollowLink(link, Cursor<true>{a.values + row}, b, tile...);
      }
    }
    ((hn::StoreU(tile, D(), out), out += hn::Lanes(D())), ...);
  }
}

void Chain(std::span<const Link> links, const Operand* values, Ahead ahead, double* out) {
  const V v = All(0);
  // Where 16 vectors do not all fit in registers, spilling some costs less than a shorter tile.
  ChainOn(links, values, ahead, out, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v);
}

template <typename Cell>
HWY_INLINE V Widened(const uint8_t* cells, size_t row) {
  const auto narrow = hn::LoadU(hn::Rebind<Cell, D>(), reinterpret_cast<const Cell*>(cells) + row);
  if constexpr (sizeof(Cell) == 4) {
    return hn::PromoteTo(D(), narrow);
  } else {
    return hn::PromoteTo(D(), hn::PromoteTo(hn::Rebind<int32_t, D>(), narrow));
  }
}

template <typename Cell>
void WidenNumbers(const uint8_t* cells, size_t first, size_t rows, double* out) {
  for (size_t row = 0; row < rows; row += hn::Lanes(D())) {
    __builtin_prefetch(cells + (first + row) * sizeof(Cell) +
                       2048);  // Past the end, it does nothing.
    V value = Widened<Cell>(cells, first + row);
    if constexpr (std::is_integral_v<Cell> && std::is_signed_v<Cell>)
      value = hn::IfThenElse(hn::Eq(value, All(std::numeric_limits<Cell>::min())), All(kMissing),
                             value);
    hn::StoreU(value, D(), out + row);
  }
}

template <size_t kWords>
void WidenBits(const uint8_t* cells, size_t first, size_t rows, double* out) {
  const hn::RebindToUnsigned<D> words;
  const auto bits = hn::Shl(hn::Set(words, 1), hn::Iota(words, 0));
  for (size_t row = 0; row < rows; row += hn::Lanes(D())) {
    const auto set = [&](size_t word) HWY_ATTR {
      uint32_t group = 0;
      std::memcpy(&group, cells + 4 * ((first + row) / kCellsInAGroup * kWords + word), 4);
      return hn::RebindMask(D(), hn::TestBit(hn::Set(words, group >> row % kCellsInAGroup), bits));
    };
    const V value = ZeroOrOne(set(0));
    hn::StoreU(kWords == 1 ? value : hn::IfThenElse(set(1), All(kMissing), value), D(), out + row);
  }
}

// Looking a code up would be an address that depends on a row.
void WidenCategories(const uint8_t* cells, std::span<const Meaning> meanings, size_t first,
                     size_t rows, double* out) {
  for (size_t row = 0; row < rows; row += hn::Lanes(D())) {
    const V code = Widened<uint8_t>(cells + kCategories * sizeof(double), first + row);
    V value = All(0);
    for (const Meaning& each : meanings)
      value = hn::IfThenElse(hn::Eq(code, All(each.code)), All(each.value), value);
    hn::StoreU(value, D(), out + row);
  }
}

void WidenAny(const NarrowColumn& column, std::span<const Meaning> meanings, size_t first,
              size_t rows, double* out) {
  const uint8_t* cells = column.bytes.data();
  if (column.width == Width::kBit) return WidenBits<1>(cells, first, rows, out);
  if (column.width == Width::kTwoBits) return WidenBits<2>(cells, first, rows, out);
  if (column.width == Width::kCategory) return WidenCategories(cells, meanings, first, rows, out);
  WithCellType(column.width,
               [&](auto cell) { WidenNumbers<decltype(cell)>(cells, first, rows, out); });
}

int64_t Sum(Operand values, size_t rows, double low, double scale) {
  const auto on_grid = [&](size_t row) HWY_ATTR {
    // Adding 2^52 leaves the nearest integer in the low bits of a double.
    const V shift = All(0x1p52);
    const V scaled = hn::Mul(hn::Sub(At(values, row), All(low)), All(scale));
    const V shifted = hn::Add(Within(scaled, 0, kGrid), shift);
    return hn::Sub(hn::BitCast(Integers(), shifted), hn::BitCast(Integers(), shift));
  };
  auto sums = hn::Zero(Integers());
  size_t row = 0;
  for (; row + hn::Lanes(D()) <= rows; row += hn::Lanes(D())) sums = hn::Add(sums, on_grid(row));
  if (row < rows)
    sums = hn::Add(sums, hn::IfThenElseZero(hn::FirstN(Integers(), rows - row), on_grid(row)));
  return hn::GetLane(hn::SumOfLanes(Integers(), sums));
}

}  // namespace holdout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace holdout {

HWY_EXPORT(FindKernel);
HWY_EXPORT(Chain);
HWY_EXPORT(Sum);
HWY_EXPORT(WidenAny);

void Widen(const NarrowColumn& column, std::span<const Meaning> meanings, size_t first, size_t rows,
           double* out) {
  HWY_DYNAMIC_DISPATCH(WidenAny)(column, meanings, first, rows, out);
}

Kernel KernelFor(Op op) { return HWY_DYNAMIC_DISPATCH(FindKernel)(op); }

void RunChain(std::span<const Link> links, const Operand* values, Ahead ahead, double* out) {
  HWY_DYNAMIC_DISPATCH(Chain)(links, values, ahead, out);
}

int64_t SumOnGrid(Operand values, size_t rows, double low, double scale) {
  return HWY_DYNAMIC_DISPATCH(Sum)(values, rows, low, scale);
}

}  // namespace holdout
#endif
