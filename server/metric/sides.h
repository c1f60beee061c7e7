// A benchmark's rows, one side of the split at a time.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/metric/task.h"
#include "server/query/scan.h"
#include "server/table/table.h"

namespace holdout {

// A stored benchmark's table starts with the target `y`, which is 0 where there is none. It may
// have the column kClusterColumn, which numbers the clusters of each side from 0, and
// kWeightColumn, whose largest is 1. With clusters, kClusterKeyColumn tells one by its name. Its
// last column is kSideColumn, with kPublicRow for an open row and kPrivateRow for a sealed one.
inline constexpr const char* kClusterColumn = "cluster";
inline constexpr const char* kClusterKeyColumn = "cluster key";
inline constexpr const char* kWeightColumn = "weight";
inline constexpr const char* kSideColumn = " side";  // A file's names are trimmed.

// The public facts of a split. A unit is a cluster if there are clusters, and otherwise a row.
struct Split {
  int64_t open_units = 0;
  int64_t sealed_units = 0;
  int64_t largest_cluster = 0;  // In rows. It is 0 without clusters.
};

struct Figure;

struct Side {
  const Column& segments() const { return targets.columns.back(); }
  bool weighted() const { return targets.columns.size() > 2; }
  // Empty if there are none.
  const Column& weights() const;
  // A side that gives the same figure, and has few rows outside the figure's segment.
  const Side& For(const Figure& figure) const;

  // The column `y`, any weights, and then the number of each row's segment, which is empty if there
  // are none.
  Table targets;
  // What each model holds for these rows.
  std::vector<Table> models;
  Column clusters = {};  // Empty if there are none. Each is below the number of rows, and of units.
  int64_t units = 0;     // Of the whole side, even in the part for one segment.
  std::vector<Side> by_segment = {};
};

// A number for each of a benchmark's rows, which is below `count`, or -1 for a row in no segment.
struct SegmentNumbers {
  const Column* numbers = nullptr;
  size_t count = 0;
};

// The rows with this usage.
Side SideOf(const Table& benchmark, double usage, const std::vector<const Table*>& models,
            SegmentNumbers segments = {});

// One score that is asked for: a model's, or the difference between two models'.
struct Figure {
  std::vector<Task> tasks;  // One for each of its models.
  std::optional<double> segment = {};
  std::array<size_t, 2> models = {0, 1};  // Their places among the side's.
};

// Those of the side's rows that the figure is about. The time that it takes depends on them.
RowOrder RowsOf(const Figure& figure, const Side& side);

// The sum of `values` over each of the side's clusters. In this and the next, the part for one
// segment leaves out units whose value is 0.
Column ByCluster(const Column& values, const Side& side);

// From a value for each row to one for each unit. A row counts by its weight, and not at all
// outside the figure's segment. A cluster's sum is divided by the size of the largest. Without
// clusters, the values may be those of some rows from `first` on.
Column ByUnit(Column values, const Figure& figure, const Side& side, const Split& split,
              size_t first = 0);

// Each row's value as a share of its range. One that is missing counts as 0.
Column SharesOf(const BoundedProgram& bounded, const Side& side, const Table& predictions);

}  // namespace holdout
