#include "server/query/narrow.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace holdout {

Program WithFloat32Constants(const Program& program, const Table& dataset) {
  Program rounded;
  rounded.reserve(program.size());
  std::vector<size_t> places;
  for (Instruction each : program) {
    const bool compares = each.op >= Op::kLess && each.op <= Op::kNotEqual;
    const std::array<size_t, 3> in = each.operands;
    for (size_t i = 0; i < OperandCount(each.op); ++i) {
      each.operands[i] = places[in[i]];
      if (!compares) continue;
      const Instruction& own = program[in[i]];
      const Instruction& other = program[in[1 - i]];
      if (own.op != Op::kConstant || !(std::abs(own.constant) <= FLT_MAX) ||
          other.op != Op::kColumn || dataset.WidthOf(other.column) != Width::kFloat32)
        continue;
      each.operands[i] = rounded.size();
      rounded.push_back({.constant = static_cast<float>(own.constant)});
    }
    places.push_back(rounded.size());
    rounded.push_back(each);
  }
  return rounded;
}

std::vector<Meaning> MeaningsOf(const NarrowColumn& category, const Program& program,
                                size_t place) {
  std::array<uint64_t, kCategories> fingerprints = {};
  std::memcpy(fingerprints.data(), category.bytes.data(), sizeof(fingerprints));
  std::vector<Meaning> few = {{0, NAN}};
  for (const Instruction& each : program) {
    const auto end = each.operands.begin() + OperandCount(each.op);
    if (each.op == Op::kIsMissing || std::find(each.operands.begin(), end, place) == end) continue;
    const Instruction& other = program[each.operands[each.operands[0] == place ? 1 : 0]];
    if ((each.op != Op::kEqual && each.op != Op::kNotEqual) || other.op != Op::kConstant ||
        few.size() == kCategories) {
      std::vector<Meaning> all;
      all.reserve(kCategories);
      for (const uint64_t bits : fingerprints)
        all.push_back({static_cast<double>(all.size()), std::bit_cast<double>(bits)});
      return all;
    }
    // It stays -1 if no row holds the text. The fingerprints are secret, so there is no branch on
    // them.
    int64_t code = -1;
    for (size_t i = 1; i < kCategories; ++i) {
      const uint64_t differs = fingerprints[i] ^ std::bit_cast<uint64_t>(other.constant);
      uint64_t mask = ((differs | -differs) >> 63) - 1;
      asm("" : "+r"(mask));  // Clang would see that this is a comparison, and branch on it.
      code += static_cast<int64_t>(mask & (i + 1));
    }
    if (!std::isnan(other.constant)) few.push_back({static_cast<double>(code), other.constant});
  }
  return few;
}

}  // namespace holdout
