// One pass over some of a file's records, which both surveys their cells and converts them.

#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "server/base/wording.h"
#include "server/table/column.h"
#include "server/table/column_survey.h"
#include "server/table/layout.h"

namespace holdout {

// What the cells so far say of a column.
struct ColumnFacts {
  ColumnSurvey survey;
  int64_t spelled_missing = 0;
  std::string spelling;  // The first of those.
};

// What a stretch of records says, apart from its cells' values.
struct RowFacts {
  void Append(const RowFacts& later);

  std::vector<ColumnFacts> columns;
  int64_t rows = 0;
  Examples ragged = {};
  Examples repeated_headers = {};
  Examples swallowing = {};  // Records whose quotes may have taken in the rows after them.
  int64_t skipped = 0;
  int64_t blank = 0;  // Those of them that could be rows of missing cells.
  int64_t blank_among_rows = 0;
  int64_t first_total = 0;  // The line of a row that starts like one of totals.
};

struct Rows {
  RowFacts facts;
  std::vector<Column> columns;
  std::vector<TextColumn> cells;
  TextColumn ids = {};
  Lines lines = {};
  absl::Status status = {};
  bool open_quote = false;  // The error is only that the text ends inside quotes.
  TextPosition end = {};    // Of the last whole record.
};

class RowReader {
 public:
  // `layout` and `options` must outlive it. The layout's text is not used.
  RowReader(const Layout& layout, const ReadOptions& options, const Schema& schema,
            std::optional<size_t> id_column);

  // The records from `start` on, in parts that were read in parallel.
  std::vector<Rows> Read(absl::string_view text, TextPosition start,
                         const std::vector<ColumnReading>& readings) const;

 private:
  struct PlainNumber;

  Rows ReadPart(absl::string_view text, TextPosition start, size_t most_rows,
                const std::vector<ColumnReading>& readings) const;
  size_t AddPlainRow(absl::string_view text, TextPosition at, std::vector<PlainNumber>& numbers,
                     Rows& rows) const;
  void AddRow(const Record& record, const std::vector<ColumnReading>& readings, Rows& rows) const;
  bool IsMissing(absl::string_view cell) const;
  bool RepeatsHeader(const Record& record) const;

  const Layout& layout_;
  const ReadOptions& options_;
  std::optional<size_t> id_column_;
  absl::flat_hash_set<std::string> missing_;
  std::bitset<256> starts_missing_;
  bool a_number_may_be_missing_ = false;
  absl::flat_hash_set<std::string> names_;  // In lower case.
  std::bitset<256> starts_name_;
  std::vector<bool> keeps_cells_;
};

}  // namespace holdout
