#include "server/table/rows.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/system/thread_pool.h"
#include "server/table/cells.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr size_t kLeastPartBytes = size_t{1} << 18;

bool IsTotalLabel(absl::string_view cell) {
  if (cell.empty() || !absl::ascii_isalpha(cell[0])) return false;
  const auto labels = {"total", "totals", "total:", "grand total", "sum", "summe", "gesamt"};
  return std::any_of(labels.begin(), labels.end(),
                     [&](const char* label) { return absl::EqualsIgnoreCase(cell, label); });
}

// A name as it is compared with a later line. A file that was appended brings along its byte-order
// mark, which then keeps the quotes around its first name from being read.
std::string BareName(absl::string_view cell) {
  absl::ConsumePrefix(&cell, "\ufeff");
  absl::ConsumePrefix(&cell, "#");
  return absl::AsciiStrToLower(Trim(absl::StripSuffix(absl::StripPrefix(cell, "\""), "\"")));
}

void AddText(absl::string_view cell, TextColumn& texts) {
  IsAscii(cell) && !absl::StrContains(cell, '\r') ? texts.Add(cell)
                                                  : texts.Add(NormalizeText(cell));
}

}  // namespace

// A cell such as 42, -0.5 or 1.5e-07.
struct RowReader::PlainNumber {
  // False if the text does not start with one, or ends with it.
  bool ReadFrom(const char* begin, const char* end) {
    const auto is_digit = [](char c) { return static_cast<unsigned char>(c - '0') < 10; };
    const char* at = begin;
    uint64_t whole = 0;
    if (at < end && *at == '-') ++at;
    const char* digits = at;
    for (; at < end && is_digit(*at); ++at) whole = 10 * whole + (*at - '0');
    if (at == digits || at == end) return false;
    const char* point = at;
    has_point = *point == '.';
    value = static_cast<double>(static_cast<int64_t>(whole));
    if (has_point || digits != begin || at - digits > 15)
      at = fast_float::from_chars(begin, end, value).ptr;
    cell = {begin, static_cast<size_t>(at - begin)};
    may_mark_thousands = has_point && at - point >= 4 && (at == point + 4 || !is_digit(point[4]));
    return at < end;
  }

  absl::string_view cell;
  double value = 0;
  bool has_point = false;
  bool may_mark_thousands = false;
};

void RowFacts::Append(const RowFacts& later) {
  for (size_t i = 0; i < columns.size(); ++i) {
    columns[i].survey.Append(later.columns[i].survey);
    if (columns[i].spelled_missing == 0) columns[i].spelling = later.columns[i].spelling;
    columns[i].spelled_missing += later.columns[i].spelled_missing;
  }
  rows += later.rows;
  skipped += later.skipped;
  ragged.Append(later.ragged);
  repeated_headers.Append(later.repeated_headers);
  swallowing.Append(later.swallowing);
  if (later.rows > 0) blank_among_rows = blank + later.blank_among_rows;
  blank += later.blank;
  if (first_total == 0) first_total = later.first_total;
}

RowReader::RowReader(const Layout& layout, const ReadOptions& options, const Schema& schema,
                     std::optional<size_t> id_column)
    : layout_(layout),
      options_(options),
      id_column_(id_column),
      missing_(schema.missing().begin(), schema.missing().end()) {
  keeps_cells_.assign(schema.size(), options.keep_cells && options.only_cells.empty());
  for (const std::string& name : options.only_cells) {
    if (const std::optional<size_t> column = schema.Find(name)) keeps_cells_[*column] = true;
  }
  if (id_column) keeps_cells_[*id_column] = false;
  for (const std::string& spelling : missing_) {
    starts_missing_.set(static_cast<unsigned char>(spelling[0]));
    if (spelling[0] == '-' || absl::ascii_isdigit(spelling[0])) a_number_may_be_missing_ = true;
  }
  // A row can well be 0, 1, 2, or the `y` of a column `y` of y and n.
  const std::vector<std::string>& names = layout.names;
  const auto is_number = [](const std::string& name) {
    return ParseNumber(name, DecimalMark::kPoint).has_value();
  };
  if (std::all_of(names.begin(), names.end(), is_number)) return;
  if (names.size() == 1 && names[0].size() == 1) return;
  for (const std::string& name : names) {
    names_.insert(BareName(name));
    for (const char first :
         {absl::ascii_tolower(name[0]), absl::ascii_toupper(name[0]), '#', '\xef'})
      starts_name_.set(static_cast<unsigned char>(first));
  }
}

std::vector<Rows> RowReader::Read(absl::string_view text, TextPosition start,
                                  const std::vector<ColumnReading>& readings) const {
  ThreadPool& pool = ThreadPool::Shared();
  // A part takes some hundreds of bytes for each column, however few rows it has.
  const size_t step =
      std::max({kLeastPartBytes, 256 * readings.size(), text.size() / (8 * pool.threads())});
  std::vector<size_t> cuts = {start.offset};
  do {
    cuts.push_back(std::min(text.find('\n', cuts.back() + step), text.size() - 1) + 1);
  } while (cuts.back() < text.size());

  std::vector<int64_t> line_ends(cuts.size() - 1);
  pool.ForEach(line_ends.size(), [&](size_t i) {
    line_ends[i] = CountLineEnds(text.substr(cuts[i], cuts[i + 1] - cuts[i]));
  });
  std::vector<Rows> parts(line_ends.size());
  pool.ForEach(parts.size(), [&](size_t i) {
    const int64_t line = std::accumulate(line_ends.begin(), line_ends.begin() + i, start.line);
    const size_t most_rows =
        std::min<size_t>(line_ends[i], (cuts[i + 1] - cuts[i]) / readings.size()) + 1;
    parts[i] = ReadPart(text.substr(0, cuts[i + 1]), {cuts[i], line}, most_rows, readings);
  });
  // A part starts with a record if all before it end with one. From a cut that fell inside quotes,
  // the rest is read again in one piece.
  const auto cut_short = std::find_if(parts.begin(), parts.end() - 1,
                                      [](const Rows& part) { return !part.status.ok(); });
  if (cut_short == parts.end() - 1) return parts;
  parts.erase(cut_short + 1, parts.end());
  if (!parts.back().open_quote) return parts;
  parts.back().status = absl::OkStatus();
  parts.back().open_quote = false;
  parts.push_back(ReadPart(text, parts.back().end, 0, readings));
  return parts;
}

// Blank rows are skipped, and ragged ones are noted.
Rows RowReader::ReadPart(absl::string_view text, TextPosition start, size_t most_rows,
                         const std::vector<ColumnReading>& readings) const {
  const size_t width = layout_.index_cells + readings.size();
  Rows rows = {{std::vector<ColumnFacts>(readings.size())},
               std::vector<Column>(readings.size()),
               std::vector<TextColumn>(options_.keep_cells ? readings.size() : 0)};
  for (Column& column : rows.columns) column.reserve(most_rows);
  for (size_t i = 0; i < rows.cells.size(); ++i) {
    if (keeps_cells_[i]) rows.cells[i].Reserve(most_rows, (text.size() - start.offset) / width);
  }
  if (id_column_) rows.ids.Reserve(most_rows, (text.size() - start.offset) / width);
  RowFacts& facts = rows.facts;
  RecordReader reader(text, layout_.separator, start);
  // A line of plain numbers is split and converted in one step, while most lines are such.
  std::vector<PlainNumber> numbers(width);
  const bool may_be_plain =
      absl::StrContains(",;\t|", layout_.separator) &&
      std::count(readings.begin(), readings.end(), ColumnReading()) == std::ssize(readings);
  int64_t tries_left = may_be_plain ? 16 : 0;
  while (std::max(facts.rows, facts.skipped) <= options_.max_rows) {
    if (tries_left > 0) {
      const size_t next = AddPlainRow(text, reader.position(), numbers, rows);
      tries_left += next > 0 ? 1 : -1;
      if (next > 0) {
        reader.SkipLine(next);
        continue;
      }
    }
    if (!reader.Next()) break;
    const Record& record = reader.record();
    const size_t extent = record.Extent();
    // In a table of one column, "" is a row whose cell is missing.
    if (extent == 0 && !(width == 1 && record.starts_quoted)) {
      ++facts.skipped;
      facts.blank += record.cells.size() >= width ? 1 : 0;
      continue;
    }
    facts.blank_among_rows = facts.blank;
    ++facts.rows;
    const auto line = [&] { return absl::StrCat("line ", record.start.line); };
    if (reader.MayHaveSwallowedRows()) facts.swallowing.Add(line);
    if (record.cells.size() < width || extent > width) {
      facts.ragged.Add([&] { return absl::StrCat(line(), " has ", record.cells.size()); });
    } else {
      if (RepeatsHeader(record)) facts.repeated_headers.Add(line);
      AddRow(record, readings, rows);
    }
  }
  rows.status = reader.status();
  rows.open_quote = reader.open_quote();
  rows.end = rows.status.ok() ? reader.position() : reader.record().start;
  return rows;
}

// Returns where the next line starts, or 0 if this one is not plain, and then adds nothing.
size_t RowReader::AddPlainRow(absl::string_view text, TextPosition at,
                              std::vector<PlainNumber>& numbers, Rows& rows) const {
  const char* next = text.data() + at.offset;
  for (PlainNumber& number : numbers) {
    if (!number.ReadFrom(next, text.end()) || number.cell.size() > kMaxCellBytes ||
        (a_number_may_be_missing_ && IsMissing(number.cell)))
      return 0;
    next = number.cell.end();
    const bool last = &number == &numbers.back();
    if (last && *next == '\r' && next + 1 < text.end()) ++next;
    if (*next++ != (last ? '\n' : layout_.separator)) return 0;
  }
  rows.facts.blank_among_rows = rows.facts.blank;
  ++rows.facts.rows;
  rows.lines.Add(at.line);
  for (size_t i = 0; i < rows.columns.size(); ++i) {
    const PlainNumber& number = numbers[layout_.index_cells + i];
    ColumnSurvey& survey = rows.facts.columns[i].survey;
    if (number.may_mark_thousands) {
      survey.Add(number.cell, at.line, options_.default_missing);
    } else {
      survey.AddPlainNumber(number.cell, at.line, number.has_point);
    }
    rows.columns[i].push_back(number.value);
    if (id_column_ == i) rows.ids.Add(number.cell);
    if (!keeps_cells_[i]) continue;
    const bool fraction = number.cell.size() > 8 && number.value > 0 && number.value < 1;
    rows.cells[i].Add(fraction && !options_.keep_fractions ? "" : number.cell);
  }
  return next - text.data();
}

void RowReader::AddRow(const Record& record, const std::vector<ColumnReading>& readings,
                       Rows& rows) const {
  const absl::string_view* cells = record.cells.data() + layout_.index_cells;
  const int64_t line = record.start.line;
  rows.lines.Add(line);
  if (rows.facts.first_total == 0 && IsTotalLabel(cells[0])) rows.facts.first_total = line;
  if (id_column_) AddText(cells[*id_column_], rows.ids);
  for (size_t i = 0; i < readings.size(); ++i) {
    ColumnFacts& facts = rows.facts.columns[i];
    double value = NAN;
    if (!IsMissing(cells[i])) {
      value = facts.survey.Add(cells[i], line, options_.default_missing);
      if (readings[i] != ColumnReading()) value = readings[i].Value(cells[i]);
    }
    rows.columns[i].push_back(value);
    if (keeps_cells_[i]) AddText(cells[i], rows.cells[i]);
    if (std::isnan(value) && !cells[i].empty() && facts.spelled_missing++ == 0)
      facts.spelling = Quoted(cells[i]);
  }
}

// In any order and any letter case.
bool RowReader::RepeatsHeader(const Record& record) const {
  const auto cells = std::span(record.cells).subspan(layout_.index_cells, layout_.names.size());
  const auto may_be_a_name = [&](absl::string_view cell) {
    return !cell.empty() && starts_name_[static_cast<unsigned char>(cell[0])];
  };
  if (!std::all_of(cells.begin(), cells.end(), may_be_a_name)) return false;
  if (!names_.contains(BareName(cells[0]))) return false;
  absl::flat_hash_set<std::string> found;
  for (const absl::string_view cell : cells) found.insert(BareName(cell));
  return found == names_;
}

bool RowReader::IsMissing(absl::string_view cell) const {
  return cell.empty() ||
         (starts_missing_[static_cast<unsigned char>(cell[0])] && missing_.contains(cell));
}

}  // namespace holdout
