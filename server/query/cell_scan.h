// Summing the rows of each cell of a table, in one scan.

#pragma once

#include <vector>

#include "server/query/scan.h"

namespace holdout {

// A column that sorts rows into places.
struct Axis {
  size_t places() const { return values.size() + (bins ? 1 : 0); }

  size_t column = 0;  // As an instruction names it.
  std::vector<double> values = {};
  bool bins = false;  // The values are then rising edges, and otherwise each is a place.
};

// A rule that reads one row, and puts it in at most one cell. The last axis runs fastest.
struct Partition {
  size_t cells() const {
    size_t count = 1;
    for (const Axis& axis : axes) count *= axis.places();
    return count + (has_rest ? 1 : 0);
  }

  Program counts = {};  // Whether a row counts at all. It is empty if all do.
  std::vector<Axis> axes = {};
  bool has_rest = false;  // One more cell takes the rows that count, but have no place.
};

// As for Scan.
double WorkOf(const Partition& partition, const std::vector<BoundedProgram>& programs,
              int64_t rows);

// For each cell in turn, the sums that Scan would give if each program were 0 on the rows outside
// that cell. No branch and no address depends on a row.
Secret<std::vector<int64_t>> ScanCells(const Partition& partition,
                                       const std::vector<BoundedProgram>& programs,
                                       const Table& dataset, const Table* own,
                                       ThreadPool& pool = ThreadPool::Shared());

// Each row's cell, or `cells()` if it has none. It is for a partition that reads no secret.
Column CellOfEachRow(const Partition& partition, const Table& dataset, const Table* own);

}  // namespace holdout
