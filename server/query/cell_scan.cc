#include "server/query/cell_scan.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfloat>
#include <cmath>
#include <memory>

#include "server/privacy/grid.h"
#include "server/query/cell_kernels.h"
#include "server/query/flush_subnormals.h"
#include "server/query/narrow.h"
#include "server/query/pipeline.h"

namespace holdout {
namespace {

constexpr size_t kBitsOnTheGrid = std::bit_width(static_cast<size_t>(kGrid));

using Block = std::array<double, kBlockRows + kCellsInAGroup>;

bool IsConstant(const BoundedProgram& bounded) {
  return bounded.program.size() == 1 && bounded.program[0].op == Op::kConstant;
}

// A partition, bound to its tables. It is immutable.
class CellFinder {
 public:
  CellFinder(const Partition& partition, const Table& dataset, const Table* own)
      : cells_(static_cast<double>(partition.cells())),
        rest_(partition.has_rest ? cells_ - 1 : cells_),
        rows_(dataset.rows),
        counts_(std::array{BoundedProgram{partition.counts.empty() ? Program{{.constant = 1}}
                                                                   : partition.counts}},
                dataset, own) {
    for (const Axis& axis : partition.axes) {
      BoundAxis& bound = axes_.emplace_back(BoundAxis{axis});
      const Width width = dataset.WidthOf(axis.column);
      const size_t in_dataset = dataset.columns.size();
      if (width == Width::kFloat64) {
        bound.source = (axis.column < in_dataset ? dataset.columns[axis.column]
                                                 : own->columns[axis.column - in_dataset])
                           .data();
        continue;
      }
      bound.narrow = &dataset.narrow[axis.column];
      Program comparisons = {{.op = Op::kColumn, .column = axis.column}};
      for (double& value : bound.axis.values) {
        if (width == Width::kFloat32 && std::abs(value) <= FLT_MAX)
          value = static_cast<float>(value);
        comparisons.push_back({.constant = value});
        comparisons.push_back({.op = Op::kEqual, .operands = {0, comparisons.size() - 1}});
      }
      if (width == Width::kCategory) bound.meanings = MeaningsOf(*bound.narrow, comparisons, 0);
    }
  }

  // Of the block that starts at the row `first`. What lies past the last row is in no cell.
  void Find(size_t first, Pipeline::Workspace& workspace, Block& cells) const {
    const size_t rows = std::min(kBlockRows, rows_ - std::min(first, rows_));
    if (rows > 0) {
      cells.fill(0);
      for (const BoundAxis& each : axes_) {
        const bool in_place = each.source != nullptr && rows == kBlockRows;
        Block copy;
        if (rows < kBlockRows) copy.fill(0);
        if (each.narrow != nullptr) Widen(*each.narrow, each.meanings, first, rows, copy.data());
        if (each.source != nullptr && !in_place)
          std::copy_n(each.source + first, rows, copy.data());
        FollowAxis(in_place ? each.source + first : copy.data(), each.axis.values, each.axis.bins,
                   cells.data());
      }
      SettleCells(counts_.Values(first, workspace), rest_, cells_, cells.data());
    }
    std::fill(cells.begin() + static_cast<ptrdiff_t>(rows), cells.end(), cells_);
  }

 private:
  struct BoundAxis {
    Axis axis;
    const double* source = nullptr;
    const NarrowColumn* narrow = nullptr;
    std::vector<Meaning> meanings = {};
  };

  double cells_;
  double rest_;
  size_t rows_;
  Pipeline counts_;
  std::vector<BoundAxis> axes_;
};

}  // namespace

double WorkOf(const Partition& partition, const std::vector<BoundedProgram>& programs,
              int64_t rows) {
  auto for_a_row = static_cast<double>(partition.counts.size());
  for (const Axis& axis : partition.axes) for_a_row += static_cast<double>(axis.values.size());
  for (const BoundedProgram& each : programs)
    for_a_row +=
        static_cast<double>(partition.cells() * (IsConstant(each) ? 1 : kBitsOnTheGrid)) / 16;
  return WorkOf(programs, rows) + for_a_row * static_cast<double>(rows);
}

Secret<std::vector<int64_t>> ScanCells(const Partition& partition,
                                       const std::vector<BoundedProgram>& programs,
                                       const Table& dataset, const Table* own, ThreadPool& pool) {
  const CellFinder finder(partition, dataset, own);
  std::vector<Pipeline> pipelines;
  pipelines.reserve(programs.size());
  for (const BoundedProgram& each : programs)
    pipelines.emplace_back(std::span(&each, 1), dataset, own);
  const size_t cells = partition.cells();
  const auto rows = static_cast<size_t>(dataset.rows);
  const size_t bits = std::bit_width(cells);
  const size_t low_bits = (bits + 1) / 2;

  // Each program's sums over the rows of each cell, and then the numbers of those rows.
  std::vector<std::atomic<int64_t>> totals((programs.size() + 1) * cells);
  std::atomic<size_t> next = 0;
  const auto sum_batches = [&](size_t /*worker*/) {
    const FlushSubnormals flush;
    Pipeline::Workspace workspace;
    std::vector<int64_t> sums(totals.size());
    std::vector<Plane> lows(size_t{1} << low_bits);
    std::vector<Plane> highs(size_t{1} << (bits - low_bits));
    Planes batch = {};
    Plane everyone;
    everyone.words.fill(~uint32_t{0});
    Block block;
    for (size_t first = 0; (first = next.fetch_add(kBatchRows)) < rows;) {
      for (size_t i = 0; i < kBatchRows / kBlockRows; ++i) {
        finder.Find(first + i * kBlockRows, workspace, block);
        ToWords({block.data()}, 0, 1, i, batch);
      }
      Transpose(batch);
      MasksOf(std::span(batch).first(low_bits), lows.data());
      MasksOf(std::span(batch).subspan(low_bits, bits - low_bits), highs.data());
      CountRows(highs, lows, everyone, 1, std::span(sums).last(cells));
      for (size_t p = 0; p < programs.size(); ++p) {
        if (IsConstant(programs[p])) continue;
        const Range range = programs[p].range;
        for (size_t i = 0; i < kBatchRows / kBlockRows && first + i * kBlockRows < rows; ++i)
          ToWords(pipelines[p].Values(first + i * kBlockRows, workspace), range.low,
                  kGrid / (range.high - range.low), i, batch);
        Transpose(batch);
        for (size_t bit = 0; bit < kBitsOnTheGrid; ++bit)
          CountRows(highs, lows, batch[bit], int64_t{1} << bit,
                    std::span(sums).subspan(p * cells, cells));
      }
    }
    for (size_t i = 0; i < sums.size(); ++i) totals[i] += sums[i];
  };
  pool.ForEach(WorkOf(partition, programs, dataset.rows) < kWorkToShare ? 1 : pool.threads(),
               sum_batches);

  std::vector<int64_t> sums(cells * programs.size());
  for (size_t p = 0; p < programs.size(); ++p) {
    const Range range = programs[p].range;
    const double scale = kGrid / (range.high - range.low);
    const int64_t outside = OnGrid(0, range.low, scale);
    const int64_t constant =
        IsConstant(programs[p]) ? OnGrid(programs[p].program[0].constant, range.low, scale) : 0;
    for (size_t cell = 0; cell < cells; ++cell) {
      const int64_t inside = totals[programs.size() * cells + cell];
      sums[cell * programs.size() + p] =
          totals[p * cells + cell] + inside * constant + (dataset.rows - inside) * outside;
    }
  }
  return Secret(std::move(sums));
}

Column CellOfEachRow(const Partition& partition, const Table& dataset, const Table* own) {
  const CellFinder finder(partition, dataset, own);
  const FlushSubnormals flush;
  Pipeline::Workspace workspace;
  Block block;
  Column cells(dataset.rows);
  for (size_t first = 0; first < cells.size(); first += kBlockRows) {
    finder.Find(first, workspace, block);
    std::copy_n(block.begin(), std::min(kBlockRows, cells.size() - first), &cells[first]);
  }
  return cells;
}

}  // namespace holdout
