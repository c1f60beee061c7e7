#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/query/conditions.h"
#include "server/query/kernels.h"
#include "server/query/merge.h"
#include "server/query/scan.h"

namespace holdout {

// What SumOnGrid makes of one value.
int64_t OnGrid(double value, double low, double scale);

// Some programs bound to their tables, as the kernels to call on one block of rows. It is
// immutable, so threads can share it, each with a Workspace of its own.
class Pipeline {
 public:
  // Scratch blocks. One is used again after its last reader, so they are few and stay in the cache.
  class Workspace {
    friend class Pipeline;

    // The mask also keeps a load from waiting on a store to the same place in another page.
    struct alignas(64) Block {
      std::array<double, kBlockRows> values = {};
      Mask mask = {};
    };

    std::vector<Block> blocks_;
    std::vector<Operand> values_;     // By step.
    std::vector<const Mask*> masks_;  // Likewise. It is null for a step that gives doubles.
  };

  // Which of the two methods below it is for.
  enum class Gives { kSums, kValues };

  // The tables must outlive it. Its steps point into it, so it can be moved but not copied.
  Pipeline(Pipeline&&) = default;
  Pipeline(std::span<const BoundedProgram> programs, const Table& dataset, const Table* own,
           Gives gives = Gives::kValues);

  size_t programs() const { return programs_; }

  // Adds each program's sum over the block that starts at row `first` to `sums`.
  void AddSums(size_t first, Workspace& workspace, int64_t* sums) const;

  // The first program's values on that block. They are valid until the workspace is used again.
  Operand Values(size_t first, Workspace& workspace) const;

 private:
  struct alignas(64) Constant {
    std::array<double, kMostLanes> copies;
  };

  // A sum that is wanted of a step's values.
  struct Total {
    size_t program;
    double low;
    double scale;
    std::array<int64_t, 2> of_condition;  // What a row of 0 and one of 1 add.
  };

  // One of: a constant, a column, a kernel, a chain or a condition. One that has become part of a
  // later chain is none.
  struct Step {
    Instruction instruction;
    const double* source = nullptr;
    const NarrowColumn* narrow = nullptr;  // A column's, in place of `source`.
    std::vector<Meaning> meanings = {};
    Kernel kernel = nullptr;
    std::vector<Link> chain = {};
    std::vector<size_t> inputs = {};  // The places of the values that it reads.
    std::optional<MaskedCondition> condition = {};
    std::vector<const double*> ahead = {};  // The columns that it fetches.
    size_t block = 0;
    std::vector<Total> totals = {};
  };

  std::vector<size_t> FindConditions(const Merged& merged, const Table& dataset, Gives gives);
  void AddLink(Step& step, const std::vector<size_t>& readers);
  void AssignFetches();
  void AssignBlocks(std::vector<size_t> readers);
  void Run(size_t first, Workspace& workspace, int64_t* sums) const;

  size_t programs_;
  size_t rows_;
  size_t blocks_ = 0;
  std::vector<Constant> constants_;
  std::vector<Step> steps_;
  std::vector<size_t> order_;  // The places of the steps that are left.
};

}  // namespace holdout
