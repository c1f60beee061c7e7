#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/table/ids.h"
#include "server/table/reader.h"
#include "server/table/schema.h"

namespace holdout {

// Rows that a query can scan. `columns` is secret, and the rest is public.
struct Table {
  Schema schema;
  int64_t rows = 0;
  std::string id_column;
  std::optional<Ids> ids;  // Present if there is an id column.
  std::vector<Column> columns;
};

// A dataset's table, sorted by id if it has ids. Empty and repeated ids are refused, by line.
absl::StatusOr<Table> MakeTable(Sheet sheet);

using RowOrder = LongVector<size_t>;

// The rows order[0], order[1] and so on.
Column Gather(const Column& column, const RowOrder& order);

// Puts the row order[i] of every column in place i.
void Reorder(const RowOrder& order, std::vector<Column>& columns);

}  // namespace holdout
