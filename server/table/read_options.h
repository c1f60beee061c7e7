#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "server/base/wording.h"
#include "server/table/narrow_column.h"
#include "server/table/schema.h"

namespace holdout {

struct Sheet;

enum class DecimalMark { kPoint, kComma };

// How to read a file. Whatever is empty is worked out from the file.
struct ReadOptions {
  // Whether the sender has said where the cells are, as a program does that wrote the file itself.
  bool LayoutIsDeclared() const { return separator && header_line > 0; }

  std::string name = "The file";  // For messages.
  std::string id_column;
  std::vector<std::pair<std::string, ColumnType>> types;
  std::map<std::string, Width> widths = {};  // For a dataset's columns.
  std::vector<std::string> missing;
  bool default_missing = true;
  std::optional<char> separator;
  std::optional<DecimalMark> decimal;
  std::string encoding;
  int64_t header_line = 0;
  bool publishes_names = true;  // A row that was taken for the header would be given away.
  bool keep_cells = false;      // Fill in Sheet::cells.
  std::vector<std::string> only_cells = {};  // If any are named, a CSV file's others stay empty.
  bool keep_fractions =
      true;  // Otherwise the text of a long number between 0 and 1 may be left out.
  bool values_of_ids = true;  // Otherwise the ids' column may stay empty, as Sheet::ids has them.
  bool all_numbers = false;   // Read every column as numbers, and any other cell as missing.
  int64_t max_bytes = int64_t{1} << 30;  // After unpacking.
  int64_t expected_rows = 0;             // Either of these saves growing the columns.
  int64_t expected_bytes = 0;
  int64_t max_rows = (int64_t{1} << 32) - 1;
  int64_t max_cells = int64_t{1} << 50;
  size_t segment_bytes = size_t{16} << 20;  // Of text, to hold at a time.
  bool long_cells = true;  // Otherwise the cells that are kept may average only 32 KiB a row.

  // Is told, as the file is read, how much memory it and the work on it will take, and may refuse.
  std::function<absl::Status(int64_t bytes)> hold = {};
  int64_t work_for_a_row = 48;  // In bytes, to join and score it.

  // Is shown the rows so far, after each segment of a long CSV file but the last, and may refuse.
  std::function<absl::Status(const Sheet& so_far)> meanwhile = {};
};

}  // namespace holdout
