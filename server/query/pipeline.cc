#include "server/query/pipeline.h"

#include <algorithm>

#include "server/privacy/grid.h"
#include "server/query/narrow.h"

namespace holdout {

int64_t OnGrid(double value, double low, double scale) {
  std::array<double, kMostLanes> copies;
  copies.fill(value);
  return SumOnGrid({copies.data(), 0}, 1, low, scale);
}

Pipeline::Pipeline(std::span<const BoundedProgram> programs, const Table& dataset, const Table* own,
                   Gives gives)
    : programs_(programs.size()), rows_(dataset.rows) {
  std::vector<const Program*> parts;
  std::vector<Program> rounded;
  rounded.reserve(programs.size());
  for (const BoundedProgram& bounded : programs)
    parts.push_back(&rounded.emplace_back(WithFloat32Constants(bounded.program, dataset)));
  const Merged merged = Merge(parts);
  const std::vector<size_t> readers = FindConditions(merged, dataset, gives);
  constants_.reserve(
      std::count_if(merged.program.begin(), merged.program.end(),
                    [](const Instruction& each) { return each.op == Op::kConstant; }));
  for (size_t place = 0; place < steps_.size(); ++place) {
    Step& step = steps_[place];
    const Instruction& instruction = step.instruction = merged.program[place];
    if (readers[place] == 0 || step.condition) continue;
    if (instruction.op == Op::kConstant) {
      constants_.emplace_back().copies.fill(instruction.constant);
      step.source = constants_.back().copies.data();
    } else if (instruction.op == Op::kColumn &&
               dataset.WidthOf(instruction.column) != Width::kFloat64) {
      step.narrow = &dataset.narrow[instruction.column];
      if (step.narrow->width == Width::kCategory)
        step.meanings = MeaningsOf(*step.narrow, merged.program, place);
    } else if (instruction.op == Op::kColumn) {
      const size_t in_dataset = dataset.columns.size();
      const size_t i = instruction.column;
      step.source = (i < in_dataset ? dataset.columns[i] : own->columns[i - in_dataset]).data();
    } else if (IsLink(instruction.op)) {
      AddLink(step, readers);
    } else {
      step.kernel = KernelFor(instruction.op);
      step.inputs.assign(instruction.operands.begin(),
                         instruction.operands.begin() + OperandCount(instruction.op));
    }
  }
  for (size_t i = 0; i < programs.size(); ++i) {
    const double low = programs[i].range.low;
    const double scale = kGrid / (programs[i].range.high - low);
    Step& step = steps_[merged.results[i]];
    step.totals.push_back({i, low, scale, {OnGrid(0, low, scale), OnGrid(1, low, scale)}});
  }
  for (size_t place = 0; place < steps_.size(); ++place) {
    const Step& step = steps_[place];
    if (step.source != nullptr || step.narrow != nullptr || step.condition || !step.inputs.empty())
      order_.push_back(place);
  }
  AssignFetches();
  AssignBlocks(readers);
}

// Makes a mask of each condition that nothing needs in doubles. It returns how many steps and
// totals then read each step.
std::vector<size_t> Pipeline::FindConditions(const Merged& merged, const Table& dataset,
                                             Gives gives) {
  const std::vector<size_t> all_readers = CountReaders(merged);
  steps_.resize(merged.program.size());
  std::vector<size_t> readers(steps_.size());
  std::vector<bool> in_doubles(steps_.size(), gives == Gives::kValues);
  for (const size_t result : merged.results) ++readers[result];
  for (size_t place = steps_.size(); place-- > 0;) {
    if (readers[place] == 0) continue;
    Step& step = steps_[place];
    if (!in_doubles[place])
      step.condition = MaskedCondition::Of(merged.program, place, all_readers, dataset);
    if (step.condition) step.inputs = step.condition->inputs();
    const Instruction& instruction = merged.program[place];
    for (const size_t input :
         step.condition
             ? std::span<const size_t>(step.inputs)
             : std::span<const size_t>(instruction.operands).first(OperandCount(instruction.op))) {
      ++readers[input];
      if (!step.condition || !step.condition->TakesMasks()) in_doubles[input] = true;
    }
  }
  return readers;
}

void Pipeline::AssignFetches() {
  std::vector<Step*> fetchers;
  for (Step& step : steps_) {
    if (step.kernel != nullptr || !step.chain.empty() ||
        (step.condition && step.condition->Fetches()))
      fetchers.push_back(&step);
  }
  size_t turn = 0;
  for (const Step& step : steps_) {
    if (step.instruction.op == Op::kColumn && step.source != nullptr && !fetchers.empty())
      fetchers[turn++ % fetchers.size()]->ahead.push_back(step.source);
  }
}

// Takes over the chain of an operand that nothing else reads, or starts one.
void Pipeline::AddLink(Step& step, const std::vector<size_t>& readers) {
  // Its inputs stay alive until a chain is run, so a long sum must not be one chain.
  constexpr size_t kMostLinks = 16;
  const auto extendable = [&](size_t place) {
    return readers[place] == 1 && !steps_[place].chain.empty() &&
           steps_[place].chain.size() < kMostLinks;
  };
  const Op op = step.instruction.op;
  const std::array<size_t, 3>& in = step.instruction.operands;
  const size_t count = OperandCount(op);
  const bool reversed = count == 2 && !extendable(in[0]) && extendable(in[1]);
  const size_t running = count == 3 ? in[2] : in[reversed ? 1 : 0];
  if (extendable(running)) {
    step.chain.swap(steps_[running].chain);
    step.inputs.swap(steps_[running].inputs);
  } else {
    step.chain = {{.others = {running, running}}};
    step.inputs = {running};
  }
  const Link& link =
      step.chain.emplace_back(Link{op, reversed, {count == 2 && !reversed ? in[1] : in[0], in[1]}});
  step.inputs.insert(step.inputs.end(), link.others.begin(), link.others.begin() + count - 1);
}

void Pipeline::AssignBlocks(std::vector<size_t> readers) {
  std::vector<size_t> spare;
  const auto read = [&](size_t place, size_t times) {
    readers[place] -= times;
    if (readers[place] == 0 && steps_[place].instruction.op != Op::kConstant)
      spare.push_back(steps_[place].block);
  };
  for (const size_t place : order_) {
    Step& step = steps_[place];
    if (step.instruction.op == Op::kConstant) continue;
    for (const size_t input : step.inputs) read(input, 1);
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
  if (workspace.values_.size() < steps_.size()) {
    workspace.values_.resize(steps_.size());
    workspace.masks_.resize(steps_.size());
  }
  const size_t rows = std::min(kBlockRows, rows_ - first);
  Operand* values = workspace.values_.data();
  MaskedCondition::Block block = {first, rows, values, workspace.masks_.data()};
  for (const size_t place : order_) {
    const Step& step = steps_[place];
    const Ahead ahead =
        first + 3 * kBlockRows <= rows_ ? Ahead{step.ahead, first + 2 * kBlockRows} : Ahead{};
    workspace.masks_[place] = nullptr;
    if (step.instruction.op == Op::kConstant) {
      values[place] = {step.source, 0};
    } else if (step.source != nullptr && rows == kBlockRows) {
      values[place] = {step.source + first};
    } else if (step.condition) {
      Mask& out = workspace.blocks_[step.block].mask;
      step.condition->Run(block, ahead, out);
      workspace.masks_[place] = &out;
      for (const Total& total : step.totals) {
        const int64_t count = CountBits(out, rows);
        sums[total.program] += count * total.of_condition[1] +
                               (static_cast<int64_t>(rows) - count) * total.of_condition[0];
      }
      continue;
    } else {
      double* out = workspace.blocks_[step.block].values.data();
      const std::array<size_t, 3>& in = step.instruction.operands;
      if (step.source != nullptr) std::copy_n(step.source + first, rows, out);
      if (step.narrow != nullptr) Widen(*step.narrow, step.meanings, first, rows, out);
      if (step.kernel != nullptr)
        step.kernel({values[in[0]], values[in[1]], values[in[2]]}, ahead, out);
      if (!step.chain.empty()) RunChain(step.chain, values, ahead, out);
      values[place] = {out};
    }
    if (sums == nullptr) continue;
    for (const Total& total : step.totals)
      sums[total.program] += SumOnGrid(values[place], rows, total.low, total.scale);
  }
}

}  // namespace holdout
