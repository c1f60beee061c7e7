// Which rows an answer is about. Cells come from the request, from the analyst's own file or from
// what the owner has published, and never from secret rows.

#pragma once

#include <set>
#include <string>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/query/cell_scan.h"
#include "server/question/validate.h"
#include "server/table/reader.h"

namespace holdout {

inline constexpr size_t kMaxCells = 10'000;

struct Segments {
  bool IsATable() const { return !partition.axes.empty(); }
  bool HasAllRows() const { return !IsATable() && partition.counts.empty(); }
  // The instructions of the filter that each mean repeats.
  size_t FilterSizeInEachMean() const { return IsATable() ? 0 : partition.counts.size(); }
  // The cell's name in each of the axes.
  std::vector<std::string> GroupsOf(size_t cell) const;
  // As instructions name them.
  std::set<size_t> ColumnsRead() const;
  // A condition that is false wherever a missing value keeps a row out of every cell.
  Program Condition() const;

  Partition partition;
  std::vector<std::vector<std::string>> names = {};  // Of each axis's places.
};

// `own` is the analyst's file with its cells, if the query has its columns.
absl::StatusOr<Segments> SegmentsOf(const v1::QueryRequest& request, const Schema& dataset,
                                    const ValidQuery& query, const Sheet* own);

// The columns of `by` and `then_by`, without their edges.
std::vector<std::string> ColumnsOfATable(const v1::QueryRequest& request);

// In the query language: a column's name, and a value of a column of this type.
std::string NameInAnExpression(absl::string_view name);
absl::StatusOr<std::string> LiteralOf(absl::string_view value, ColumnType type);

}  // namespace holdout
