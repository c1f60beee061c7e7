#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace holdout {

// Every value is a double. False is 0, true is 1, text is a fingerprint and missing is NaN. As a
// condition, anything but 0 and NaN is true. Every operation has a result for every input.
enum class Op {
  // No operand.
  kConstant,
  kColumn,
  kState,  // An entry of a hosted analyst's state, which must be bound before a scan.
  // One.
  kNegate,
  kNot,
  kAbs,
  kSign,
  kFloor,
  kCeil,
  kRound,
  kSqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  kAcos,
  kSigmoid,
  kIsMissing,
  // Two.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kPow,
  kMin,
  kMax,
  kCoalesce,
  kLess,
  kLessOrEqual,
  kEqual,
  kNotEqual,
  kAnd,
  kOr,
  // Three.
  kIf,
  // The third plus or minus the product of the first two, each step rounded. No expression compiles
  // to these: a scan makes them.
  kAddProduct,
  kSubtractProduct,
};

constexpr size_t OperandCount(Op op) {
  if (op < Op::kNegate) return 0;
  if (op < Op::kAdd) return 1;
  return op < Op::kIf ? 2 : 3;
}

// Whether its value is always 0 or 1, from two operands.
constexpr bool IsCondition(Op op) { return op >= Op::kLess && op <= Op::kOr; }

struct Instruction {
  bool operator==(const Instruction&) const = default;

  Op op = Op::kConstant;
  std::array<size_t, 3> operands = {};  // The places of earlier instructions.
  double constant = 0;                  // For kConstant.
  size_t column = 0;  // For kColumn: the dataset's, then the analyst's own. Or kState's entry.
};

// A checked expression as straight-line code, with no jump. Its value is the last instruction's.
using Program = std::vector<Instruction>;

inline bool UsesState(const Program& program) {
  return std::any_of(program.begin(), program.end(),
                     [](const Instruction& each) { return each.op == Op::kState; });
}

// Gives the rows on which a program's value is missing this value instead.
inline void FillMissing(double value, Program& program) {
  const size_t result = program.size() - 1;
  program.push_back({.op = Op::kConstant, .constant = value});
  program.push_back({.op = Op::kCoalesce, .operands = {result, result + 1}});
}

// `outer`, with the value of `columns[i]` wherever it reads column i.
inline Program Composed(const Program& outer, const std::vector<Program>& columns) {
  Program whole;
  std::vector<size_t> places;  // Of `outer`'s instructions in `whole`.
  for (Instruction step : outer) {
    const size_t start = whole.size();
    for (size_t i = 0; i < OperandCount(step.op); ++i) step.operands[i] = places[step.operands[i]];
    if (step.op != Op::kColumn) whole.push_back(step);
    for (Instruction inner : step.op == Op::kColumn ? columns[step.column] : Program()) {
      for (size_t i = 0; i < OperandCount(inner.op); ++i) inner.operands[i] += start;
      whole.push_back(inner);
    }
    places.push_back(whole.size() - 1);
  }
  return whole;
}

// Makes a constant of each use of the state.
inline void Bind(std::span<const double> state, Program& program) {
  for (Instruction& each : program) {
    if (each.op == Op::kState) each = {.op = Op::kConstant, .constant = state[each.column]};
  }
}

}  // namespace holdout
