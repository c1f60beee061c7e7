#include "server/query/conditions.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <utility>

namespace holdout {
namespace {

template <typename Join>
Mask Joined(Mask first, const Mask& second, Join join) {
  for (size_t i = 0; i < first.size(); ++i) first[i] = join(first[i], second[i]);
  return first;
}

Mask Opposite(Mask mask) {
  for (uint32_t& word : mask) word = ~word;
  return mask;
}

// The greatest whole number or float that is at most `bound`, or with `strictly` below it. A scan
// reads a subnormal number as 0. It is NaN if there is none.
template <typename Cell>
double GreatestUpTo(double bound, bool strictly) {
  if (std::abs(bound) < DBL_MIN) bound = 0;
  if (std::is_integral_v<Cell>) return strictly ? std::ceil(bound) - 1 : std::floor(bound);
  if (std::isnan(bound) || (strictly && bound == -INFINITY)) return NAN;
  auto cell =
      static_cast<float>(std::isinf(bound) ? bound : std::clamp<double>(bound, -FLT_MAX, FLT_MAX));
  if (cell > bound || (strictly && cell == bound)) cell = std::nextafter(cell, -INFINITY);
  if (std::abs(cell) >= FLT_MIN) return cell;
  return cell < 0 ? -FLT_MIN : 0;
}

// The cells x for which `sign` times x passes the test. In a signed type, the least is missing.
template <typename Cell>
Range CellsThatPass(const LinearTest& test, double sign) {
  using Limits = std::numeric_limits<Cell>;
  const double high = GreatestUpTo<Cell>(test.bound, test.op == Op::kLess);
  const double low = test.op == Op::kEqual ? -GreatestUpTo<Cell>(-test.bound, false) : -INFINITY;
  Range passing = sign > 0 ? Range{low, high} : Range{-high, -low};
  if (std::isnan(high)) return {1, 0};
  if constexpr (std::is_integral_v<Cell>)
    passing = {std::max<double>(passing.low, Limits::min() + Limits::is_signed),
               std::min<double>(passing.high, Limits::max())};
  return passing.low <= passing.high ? passing : Range{1, 0};
}

}  // namespace

std::optional<MaskedCondition> MaskedCondition::Of(const Program& program, size_t place,
                                                   const std::vector<size_t>& readers,
                                                   const Table& dataset) {
  const auto is_bits = [&](const Instruction& each) {
    return each.op == Op::kColumn && dataset.WidthOf(each.column) == Width::kBit;
  };
  const Instruction& own = program[place];
  MaskedCondition condition;
  condition.op_ = own.op;
  if (is_bits(own)) {
    condition.kind_ = Kind::kBits;
    condition.column_ = &dataset.narrow[own.column];
    return condition;
  }
  if (!IsCondition(own.op) && own.op != Op::kNot) return std::nullopt;
  condition.inputs_.assign(own.operands.begin(), own.operands.begin() + OperandCount(own.op));
  int constants = 0;
  bool has_a_bit = false;
  for (const size_t input : condition.inputs_) {
    const Instruction& each = program[input];
    constants += each.op == Op::kConstant ? 1 : 0;
    has_a_bit = has_a_bit || IsCondition(each.op) || each.op == Op::kNot || is_bits(each);
  }
  const bool compares = own.op >= Op::kLess && own.op <= Op::kNotEqual;
  if (constants == 0 && (!compares || (own.op >= Op::kEqual && has_a_bit))) return condition;
  if (constants != 1 || !compares) return std::nullopt;
  condition.Compare(program, own, readers, dataset);
  return condition;
}

// Negating every term and the bound is exact, and turns "the bound is less" into "the sum is less".
void MaskedCondition::Compare(const Program& program, const Instruction& comparison,
                              const std::vector<size_t>& readers, const Table& dataset) {
  const bool bound_first = program[comparison.operands[0]].op == Op::kConstant;
  const double sign = bound_first ? -1 : 1;
  size_t rest = comparison.operands[bound_first ? 1 : 0];
  test_ = {op_ == Op::kNotEqual ? Op::kEqual : op_,
           sign * program[comparison.operands[bound_first ? 0 : 1]].constant};
  inputs_.clear();
  if (const Instruction& cells = program[rest];
      cells.op == Op::kColumn && IsOfNumbers(dataset.WidthOf(cells.column))) {
    kind_ = Kind::kCells;
    column_ = &dataset.narrow[cells.column];
    passing_ = WithCellType(column_->width,
                            [&](auto cell) { return CellsThatPass<decltype(cell)>(test_, sign); });
    return;
  }
  kind_ = Kind::kSum;
  std::vector<double> factors;
  const auto is_constant = [&](size_t place) { return program[place].op == Op::kConstant; };
  for (; factors.size() + 1 < kMostTerms && readers[rest] == 1; rest = program[rest].operands[2]) {
    const Instruction& sum = program[rest];
    if (sum.op < Op::kAddProduct || !is_constant(sum.operands[0]) || is_constant(sum.operands[2]))
      break;
    factors.push_back((sum.op == Op::kAddProduct ? sign : -sign) *
                      program[sum.operands[0]].constant);
    inputs_.push_back(sum.operands[1]);
  }
  const std::array<size_t, 3>& in = program[rest].operands;
  const bool scaled = program[rest].op == Op::kMultiply && readers[rest] == 1 &&
                      is_constant(in[0]) != is_constant(in[1]);
  factors.push_back(scaled ? sign * program[in[is_constant(in[0]) ? 0 : 1]].constant : sign);
  inputs_.push_back(scaled ? in[is_constant(in[0]) ? 1 : 0] : rest);
  std::reverse(inputs_.begin(), inputs_.end());
  std::reverse_copy(factors.begin(), factors.end(), test_.factors.begin());
  test_.terms = factors.size();
}

void MaskedCondition::Run(Block& block, Ahead ahead, Mask& out) const {
  if (kind_ == Kind::kBits) {
    std::memcpy(out.data(), column_->bytes.data() + block.first / 8,
                BytesOf(Width::kBit, block.rows));
  } else if (kind_ == Kind::kCells) {
    TestCells(*column_, passing_.low, passing_.high, block.first, block.rows, out);
  } else if (kind_ == Kind::kSum) {
    std::array<const double*, kMostTerms> values = {};
    for (size_t i = 0; i < inputs_.size(); ++i) values[i] = block.values[inputs_[i]].values;
    TestValues(test_, values, ahead, out);
  } else {
    out = Combine(block);
  }
  if (op_ == Op::kNot || op_ == Op::kNotEqual) out = Opposite(out);
}

// A value in doubles can be missing, or a number that is true and yet not 1.
Mask MaskedCondition::Combine(Block& block) const {
  const auto test = [&](size_t input, const LinearTest& of_doubles) {
    Mask mask;
    TestValues(of_doubles, {block.values[input].values}, {}, mask);
    return mask;
  };
  const auto truth = [&](size_t input) {
    if (block.masks[input] != nullptr) return *block.masks[input];
    return Joined(test(input, {Op::kLess, 0}), test(input, {Op::kLess, 0, 1, {-1}}), std::bit_or());
  };
  if (op_ == Op::kNot) return truth(inputs_[0]);
  if (op_ == Op::kAnd) return Joined(truth(inputs_[0]), truth(inputs_[1]), std::bit_and());
  if (op_ == Op::kOr) return Joined(truth(inputs_[0]), truth(inputs_[1]), std::bit_or());
  const auto equals = [&](size_t input) {
    if (const Mask* mask = block.masks[input]) return std::array{Opposite(*mask), *mask};
    if (std::exchange(block.latest, input) != input)
      block.equals = {test(input, {Op::kEqual, 0}), test(input, {Op::kEqual, 1})};
    return block.equals;
  };
  const std::array<Mask, 2> first = equals(inputs_[0]);
  const std::array<Mask, 2> second = equals(inputs_[1]);
  return Joined(Joined(first[0], second[0], std::bit_and()),
                Joined(first[1], second[1], std::bit_and()), std::bit_or());
}

}  // namespace holdout
