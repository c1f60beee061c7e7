// Conditions that are only counted, and so need one bit a row. Each gives what its instruction
// would give in doubles.

#pragma once

#include <optional>
#include <vector>

#include "server/base/range.h"
#include "server/query/mask_kernels.h"
#include "server/query/program.h"
#include "server/table/table.h"

namespace holdout {

// One instruction, with those before it that it has taken over. Immutable.
class MaskedCondition {
 public:
  // None if the instruction at `place` has no such form. The table must outlive it.
  static std::optional<MaskedCondition> Of(const Program& program, size_t place,
                                           const std::vector<size_t>& readers,
                                           const Table& dataset);

  // The places of the values that it reads.
  const std::vector<size_t>& inputs() const { return inputs_; }
  // Whether those may be masks. Otherwise they must be doubles.
  bool TakesMasks() const { return kind_ == Kind::kLogic; }
  bool Fetches() const { return kind_ == Kind::kSum; }

  // The block of `rows` rows from the row `first`. `masks` has a null for a value in doubles.
  struct Block {
    size_t first;
    size_t rows;
    const Operand* values;
    const Mask* const* masks;
    // Where the latest value in doubles is 0 and where it is 1, as many are compared with one
    // label.
    std::optional<size_t> latest = {};
    std::array<Mask, 2> equals = {};
  };
  // `out` may be one of the masks.
  void Run(Block& block, Ahead ahead, Mask& out) const;

 private:
  enum class Kind { kBits, kCells, kSum, kLogic };

  void Compare(const Program& program, const Instruction& comparison,
               const std::vector<size_t>& readers, const Table& dataset);
  Mask Combine(Block& block) const;

  Kind kind_ = Kind::kLogic;
  Op op_ = Op::kAnd;
  std::vector<size_t> inputs_;
  const NarrowColumn* column_ = nullptr;
  Range passing_;  // Of its cells. It is the other way round if none passes.
  LinearTest test_;
};

}  // namespace holdout
