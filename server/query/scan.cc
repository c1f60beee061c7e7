#include "server/query/scan.h"

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>

#include "server/base/status.h"
#include "server/privacy/grid.h"
#include "server/query/kernels.h"

namespace holdout {
namespace {

// Many x86 processors take far longer over subnormal numbers, so an expression could turn a secret
// into a delay. While this object lives, the thread treats them as zero.
class FlushSubnormals {
 public:
#if defined(__SSE2__)
  FlushSubnormals() { _mm_setcsr(saved_ | kFlushResultsAndOperands); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushResultsAndOperands = 0x8040;
  unsigned saved_ = _mm_getcsr();
#endif
};

struct alignas(64) Block {
  std::array<double, kBlockRows> values = {};
};

// The block of scratch space that each instruction writes. A block is used again after its last
// reader, so a long expression needs few, and they stay in the cache.
std::vector<size_t> AssignBlocks(const Program& program) {
  std::vector<size_t> readers(program.size());
  for (const Instruction& instruction : program) {
    for (size_t i = 0; i < OperandCount(instruction.op); ++i) ++readers[instruction.operands[i]];
  }
  std::vector<size_t> blocks;
  std::vector<size_t> spare;
  size_t made = 0;
  for (const Instruction& instruction : program) {
    for (size_t i = 0; i < OperandCount(instruction.op); ++i) {
      const size_t operand = instruction.operands[i];
      if (--readers[operand] == 0) spare.push_back(blocks[operand]);
    }
    if (spare.empty()) spare.push_back(made++);
    blocks.push_back(spare.back());
    spare.pop_back();
  }
  return blocks;
}

class BlockEvaluator {
 public:
  BlockEvaluator(const Table& dataset, const Table* own) : dataset_(dataset), own_(own) {}

  // Makes room for a program, and returns its blocks.
  std::vector<size_t> Prepare(const Program& program) {
    std::vector<size_t> blocks = AssignBlocks(program);
    scratch_.resize(std::max(scratch_.size(), 1 + *std::max_element(blocks.begin(), blocks.end())));
    results_.resize(std::max(results_.size(), blocks.size()));
    return blocks;
  }

  // A whole block of the program's values, of which the first `rows` belong to the rows from
  // `first` on. It is valid until the next call.
  const double* Evaluate(const Program& program, const std::vector<size_t>& blocks, size_t first,
                         size_t rows) {
    for (size_t i = 0; i < blocks.size(); ++i) {
      const Instruction& instruction = program[i];
      double* out = scratch_[blocks[i]].values.data();
      results_[i] = out;
      if (instruction.op == Op::kConstant) {
        std::fill_n(out, kBlockRows, instruction.constant);
      } else if (instruction.op != Op::kColumn) {
        const std::array<size_t, 3>& operands = instruction.operands;
        ApplyToBlock(instruction.op,
                     {results_[operands[0]], results_[operands[1]], results_[operands[2]]}, out);
      } else if (rows == kBlockRows) {
        results_[i] = Values(instruction.column) + first;
      } else {
        std::copy_n(Values(instruction.column) + first, rows, out);
      }
    }
    return results_[blocks.size() - 1];
  }

 private:
  const double* Values(size_t column) const {
    const size_t in_dataset = dataset_.columns.size();
    return (column < in_dataset ? dataset_.columns[column] : own_->columns[column - in_dataset])
        .data();
  }

  const Table& dataset_;
  const Table* own_;
  std::vector<Block> scratch_;
  std::vector<const double*> results_;  // By instruction.
};

}  // namespace

absl::Status CheckRange(Range range) {
  constexpr double kLargest = 1e150;
  if (!(std::abs(range.low) <= kLargest && std::abs(range.high) <= kLargest)) {
    return Invalid("range %g:%g: both ends must be numbers between -1e150 and 1e150.", range.low,
                   range.high);
  }
  if (range.high - range.low < 1 / kLargest) {
    return Invalid("range %g:%g: the low end must be below the high end.", range.low, range.high);
  }
  return absl::OkStatus();
}

std::vector<int64_t> Scan(const std::vector<BoundedProgram>& programs, const Table& dataset,
                          const Table* own) {
  BlockEvaluator evaluator(dataset, own);
  std::vector<std::vector<size_t>> blocks;
  blocks.reserve(programs.size());
  for (const BoundedProgram& bounded : programs)
    blocks.push_back(evaluator.Prepare(bounded.program));

  [[maybe_unused]] const FlushSubnormals flush;
  std::vector<int64_t> sums(programs.size());
  const auto all_rows = static_cast<size_t>(dataset.rows);
  for (size_t first = 0; first < all_rows; first += kBlockRows) {
    const size_t rows = std::min(kBlockRows, all_rows - first);
    for (size_t i = 0; i < programs.size(); ++i) {
      const Range range = programs[i].range;
      sums[i] += SumOnGrid(evaluator.Evaluate(programs[i].program, blocks[i], first, rows), rows,
                           range.low, kGrid / (range.high - range.low));
    }
  }
  return sums;
}

Column RowValues(const Program& program, const Table& dataset, const Table* own) {
  BlockEvaluator evaluator(dataset, own);
  const std::vector<size_t> blocks = evaluator.Prepare(program);
  [[maybe_unused]] const FlushSubnormals flush;
  Column values(dataset.rows);
  for (size_t first = 0; first < values.size(); first += kBlockRows) {
    const size_t rows = std::min(kBlockRows, values.size() - first);
    std::copy_n(evaluator.Evaluate(program, blocks, first, rows), rows, &values[first]);
  }
  return values;
}

}  // namespace holdout
