#include "server/query/merge.h"

#include <bit>
#include <cstdint>
#include <tuple>

#include "absl/container/flat_hash_map.h"

namespace holdout {
namespace {

Instruction Renumbered(Instruction instruction, const std::vector<size_t>& places) {
  for (size_t i = 0; i < OperandCount(instruction.op); ++i)
    instruction.operands[i] = places[instruction.operands[i]];
  return instruction;
}

Merged Share(std::span<const Program* const> programs) {
  size_t size = 0;
  for (const Program* program : programs) size += program->size();
  absl::flat_hash_map<std::tuple<Op, std::array<size_t, 3>, uint64_t, size_t>, size_t> known;
  Merged merged;
  merged.program.reserve(size);
  for (const Program* program : programs) {
    std::vector<size_t> places;
    for (const Instruction& given : *program) {
      const Instruction next = Renumbered(given, places);
      size_t place = merged.program.size();
      if (size <= kMostShared) {
        place = known
                    .try_emplace({next.op, next.operands, std::bit_cast<uint64_t>(next.constant),
                                  next.column},
                                 place)
                    .first->second;
      }
      if (place == merged.program.size()) merged.program.push_back(next);
      places.push_back(place);
    }
    merged.results.push_back(places.back());
  }
  return merged;
}

void FoldProducts(Merged& merged) {
  const std::vector<size_t> readers = CountReaders(merged);
  for (Instruction& sum : merged.program) {
    for (const size_t side : {1, 0}) {
      if (sum.op != Op::kAdd && (sum.op != Op::kSubtract || side == 0)) continue;
      const Instruction& product = merged.program[sum.operands[side]];
      if (product.op != Op::kMultiply || readers[sum.operands[side]] != 1) continue;
      std::array<size_t, 3> operands = {product.operands[0], product.operands[1],
                                        sum.operands[1 - side]};
      if (merged.program[operands[1]].op == Op::kConstant) std::swap(operands[0], operands[1]);
      if (merged.program[operands[1]].op == Op::kConstant) continue;
      sum = {sum.op == Op::kAdd ? Op::kAddProduct : Op::kSubtractProduct, operands};
    }
  }
}

Merged WithoutUnread(const Merged& merged) {
  const std::vector<size_t> readers = CountReaders(merged);
  Merged kept;
  std::vector<size_t> places(readers.size());
  for (size_t i = 0; i < readers.size(); ++i) {
    places[i] = kept.program.size();
    if (readers[i] > 0) kept.program.push_back(Renumbered(merged.program[i], places));
  }
  for (const size_t result : merged.results) kept.results.push_back(places[result]);
  return kept;
}

}  // namespace

Merged Merge(std::span<const Program* const> programs) {
  Merged merged = Share(programs);
  FoldProducts(merged);
  return WithoutUnread(merged);
}

std::vector<size_t> CountReaders(const Merged& merged) {
  std::vector<size_t> readers(merged.program.size());
  for (const size_t result : merged.results) ++readers[result];
  for (size_t i = readers.size(); i-- > 0;) {
    const Instruction& instruction = merged.program[i];
    for (size_t j = 0; readers[i] > 0 && j < OperandCount(instruction.op); ++j)
      ++readers[instruction.operands[j]];
  }
  return readers;
}

}  // namespace holdout
