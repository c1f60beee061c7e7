#include "server/table/layout.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/other_formats.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr size_t kSampledRecords = 200;
constexpr absl::string_view kFence = "```";

// What the search for the header needs to know of a record.
struct Shape {
  enum class Cell : char { kMissing, kNumber, kText };

  bool HasNumber() const { return std::count(cells.begin(), cells.end(), Cell::kNumber) > 0; }

  TextPosition start;
  std::vector<Cell> cells;
  size_t filled = 0;
  size_t extent = 0;
  bool starts_quoted = false;
  bool comment = false;
  bool after_blank = false;
  bool names_the_ids = false;
  bool in_their_case = false;  // It has the ids' name letter for letter. `ID` may be Idaho.
};

bool IsNumber(absl::string_view cell) {
  return ParseNumber(cell, DecimalMark::kPoint) || ParseNumber(cell, DecimalMark::kComma);
}

absl::string_view NameOfIds(const ReadOptions& options) {
  return options.id_column.empty() ? "id" : absl::string_view(options.id_column);
}

// numpy.savetxt writes "# " before a header. It is no part of the ids' name.
absl::string_view WithoutCommentMark(absl::string_view name, const ReadOptions& options) {
  const absl::string_view rest = Trim(absl::StripPrefix(name, "#"));
  return absl::EqualsIgnoreCase(rest, NameOfIds(options)) ? rest : name;
}

// The first records that are not blank.
std::vector<Shape> Sample(absl::string_view text, char separator, TextPosition start,
                          const ReadOptions& options) {
  const std::vector<std::string> missing = MissingSpellings(options);
  std::vector<Shape> sample;
  bool after_blank = false;
  for (RecordReader reader(text, separator, start);
       sample.size() < kSampledRecords && reader.Next();) {
    const Record& record = reader.record();
    Shape shape = {record.start,
                   {},
                   record.Filled(),
                   record.Extent(),
                   record.starts_quoted,
                   absl::StartsWith(record.cells[0], "#"),
                   std::exchange(after_blank, record.Filled() == 0)};
    for (const absl::string_view cell : record.cells) {
      const bool absent = cell.empty() || IsPlaceholder(cell) ||
                          std::find(missing.begin(), missing.end(), cell) != missing.end();
      shape.cells.push_back(absent ? Shape::Cell::kMissing
                                   : (IsNumber(cell) ? Shape::Cell::kNumber : Shape::Cell::kText));
      const absl::string_view name = WithoutCommentMark(cell, options);
      if (absent || !absl::EqualsIgnoreCase(name, NameOfIds(options))) continue;
      shape.names_the_ids = true;
      shape.in_their_case = shape.in_their_case || name == NameOfIds(options);
    }
    if (shape.filled > 0) sample.push_back(std::move(shape));
  }
  return sample;
}

// The commonest number of cells in a record, the larger on a tie, and how many records have it.
std::pair<size_t, size_t> UsualWidth(const std::vector<Shape>& sample) {
  std::map<size_t, size_t> counts;
  for (const Shape& shape : sample) ++counts[shape.cells.size()];
  std::pair<size_t, size_t> usual = {0, 0};
  for (const auto& entry : counts) {
    if (entry.second >= usual.second) usual = entry;
  }
  return usual;
}

// Whether a record has text in a column that holds only numbers in all of `rows`.
bool HasTextAmongNumbers(const Shape& shape, std::span<const Shape> rows) {
  for (size_t column = 0; column < shape.cells.size(); ++column) {
    const auto any = [&](Shape::Cell kind) {
      return std::any_of(rows.begin(), rows.end(), [&](const Shape& row) {
        return column < row.cells.size() && row.cells[column] == kind;
      });
    };
    if (shape.cells[column] == Shape::Cell::kText && !any(Shape::Cell::kText) &&
        any(Shape::Cell::kNumber)) {
      return true;
    }
  }
  return false;
}

// A row that was taken for the header would be published. So the records above `header` are passed
// over only if they can be neither rows of a table this wide nor its real header, and if `header`
// stands out from the rows: by its types, by the ids' name, or by following comments.
bool MayPassOver(std::span<const Shape> sample, size_t header, size_t width) {
  const Shape& names = sample[header];
  if (names.HasNumber() && !names.in_their_case) return false;
  const std::span<const Shape> rows = sample.subspan(header + 1);
  const bool by_types = HasTextAmongNumbers(names, rows);
  bool set_apart = names.after_blank || names.names_the_ids;
  for (size_t i = header; i-- > 0;) {
    const Shape& above = sample[i];
    const bool may_be_a_row = above.cells.size() >= width && above.extent <= width &&
                              above.filled > 1 && !HasTextAmongNumbers(above, rows);
    const bool narrow =
        above.filled + 1 < width || ((above.comment || names.in_their_case) && above.filled == 1);
    const bool passes = by_types
                            ? !may_be_a_row && (above.filled == 1 || above.comment || set_apart)
                            : !may_be_a_row && narrow && (above.comment || names.in_their_case);
    if (!passes || above.names_the_ids) return false;
    set_apart = set_apart || above.after_blank;
  }
  return true;
}

// The first record, unless it is a title or a preamble above a full row of names.
size_t FindHeader(const std::vector<Shape>& sample, const ReadOptions& options) {
  const size_t usual = UsualWidth(sample).first;
  size_t width = 0;  // Without the empty cells that end every row.
  for (const Shape& shape : sample) {
    if (shape.cells.size() == usual) width = std::max(width, shape.extent);
  }
  auto header = std::find_if(sample.begin(), sample.end(), [&](const Shape& shape) {
    return shape.names_the_ids && shape.extent >= width;
  });
  if (header != sample.end() && !options.publishes_names) return header - sample.begin();
  if (header != sample.end() && MayPassOver(sample, header - sample.begin(), width))
    return header - sample.begin();
  header = std::find_if(sample.begin(), sample.end(), [&](const Shape& shape) {
    return shape.filled + 1 >= width &&
           (shape.comment ? shape.extent == width : shape.extent >= width);
  });
  const size_t place = header - sample.begin();
  return header != sample.end() && MayPassOver(sample, place, width) ? place : 0;
}

// The separator that splits the header, and the most records into the same number of cells. A
// comma comes last because it also stands in numbers. Without one, the table has a single column,
// unless one splits most lines below the first: that file is then refused for its rows' length.
char FindSeparator(absl::string_view text, TextPosition start, const ReadOptions& options) {
  char best = ',';
  size_t most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const std::vector<Shape> sample = Sample(text, separator, start, options);
    if (sample.empty()) continue;
    const bool declared = options.header_line > 0;
    const Shape& header = sample[declared ? 0 : FindHeader(sample, options)];
    if (separator == ' ' && (most > 0 || !header.starts_quoted)) continue;  // Only as R writes it.
    const auto [width, count] = UsualWidth(sample);
    if (header.cells.size() > 1 && count > most && (width > 1 || separator == ',')) {
      best = separator;
      most = count;
    }
    const size_t split = std::count_if(sample.begin(), sample.end(),
                                       [](const Shape& shape) { return shape.cells.size() > 1; });
    const bool below_a_title = split > 1 && 2 * split + 2 >= sample.size();
    if (most == 0 && !declared && separator != ' ' && below_a_title) best = separator;
  }
  return best;
}

TextPosition NextLine(absl::string_view text, TextPosition at) {
  const size_t end = std::min(text.find_first_of("\r\n", at.offset), text.size());
  return {std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()), at.line + 1};
}

absl::Status CheckNames(const Layout& layout, bool declared) {
  const std::vector<std::string>& names = layout.names;
  const auto unnamed = std::find(names.begin(), names.end(), "");
  if (names.empty() || unnamed != names.end()) {
    return Invalid(
        "column %d has no name on line %d. Name it or, if the names are on another line, pass "
        "⟦header_line⟧.",
        unnamed - names.begin() + layout.index_cells + 1, layout.header_line);
  }
  if (declared) return absl::OkStatus();
  // A row that was taken for the header would be published. Only pandas' 0, 1, 2 pass as names.
  int counted = 0;
  for (const std::string& name : names) {
    if (!IsNumber(name) || name == absl::StrCat(counted++)) continue;
    return Invalid(
        "line %d has the number %s where a column's name should be. Add a header or, if those are "
        "the names, pass ⟦header_line⟧ %d.",
        layout.header_line, Quoted(name), layout.header_line);
  }
  return absl::OkStatus();
}

// R's write.table starts each row with a quoted row name, and gives the header no cell for it.
bool HasRowNames(const std::vector<Shape>& rows, size_t header_cells) {
  return std::all_of(rows.begin(), rows.end(),
                     [&](const Shape& row) {
                       return row.starts_quoted && row.cells.size() == header_cells + 1;
                     }) &&
         std::any_of(rows.begin(), rows.end(),
                     [](const Shape& row) { return row.extent == row.cells.size(); });
}

absl::Status ReadHeader(TextPosition header, const ReadOptions& options, Layout& layout) {
  RecordReader reader(layout.text, layout.separator, header);
  if (!reader.Next()) {
    RETURN_IF_ERROR(reader.status());
    return Invalid("it has no line %d to read the column names from.", header.line);
  }
  if (reader.MayHaveSwallowedRows() && !options.LayoutIsDeclared()) {
    return Invalid(
        "a quoted name on line %d runs on over lines that look like rows. Remove the quote or, if "
        "that is the name, pass both ⟦header_line⟧ and ⟦separator⟧.",
        header.line);
  }
  const Record& record = reader.record();
  layout.header_line = header.line;
  layout.first_row = reader.position();
  const size_t extent = record.Extent();
  const size_t first = extent > 1 && record.cells[0].empty() ? 1 : 0;
  for (size_t i = first; i < extent; ++i) {
    const absl::string_view cell = record.cells[i];
    layout.names.push_back(NormalizeText(i == 0 ? WithoutCommentMark(cell, options) : cell));
  }
  const std::vector<Shape> rows = Sample(layout.text, layout.separator, layout.first_row, options);
  const bool row_names = record.starts_quoted && HasRowNames(rows, record.cells.size());
  layout.index_cells = first == 1 || row_names ? 1 : 0;
  // A title or a comment can have as many cells as the header below it.
  const bool set_apart =
      !rows.empty() && rows[0].after_blank &&
      !std::all_of(rows.begin(), rows.end(), [](const Shape& row) { return row.after_blank; });
  if ((set_apart || absl::StartsWith(record.cells[0], "# ")) && !rows.empty() &&
      !rows[0].HasNumber() && options.header_line == 0 && options.publishes_names &&
      options.id_column.empty()) {
    return Invalid(
        "the column names could be on line %d or on line %d. Say which with ⟦header_line⟧.",
        header.line, rows[0].start.line);
  }
  if (extent > 1 && !rows.empty() && !rows[0].HasNumber())
    layout.second_header = rows[0].start.line;
  return absl::OkStatus();
}

}  // namespace

absl::string_view WithoutTrailer(absl::string_view text) {
  absl::string_view body = absl::StripTrailingAsciiWhitespace(text);
  if (absl::StartsWith(text, kFence) && absl::ConsumeSuffix(&body, kFence)) return body;
  return absl::ConsumeSuffix(&body, "\x1a") ? body : text;
}

absl::StatusOr<Layout> FindLayout(absl::string_view text, const ReadOptions& options,
                                  Warnings& warnings) {
  Layout layout = {.text = WithoutTrailer(text)};
  text = layout.text;
  if (Trim(text).empty()) return Invalid("it is empty.");

  TextPosition start;
  std::optional<char> separator = options.separator;
  if (text.size() > 4 && absl::StartsWithIgnoreCase(text, "sep=")) {  // A line for Excel.
    separator = separator.value_or(text[4]);
    start = NextLine(text, start);
  } else if (absl::StartsWith(text, kFence)) {
    start = NextLine(text, start);
  }
  if (!options.LayoutIsDeclared()) RETURN_IF_ERROR(RefuseOtherText(text.substr(start.offset)));
  const bool declared = options.header_line > 0;
  if (declared) {
    for (start = {}; start.line < options.header_line && start.offset < text.size();) {
      start = NextLine(text, start);
    }
    start.line = options.header_line;
  }
  layout.separator = separator ? *separator : FindSeparator(text, start, options);

  if (const std::vector<Shape> sample = Sample(text, layout.separator, start, options);
      !declared && !sample.empty()) {
    const size_t header = FindHeader(sample, options);
    start = sample[header].start;
    if (header > 0) {
      warnings.push_back(absl::StrFormat(
          "the column names were found on line %d, and the lines above it were skipped.",
          start.line));
    }
  }
  RETURN_IF_ERROR(ReadHeader(start, options, layout));
  const bool names_the_ids =
      std::any_of(layout.names.begin(), layout.names.end(), [&](const std::string& name) {
        return options.publishes_names ? name == options.id_column
                                       : absl::EqualsIgnoreCase(name, options.id_column);
      });
  RETURN_IF_ERROR(CheckNames(layout, declared || names_the_ids));
  if (layout.index_cells > 0) {
    warnings.emplace_back("the first column has no name, so it was dropped as a row index.");
  }
  return layout;
}

}  // namespace holdout
