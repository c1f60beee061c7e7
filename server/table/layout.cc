#include "server/table/layout.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr size_t kSampledRecords = 200;
constexpr absl::string_view kFence = "```";

// What the search for the header needs to know of a record.
struct Shape {
  TextPosition start;
  size_t cells = 0;
  size_t filled = 0;
  size_t extent = 0;
  size_t numbers = 0;
  bool starts_quoted = false;
  bool comment = false;
  bool after_blank = false;
  bool names_the_ids = false;
};

bool IsNumber(absl::string_view cell) {
  return ParseNumber(cell, DecimalMark::kPoint) || ParseNumber(cell, DecimalMark::kComma);
}

template <typename Cells>
bool Holds(const Cells& cells, absl::string_view name) {
  return !name.empty() && std::any_of(cells.begin(), cells.end(), [&](absl::string_view cell) {
    return absl::EqualsIgnoreCase(cell, name);
  });
}

// The first records that are not blank.
std::vector<Shape> Sample(absl::string_view text, char separator, TextPosition start,
                          absl::string_view id_column = "") {
  std::vector<Shape> sample;
  bool after_blank = false;
  for (RecordReader reader(text, separator, start);
       sample.size() < kSampledRecords && reader.Next();) {
    const Record& record = reader.record();
    const size_t filled = record.Filled();
    if (filled > 0) {
      const size_t numbers = std::count_if(record.cells.begin(), record.cells.end(), IsNumber);
      sample.push_back({record.start, record.cells.size(), filled, record.Extent(), numbers,
                        record.starts_quoted, absl::StartsWith(record.cells[0], "#"), after_blank,
                        Holds(record.cells, id_column)});
    }
    after_blank = filled == 0;
  }
  return sample;
}

// The commonest number of cells in a record, the larger on a tie, and how many records have it.
std::pair<size_t, size_t> UsualWidth(const std::vector<Shape>& sample) {
  std::map<size_t, size_t> counts;
  for (const Shape& shape : sample) ++counts[shape.cells];
  std::pair<size_t, size_t> usual = {0, 0};
  for (const auto& entry : counts) {
    if (entry.second >= usual.second) usual = entry;
  }
  return usual;
}

// The first record, unless it is a title or a preamble above a full row of names. A record of
// several cells is passed over only if it is a comment or a blank line sets it apart. A row taken
// for the header would be published, so below anything but comments the names must stand out from
// the rows: no number among them, and some in the row beneath. The name of the id column
// settles it.
size_t FindHeader(const std::vector<Shape>& sample) {
  const size_t width = UsualWidth(sample).first;
  for (size_t i = 0; i < sample.size(); ++i) {
    if (sample[i].names_the_ids && sample[i].cells == width) return i;
  }
  size_t extent = 0;
  for (const Shape& shape : sample) {
    if (shape.cells == width) extent = std::max(extent, shape.extent);
  }
  bool may_skip = true;
  bool only_comments = true;
  for (size_t i = 0; i < sample.size(); ++i) {
    const Shape& shape = sample[i];
    may_skip = may_skip || shape.after_blank;
    const bool full = shape.extent >= extent && shape.filled + 1 >= extent;
    if (full && !(shape.comment && shape.cells != width)) {
      const bool stands_out =
          shape.numbers == 0 && i + 1 < sample.size() && sample[i + 1].numbers > 0;
      return only_comments || (may_skip && stands_out) ? i : 0;
    }
    may_skip = may_skip && (shape.filled == 1 || shape.comment);
    only_comments = only_comments && shape.comment && shape.filled < extent;
  }
  return 0;
}

// The separator that splits the header, and the most records into the same number of cells. A
// comma comes last because it also stands in numbers. Without one, the table has a single column.
char FindSeparator(absl::string_view text, TextPosition start, absl::string_view id_column) {
  char best = ',';
  size_t most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const std::vector<Shape> sample = Sample(text, separator, start, id_column);
    if (sample.empty()) continue;
    const Shape& header = sample[FindHeader(sample)];
    if (separator == ' ' && (most > 0 || !header.starts_quoted)) continue;  // Only as R writes it.
    const auto [width, count] = UsualWidth(sample);
    if (header.cells > 1 && count > most && (width > 1 || separator == ',')) {
      best = separator;
      most = count;
    }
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
        "--header-line.",
        unnamed - names.begin() + layout.index_cells + 1, layout.header_line);
  }
  if (declared) return absl::OkStatus();
  // A row that was taken for the header would be published. Only pandas' 0, 1, 2 pass as names.
  int counted = 0;
  for (const std::string& name : names) {
    if (!IsNumber(name) || name == absl::StrCat(counted++)) continue;
    return Invalid(
        "line %d has the number %s where a column's name should be. Add a header or, if those are "
        "the names, pass --header-line %d.",
        layout.header_line, Quoted(name), layout.header_line);
  }
  return absl::OkStatus();
}

// R's write.table starts each row with a quoted row name, and gives the header no cell for it.
bool HasRowNames(const Layout& layout, size_t header_cells) {
  const std::vector<Shape> rows = Sample(layout.text, layout.separator, layout.first_row);
  return std::all_of(rows.begin(), rows.end(),
                     [&](const Shape& row) {
                       return row.starts_quoted && row.cells == header_cells + 1;
                     }) &&
         std::any_of(rows.begin(), rows.end(),
                     [](const Shape& row) { return row.extent == row.cells; });
}

absl::Status ReadHeader(TextPosition header, Layout& layout) {
  RecordReader reader(layout.text, layout.separator, header);
  if (!reader.Next()) {
    RETURN_IF_ERROR(reader.status());
    return Invalid("it has no line %d to read the column names from.", header.line);
  }
  const Record& record = reader.record();
  layout.header_line = header.line;
  layout.first_row = reader.position();
  const size_t extent = record.Extent();
  const size_t first = extent > 1 && record.cells[0].empty() ? 1 : 0;
  for (size_t i = first; i < extent; ++i) layout.names.push_back(NormalizeText(record.cells[i]));
  const bool row_names = record.starts_quoted && HasRowNames(layout, record.cells.size());
  layout.index_cells = first == 1 || row_names ? 1 : 0;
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
  const bool declared = options.header_line > 0;
  if (declared) {
    for (start = {}; start.line < options.header_line && start.offset < text.size();) {
      start = NextLine(text, start);
    }
    start.line = options.header_line;
  }
  layout.separator = separator ? *separator : FindSeparator(text, start, options.id_column);

  if (const std::vector<Shape> sample = Sample(text, layout.separator, start, options.id_column);
      !declared && !sample.empty()) {
    const size_t header = FindHeader(sample);
    start = sample[header].start;
    if (header > 0) {
      warnings.push_back(absl::StrFormat(
          "the column names were found on line %d, and the lines above it were skipped.",
          start.line));
    }
  }
  RETURN_IF_ERROR(ReadHeader(start, layout));
  RETURN_IF_ERROR(CheckNames(layout, declared || Holds(layout.names, options.id_column)));
  if (layout.index_cells > 0) {
    warnings.emplace_back("the first column has no name, so it was dropped as a row index.");
  }
  return layout;
}

}  // namespace holdout
