#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "server/base/secret.h"
#include "server/table/ids.h"
#include "server/table/reader.h"
#include "server/table/schema.h"

namespace holdout {

// Rows that a query can scan, and that whoever holds them can read: a file that was just sent.
struct Table {
  Schema schema;
  int64_t rows = 0;
  std::string id_column;
  std::optional<Ids> ids;  // Present if there is an id column.
  std::vector<Column> columns;
  TextColumn texts = {};  // One for each row, or none. No query reads them, but some metrics do.

  // One for each column, or none. Only a scan reads them, so only a session's dataset has any.
  std::vector<NarrowColumn> narrow = {};

  Width WidthOf(size_t column) const {
    return column < narrow.size() ? narrow[column].width : Width::kFloat64;
  }
};

// A stored dataset: its public facts, and rows that only guard/ can read.
struct SecretTable {
  explicit SecretTable(Table table, int64_t its_version = 0)
      : version(its_version),
        schema(table.schema),
        rows(table.rows),
        id_column(table.id_column),
        ids(std::exchange(table.ids, std::nullopt)),
        cells(std::move(table)) {}

  int64_t version;
  Schema schema;
  int64_t rows;
  std::string id_column;
  std::optional<Ids> ids;
  Secret<Table> cells;
};

// A dataset's table, sorted by id if it has ids. Empty and repeated ids are refused, by line.
absl::StatusOr<Table> MakeTable(Sheet sheet);

// Gives each column its declared width, or else one that follows from its type alone. With
// `by_cells` that is the narrowest that fits, which one row can decide.
absl::Status NarrowColumns(const std::map<std::string, Width>& declared, bool by_cells,
                           Table& table);

// The rows order[0], order[1] and so on.
Column Gather(const Column& column, const RowOrder& order);

TextColumn Gather(const TextColumn& texts, const RowOrder& order);

// Puts the row order[i] of every column in place i.
void Reorder(const RowOrder& order, std::vector<Column>& columns);

}  // namespace holdout
