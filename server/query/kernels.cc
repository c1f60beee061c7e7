#include "server/query/kernels.h"

#include <limits>
#include <numeric>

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
  if constexpr (kOp == Op::kSigmoid) return hn::Div(All(1), hn::Add(All(1), TotalExp(hn::Neg(a))));
  if constexpr (kOp == Op::kIsMissing) return ZeroOrOne(Missing(a));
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
  if constexpr (kOp == Op::kLess) return ZeroOrOne(hn::Lt(a, b));
  if constexpr (kOp == Op::kLessOrEqual) return ZeroOrOne(hn::Le(a, b));
  if constexpr (kOp == Op::kEqual) return ZeroOrOne(hn::Eq(a, b));
  if constexpr (kOp == Op::kNotEqual) return ZeroOrOne(hn::Not(hn::Eq(a, b)));
  if constexpr (kOp == Op::kAnd) return ZeroOrOne(hn::And(True(a), True(b)));
  if constexpr (kOp == Op::kOr) return ZeroOrOne(hn::Or(True(a), True(b)));
}

// Tries each operation from kOp on, so that every one gets a loop of its own.
template <Op kOp>
void ApplyFrom(Op op, const std::array<const double*, 3>& operands, double* out) {
  if constexpr (kOp != Op::kIf) {
    if (op != kOp) return ApplyFrom<static_cast<Op>(static_cast<int>(kOp) + 1)>(op, operands, out);
  }
  const D d;
  const double* a = operands[0];
  const double* b = operands[1];
  const double* c = operands[2];
  for (size_t i = 0; i < kBlockRows; i += hn::Lanes(d)) {
    const V first = hn::LoadU(d, a + i);
    if constexpr (OperandCount(kOp) == 1) {
      hn::StoreU(Unary<kOp>(first), d, out + i);
    } else if constexpr (OperandCount(kOp) == 2) {
      hn::StoreU(Binary<kOp>(first, hn::LoadU(d, b + i)), d, out + i);
    } else {
      hn::StoreU(hn::IfThenElse(True(first), hn::LoadU(d, b + i), hn::LoadU(d, c + i)), d, out + i);
    }
  }
}

void Apply(Op op, const std::array<const double*, 3>& operands, double* out) {
  ApplyFrom<Op::kNegate>(op, operands, out);
}

int64_t Sum(const double* values, size_t rows, double low, double scale) {
  const D d;
  const hn::RebindToSigned<D> integers;
  // Adding 2^52 leaves the nearest integer in the low bits of a double.
  const V shift = All(0x1p52);
  std::array<int64_t, kBlockRows> steps;
  for (size_t i = 0; i < kBlockRows; i += hn::Lanes(d)) {
    const V scaled = hn::Mul(hn::Sub(hn::LoadU(d, values + i), All(low)), All(scale));
    const V shifted = hn::Add(Within(scaled, 0, kGrid), shift);
    hn::StoreU(hn::Sub(hn::BitCast(integers, shifted), hn::BitCast(integers, shift)), integers,
               steps.data() + i);
  }
  return std::accumulate(steps.begin(), steps.begin() + rows, int64_t{0});
}

}  // namespace holdout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace holdout {

HWY_EXPORT(Apply);
HWY_EXPORT(Sum);

void ApplyToBlock(Op op, const std::array<const double*, 3>& operands, double* out) {
  HWY_DYNAMIC_DISPATCH(Apply)(op, operands, out);
}

int64_t SumOnGrid(const double* values, size_t rows, double low, double scale) {
  return HWY_DYNAMIC_DISPATCH(Sum)(values, rows, low, scale);
}

}  // namespace holdout
#endif
