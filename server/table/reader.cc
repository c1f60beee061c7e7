#include "server/table/reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/column_survey.h"
#include "server/table/encoding.h"
#include "server/table/layout.h"
#include "server/table/text.h"
#include "server/table/unpack.h"

namespace holdout {
namespace {

constexpr size_t kMaxWarnings = 20;

using Cells = absl::Span<const absl::string_view>;

bool IsTotalLabel(absl::string_view cell) {
  const auto labels = {"total", "totals", "total:", "grand total", "sum", "summe", "gesamt"};
  return std::any_of(labels.begin(), labels.end(),
                     [&](const char* label) { return absl::EqualsIgnoreCase(cell, label); });
}

// Reads the rows twice: first to learn each column's type, then to convert the cells.
class SheetReader {
 public:
  SheetReader(const Layout& layout, const ReadOptions& options, Sheet& sheet)
      : layout_(layout), options_(options), sheet_(sheet), declared_(layout.names.size()) {}

  absl::Status Read() {
    RETURN_IF_ERROR(NameColumns());
    ASSIGN_OR_RETURN(const std::vector<ColumnSurvey> surveys, Survey());
    ASSIGN_OR_RETURN(const std::vector<ColumnReading> readings, Conclude(surveys));
    return Convert(readings);
  }

 private:
  // Visits every row's cells under the header's names. Blank rows are skipped, and a ragged one is
  // an error.
  absl::Status ForEachRow(absl::FunctionRef<void(Cells, int64_t line)> visit) {
    const size_t width = layout_.index_cells + layout_.names.size();
    Examples ragged;
    int64_t rows = 0;
    int64_t blank = 0;
    RecordReader reader(layout_.text, layout_.separator, layout_.first_row);
    while (reader.Next()) {
      const Record& record = reader.record();
      const size_t extent = record.Extent();
      // In a table of one column, "" is a row whose cell is missing.
      if (extent == 0 && !(width == 1 && record.starts_quoted)) {
        blank += record.cells.size() >= width ? 1 : 0;
        continue;
      }
      blank_among_rows_ = blank;
      if (++rows > options_.max_rows)
        return Invalid("it has more than %d rows, which is too many.", options_.max_rows);
      if (record.cells.size() < width || extent > width) {
        ragged.Add(
            [&] { return absl::StrCat("line ", record.start.line, " has ", record.cells.size()); });
        continue;
      }
      visit(Cells(record.cells).subspan(layout_.index_cells, layout_.names.size()),
            record.start.line);
    }
    RETURN_IF_ERROR(reader.status());
    if (ragged.empty()) return absl::OkStatus();
    return Invalid(
        "the header on line %d has %s, but %s. Every row needs the same number, a cell that holds "
        "the separator needs quotes, and --header-line names another header.",
        layout_.header_line, Count(static_cast<int64_t>(width), "cell"), ragged.ToString());
  }

  absl::StatusOr<size_t> Find(const std::string& name, absl::string_view purpose) const {
    if (const std::optional<size_t> column = sheet_.schema.Find(name)) return *column;
    Examples names;
    for (const std::string& known : layout_.names) names.Add([&] { return Backquoted(known); });
    return Invalid(
        "it has no column %s %s. Its columns are %s.%s", Backquoted(name), purpose,
        names.ToString(),
        layout_.index_cells > 0
            ? " If the unnamed first one is meant, give it that name, as pandas' index_label does."
            : DidYouMean(name, layout_.names));
  }

  absl::Status NameColumns() {
    sheet_.schema = Schema(MissingSpellings(options_));
    missing_.insert(sheet_.schema.missing().begin(), sheet_.schema.missing().end());
    missing_.insert("");
    for (const std::string& name : layout_.names) {
      if (!sheet_.schema.Add(name, ColumnType::kText)) {
        return Invalid("line %d names the column %s twice. Rename one.", layout_.header_line,
                       Backquoted(name));
      }
    }
    for (const auto& entry : options_.types) {
      ASSIGN_OR_RETURN(const size_t column, Find(entry.first, "for --type"));
      declared_[column] = entry.second;
    }
    if (!options_.id_column.empty()) {
      ASSIGN_OR_RETURN(sheet_.id_column, Find(options_.id_column, "of ids (see --id)"));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<ColumnSurvey>> Survey() {
    std::vector<ColumnSurvey> surveys(layout_.names.size());
    int64_t first_total = 0;
    RETURN_IF_ERROR(ForEachRow([&](Cells cells, int64_t line) {
      sheet_.lines.push_back(line);
      if (first_total == 0 && IsTotalLabel(cells[0])) first_total = line;
      for (size_t i = 0; i < cells.size(); ++i) {
        if (!missing_.contains(cells[i])) surveys[i].Add(cells[i], line, options_.default_missing);
      }
    }));
    if (sheet_.lines.empty()) return Invalid("it has a header but no rows.");
    if (blank_among_rows_ > 0) {
      sheet_.warnings.push_back(
          absl::StrCat("skipped ", Count(blank_among_rows_, "empty row"),
                       " among the others. To keep one, write NA in a cell of it."));
    }
    if (first_total == sheet_.lines.back() && !declared_[0]) {
      return Invalid(
          "line %d looks like a row of totals. Remove it or, if it is data, pass --type %s.",
          first_total, Quoted(layout_.names[0] + "=text"));
    }
    return surveys;
  }

  absl::StatusOr<std::vector<ColumnReading>> Conclude(const std::vector<ColumnSurvey>& surveys) {
    absl::flat_hash_set<DecimalMark> proven;
    for (const ColumnSurvey& survey : surveys) {
      if (const std::optional<DecimalMark> mark = survey.ProvenMark()) proven.insert(*mark);
    }
    ColumnContext context = {.all_numbers = options_.all_numbers,
                             .declared_mark = options_.decimal,
                             .separator = layout_.separator};
    // Between commas, a column such as "1,2" is as likely a list, and says nothing of the others.
    if (proven.size() == 1 && layout_.separator != ',') context.file_mark = *proven.begin();

    std::vector<ColumnReading> readings;
    for (size_t i = 0; i < surveys.size(); ++i) {
      context.name = layout_.names[i];
      context.declared = declared_[i];
      context.is_id = sheet_.id_column == i;
      ASSIGN_OR_RETURN(readings.emplace_back(), surveys[i].Conclude(context, sheet_.warnings));
      sheet_.schema.SetType(i, readings.back().type);
    }
    return readings;
  }

  absl::Status Convert(const std::vector<ColumnReading>& readings) {
    sheet_.columns.resize(readings.size());
    sheet_.cells.resize(options_.keep_cells ? readings.size() : 0);
    for (Column& column : sheet_.columns) column.reserve(sheet_.lines.size());
    std::vector<int64_t> spelled_missing(readings.size());
    std::vector<std::string> spellings(readings.size());
    RETURN_IF_ERROR(ForEachRow([&](Cells cells, int64_t /*line*/) {
      if (sheet_.id_column) sheet_.ids.push_back(NormalizeText(cells[*sheet_.id_column]));
      for (size_t i = 0; i < cells.size(); ++i) {
        const double value = missing_.contains(cells[i]) ? std::numeric_limits<double>::quiet_NaN()
                                                         : readings[i].Value(cells[i]);
        sheet_.columns[i].push_back(value);
        if (options_.keep_cells) sheet_.cells[i].push_back(NormalizeText(cells[i]));
        if (std::isnan(value) && !cells[i].empty() && spelled_missing[i]++ == 0) {
          spellings[i] = Quoted(cells[i]);
        }
      }
    }));
    Examples columns;
    for (size_t i = 0; i < readings.size(); ++i) {
      if (spelled_missing[i] == 0) continue;
      columns.Add([&] {
        return absl::StrFormat("%s such as %s in %s", Count(spelled_missing[i], "cell"),
                               spellings[i], Backquoted(layout_.names[i]));
      });
    }
    if (!columns.empty() && !options_.all_numbers) {
      sheet_.warnings.push_back(absl::StrFormat(
          "read as missing: %s. --missing and --no-default-missing change what counts.",
          columns.ToString()));
    }
    return absl::OkStatus();
  }

  const Layout& layout_;
  const ReadOptions& options_;
  Sheet& sheet_;
  std::vector<std::optional<ColumnType>> declared_;
  absl::flat_hash_set<std::string> missing_;
  int64_t blank_among_rows_ = 0;  // Those that could be rows of missing cells.
};

absl::Status ReadInto(std::string bytes, const ReadOptions& options, Sheet& sheet) {
  ASSIGN_OR_RETURN(bytes, Unpack(std::move(bytes), options.max_bytes));
  ASSIGN_OR_RETURN(bytes, ToUtf8(std::move(bytes), options.encoding, sheet.warnings));
  ASSIGN_OR_RETURN(const Layout layout, FindLayout(bytes, options, sheet.warnings));
  return SheetReader(layout, options, sheet).Read();
}

}  // namespace

absl::StatusOr<Sheet> ReadSheet(std::string bytes, const ReadOptions& options) {
  Sheet sheet = {.name = Excerpt(options.name, 100)};
  if (const absl::Status status = ReadInto(std::move(bytes), options, sheet); !status.ok()) {
    return Invalid("%s: %s", sheet.name, status.message());
  }
  if (const size_t count = sheet.warnings.size(); count > kMaxWarnings) {
    sheet.warnings.resize(kMaxWarnings);
    sheet.warnings.push_back(absl::StrCat(count - kMaxWarnings, " more warnings are not shown."));
  }
  for (std::string& warning : sheet.warnings) warning = absl::StrCat(sheet.name, ": ", warning);
  return sheet;
}

}  // namespace holdout
