#include "server/query/pipeline.h"

#include <algorithm>

#include "server/privacy/grid.h"

namespace holdout {
namespace {

int64_t OnGrid(double value, double low, double scale) {
  std::array<double, kMostLanes> copies;
  copies.fill(value);
  return SumOnGrid({{{{copies.data(), 0}}}}, 1, low, scale);
}

}  // namespace

Pipeline::Pipeline(std::span<const BoundedProgram> programs, const Table& dataset, const Table* own)
    : programs_(programs.size()), rows_(dataset.rows) {
  std::vector<const Program*> parts;
  for (const BoundedProgram& bounded : programs) parts.push_back(&bounded.program);
  const Merged merged = Merge(parts);
  const std::vector<size_t> readers = CountReaders(merged);
  constants_.reserve(
      std::count_if(merged.program.begin(), merged.program.end(),
                    [](const Instruction& each) { return each.op == Op::kConstant; }));
  steps_.reserve(merged.program.size());

  std::vector<const double*> columns;
  for (const Instruction& instruction : merged.program) {
    Step& step = steps_.emplace_back(Step{instruction});
    if (instruction.op == Op::kConstant) {
      constants_.emplace_back().copies.fill(instruction.constant);
      step.source = constants_.back().copies.data();
    } else if (instruction.op == Op::kColumn) {
      const size_t in_dataset = dataset.columns.size();
      const size_t i = instruction.column;
      step.source = (i < in_dataset ? dataset.columns[i] : own->columns[i - in_dataset]).data();
      columns.push_back(step.source);
    } else {
      step.kernel = KernelFor(instruction.op);
    }
  }
  for (size_t i = 0; i < programs.size(); ++i) {
    const double low = programs[i].range.low;
    const double scale = kGrid / (programs[i].range.high - low);
    Step& step = steps_[merged.results[i]];
    step.totals.push_back({i, low, scale, {OnGrid(0, low, scale), OnGrid(1, low, scale)}});
    if (IsCondition(step.instruction.op) && readers[merged.results[i]] == 1)
      step.counter = CounterFor(step.instruction.op);
  }
  size_t fetched = 0;
  for (Step& step : steps_) {
    if (step.kernel != nullptr && fetched < columns.size()) step.ahead = columns[fetched++];
  }
  AssignBlocks(readers);
}

void Pipeline::AssignBlocks(std::vector<size_t> readers) {
  std::vector<size_t> spare;
  const auto read = [&](size_t place, size_t times) {
    readers[place] -= times;
    if (readers[place] == 0 && steps_[place].instruction.op != Op::kConstant)
      spare.push_back(steps_[place].block);
  };
  for (size_t place = 0; place < steps_.size(); ++place) {
    Step& step = steps_[place];
    if (step.instruction.op == Op::kConstant) continue;
    for (size_t i = 0; i < OperandCount(step.instruction.op); ++i)
      read(step.instruction.operands[i], 1);
    if (spare.empty()) spare.push_back(blocks_++);
    step.block = spare.back();
    spare.pop_back();
    read(place, step.totals.size());
  }
}

void Pipeline::AddSums(size_t first, Workspace& workspace, int64_t* sums) const {
  Run(first, workspace, sums);
}

Operand Pipeline::Values(size_t first, Workspace& workspace) const {
  Run(first, workspace, nullptr);
  return workspace.values_[steps_.size() - 1];
}

void Pipeline::Run(size_t first, Workspace& workspace, int64_t* sums) const {
  if (workspace.blocks_.size() < blocks_) workspace.blocks_.resize(blocks_);
  if (workspace.values_.size() < steps_.size()) workspace.values_.resize(steps_.size());
  const size_t rows = std::min(kBlockRows, rows_ - first);
  const bool more = first + 2 * kBlockRows <= rows_;
  Operand* values = workspace.values_.data();
  for (size_t place = 0; place < steps_.size(); ++place) {
    const Step& step = steps_[place];
    if (step.instruction.op == Op::kConstant) {
      values[place] = {step.source, 0};
    } else if (step.kernel == nullptr && rows == kBlockRows) {
      values[place] = {step.source + first};
    } else if (double* out = workspace.blocks_[step.block].values.data(); step.kernel == nullptr) {
      std::copy_n(step.source + first, rows, out);
      values[place] = {out};
    } else {
      const std::array<size_t, 3>& in = step.instruction.operands;
      const KernelCall call = {
          {values[in[0]], values[in[1]], values[in[2]]},
          more && step.ahead != nullptr ? step.ahead + first + kBlockRows : nullptr};
      if (step.counter != nullptr && rows == kBlockRows && sums != nullptr) {
        const Total& total = step.totals[0];
        const int64_t count = step.counter(call);
        sums[total.program] +=
            count * total.of_condition[1] + (int64_t{kBlockRows} - count) * total.of_condition[0];
        continue;
      }
      step.kernel(call, out);
      values[place] = {out};
    }
    if (sums == nullptr) continue;
    for (const Total& total : step.totals)
      sums[total.program] += SumOnGrid({{values[place]}}, rows, total.low, total.scale);
  }
}

}  // namespace holdout
