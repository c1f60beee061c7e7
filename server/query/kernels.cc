#include "server/query/kernels.h"

#include <algorithm>
#include <limits>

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

template <Op kOp>
HWY_INLINE V Ternary(V a, V b, V c) {
  if constexpr (kOp == Op::kIf) return hn::IfThenElse(True(a), b, c);
  if constexpr (kOp == Op::kAddProduct) return hn::Add(c, hn::Mul(a, b));
  if constexpr (kOp == Op::kSubtractProduct) return hn::Sub(c, hn::Mul(a, b));
}

HWY_INLINE V At(Operand operand, size_t row) {
  return hn::LoadU(D(), operand.values + (row & operand.mask));
}

// Without the fetch, the processor would wait for memory in one kernel and idle it in the next.
template <typename Visit>
HWY_INLINE void ForEachVector(const double* ahead, Visit visit) {
  if (ahead == nullptr) {
#pragma GCC unroll 2
    for (size_t row = 0; row < kBlockRows; row += hn::Lanes(D())) visit(row);
    return;
  }
  for (size_t row = 0; row < kBlockRows; row += hn::Lanes(D())) {
    __builtin_prefetch(ahead + row);
    visit(row);
  }
}

template <Op kOp>
void Apply(const KernelCall& call, double* out) {
  const std::array<Operand, 3> in = call.operands;
  ForEachVector(call.ahead, [&](size_t row) HWY_ATTR {
    if constexpr (OperandCount(kOp) == 1) {
      hn::StoreU(Unary<kOp>(At(in[0], row)), D(), out + row);
    } else if constexpr (OperandCount(kOp) == 2) {
      hn::StoreU(Binary<kOp>(At(in[0], row), At(in[1], row)), D(), out + row);
    } else {
      hn::StoreU(Ternary<kOp>(At(in[0], row), At(in[1], row), At(in[2], row)), D(), out + row);
    }
  });
}

template <Op kOp>
int64_t CountWhere(const KernelCall& call) {
  const std::array<Operand, 3> in = call.operands;
  auto counts = hn::Zero(Integers());
  ForEachVector(call.ahead, [&](size_t row) HWY_ATTR {
    const M holds = Condition<kOp>(At(in[0], row), At(in[1], row));
    counts = hn::Sub(counts, hn::BitCast(Integers(), hn::VecFromMask(D(), holds)));
  });
  return hn::GetLane(hn::SumOfLanes(Integers(), counts));
}

// Each tries the operations from kOp on, so that every one gets a loop of its own.
template <Op kOp>
Kernel KernelFrom(Op op) {
  if constexpr (kOp != Op::kSubtractProduct) {
    if (op != kOp) return KernelFrom<static_cast<Op>(static_cast<int>(kOp) + 1)>(op);
  }
  return Apply<kOp>;
}

template <Op kOp>
Counter CounterFrom(Op op) {
  if constexpr (kOp != Op::kOr) {
    if (op != kOp) return CounterFrom<static_cast<Op>(static_cast<int>(kOp) + 1)>(op);
  }
  return CountWhere<kOp>;
}

Kernel FindKernel(Op op) { return KernelFrom<Op::kNegate>(op); }
Counter FindCounter(Op op) { return CounterFrom<Op::kLess>(op); }

int64_t Sum(const KernelCall& call, size_t rows, double low, double scale) {
  const Operand values = call.operands[0];
  const auto on_grid = [&](size_t row) HWY_ATTR {
    // Adding 2^52 leaves the nearest integer in the low bits of a double.
    const V shift = All(0x1p52);
    const V scaled = hn::Mul(hn::Sub(At(values, row), All(low)), All(scale));
    const V shifted = hn::Add(Within(scaled, 0, kGrid), shift);
    return hn::Sub(hn::BitCast(Integers(), shifted), hn::BitCast(Integers(), shift));
  };
  auto sums = hn::Zero(Integers());
  if (rows == kBlockRows) {
    ForEachVector(call.ahead, [&](size_t row) HWY_ATTR { sums = hn::Add(sums, on_grid(row)); });
  } else {
    for (size_t row = 0; row < rows; row += hn::Lanes(D())) {
      const auto inside = hn::FirstN(Integers(), std::min(rows - row, hn::Lanes(D())));
      sums = hn::Add(sums, hn::IfThenElseZero(inside, on_grid(row)));
    }
  }
  return hn::GetLane(hn::SumOfLanes(Integers(), sums));
}

}  // namespace holdout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace holdout {

HWY_EXPORT(FindKernel);
HWY_EXPORT(FindCounter);
HWY_EXPORT(Sum);

Kernel KernelFor(Op op) { return HWY_DYNAMIC_DISPATCH(FindKernel)(op); }

Counter CounterFor(Op op) { return HWY_DYNAMIC_DISPATCH(FindCounter)(op); }

int64_t SumOnGrid(const KernelCall& call, size_t rows, double low, double scale) {
  return HWY_DYNAMIC_DISPATCH(Sum)(call, rows, low, scale);
}

}  // namespace holdout
#endif
