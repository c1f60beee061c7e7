// The one reader of every file that users send. docs/files.md says what it takes.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/table/read_options.h"
#include "server/table/schema.h"

namespace holdout {

// One double a row: a number, 0 or 1, or a text's fingerprint. NaN is missing.
using Column = std::vector<double>;

// A file's table, in the file's order.
struct Sheet {
  std::string name;  // Of the file.
  Schema schema;
  std::vector<Column> columns;
  std::vector<int64_t> lines;  // Where each row starts.
  std::optional<size_t> id_column;
  std::vector<std::string> ids;                 // As written, if there is an id column.
  std::vector<std::vector<std::string>> cells;  // By column, as written, if asked for.
  Warnings warnings;
};

// Every error is INVALID_ARGUMENT. Errors and warnings start with the file's name and may quote
// its cells, so they go only to whoever sent it, and never to a log.
absl::StatusOr<Sheet> ReadSheet(std::string bytes, const ReadOptions& options);

}  // namespace holdout
