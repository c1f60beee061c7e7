#include "server/table/reader.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/system/thread_pool.h"
#include "server/table/cells.h"
#include "server/table/encoding.h"
#include "server/table/json_records.h"
#include "server/table/json_sheet.h"
#include "server/table/layout.h"
#include "server/table/rows.h"
#include "server/table/typed_sheet.h"
#include "server/table/unpack.h"

namespace holdout {
namespace {

constexpr size_t kMaxWarnings = 20;
constexpr size_t kMaxRowBytes = size_t{32} << 20;
constexpr absl::string_view kBackslashHint =
    " The file has a backslash before a quote, which is how Spark writes one, and is not read. In "
    R"(Spark, save it with the option escape='"'.)";

// Builds a sheet from one segment of text after another. A segment is converted as the columns were
// read so far, and once more if its cells show that to be wrong.
class SheetReader {
 public:
  SheetReader(const Layout& layout, const ReadOptions& options, Sheet& sheet)
      : layout_(layout),
        options_(options),
        sheet_(sheet),
        declared_(layout.names.size()),
        readings_(layout.names.size()),
        facts_{std::vector<ColumnFacts>(layout.names.size())} {
    sheet_.separator = layout.separator;
    sheet_.columns.resize(readings_.size());
    sheet_.cells.resize(options_.keep_cells ? readings_.size() : 0);
  }

  absl::Status NameColumns() {
    sheet_.schema = Schema(MissingSpellings(options_));
    for (const std::string& name : layout_.names) {
      if (!sheet_.schema.Add(name, ColumnType::kText)) {
        return Invalid(
            "line %d names the column %s twice. Rename one or, if the header has two rows, join "
            "them into one.",
            layout_.header_line, Backquoted(name));
      }
    }
    for (const auto& entry : options_.types) {
      ASSIGN_OR_RETURN(const size_t column, Find(entry.first, "for ⟦types⟧"));
      declared_[column] = entry.second;
    }
    if (!options_.id_column.empty()) {
      ASSIGN_OR_RETURN(sheet_.id_column, Find(options_.id_column, "of ids (see ⟦id_column⟧)"));
    }
    return absl::OkStatus();
  }

  // Returns where the next segment starts.
  absl::StatusOr<TextPosition> Add(absl::string_view text, TextPosition start, bool last) {
    if (start.offset >= text.size()) return start;
    RETURN_IF_ERROR(AccountFor(sheet_, options_, text_bytes_ += text.size(), text.size()));
    const RowReader reader(layout_, options_, sheet_.schema, sheet_.id_column);
    std::vector<Rows> parts = reader.Read(text, start, readings_);
    RowFacts facts = With(parts);
    if (std::max(facts.rows, facts.skipped) > options_.max_rows)
      return Invalid("it has more than %d rows, which is too many.", options_.max_rows);
    if (facts.rows * std::ssize(readings_) > options_.max_cells) {
      return Invalid("it has more than the limit of %d cells. Send only the columns that you use.",
                     options_.max_cells);
    }
    for (const Rows& part : parts) {
      if (part.status.ok() && part.facts.ragged.empty()) continue;
      if (absl::StrContains(text, R"(\")")) hint_ = kBackslashHint;
      if (!part.status.ok() && (last || !part.open_quote))
        return Invalid("%s%s", part.status.message(), hint_);
    }
    if (Revise(facts, start.line)) {
      parts = reader.Read(text, start, readings_);
      facts = With(parts);
    }
    facts_ = std::move(facts);
    Keep(parts);
    return parts.back().end;
  }

  absl::Status Finish() {
    RETURN_IF_ERROR(CheckRowsAreRows());
    RETURN_IF_ERROR(AccountFor(sheet_, options_, text_bytes_, 0));
    if (facts_.blank_among_rows > 0) {
      sheet_.warnings.push_back(
          absl::StrCat("skipped ", Count(facts_.blank_among_rows, "empty row"),
                       " among the others. To keep one, write NA in a cell of it."));
    }
    const std::vector<absl::StatusOr<ColumnReading>> readings = Conclude(facts_, sheet_.warnings);
    for (size_t i = 0; i < readings.size(); ++i) {
      RETURN_IF_ERROR(readings[i].status());
      sheet_.schema.SetType(i, readings[i]->type);
    }
    WarnOfMissing();
    return revised_too_late_;
  }

 private:
  // Refuses the lines that would add a row to the table, or take one away.
  absl::Status CheckRowsAreRows() {
    if (!facts_.ragged.empty()) {
      return Invalid(
          "the header on line %d has %s, but %s. Every row needs the same number, a cell that "
          "holds the separator needs quotes, and ⟦header_line⟧ names another header.%s",
          layout_.header_line,
          Count(static_cast<int64_t>(layout_.index_cells + readings_.size()), "cell"),
          facts_.ragged.ToString(), hint_);
    }
    if (facts_.rows == 0) return Invalid("it has a header but no rows.");
    const std::string as_text = Quoted(layout_.names[0] + "=text");
    if (!facts_.repeated_headers.empty() && !declared_[0]) {
      return Invalid(
          "the header is repeated on %s, as when files are joined. Remove the repeats or, if they "
          "are data, pass ⟦types⟧ %s.",
          facts_.repeated_headers.ToString(), as_text);
    }
    if (facts_.first_total == sheet_.lines[facts_.rows - 1] && !declared_[0]) {
      return Invalid(
          "line %d looks like a row of totals. Remove it or, if it is data, pass ⟦types⟧ %s.",
          facts_.first_total, as_text);
    }
    if (facts_.swallowing.empty() || options_.LayoutIsDeclared()) return absl::OkStatus();
    return Invalid(
        "a quote on %s opens a cell that runs on over lines which look like rows of their own. If "
        "it is part of the text, put that cell in quotes and write its own quotes as two. If the "
        "cell is that long, pass both ⟦header_line⟧ and ⟦separator⟧.",
        facts_.swallowing.ToString());
  }

  absl::StatusOr<size_t> Find(const std::string& name, absl::string_view purpose) const {
    if (const std::optional<size_t> column = sheet_.schema.Find(name)) return *column;
    Examples names;
    for (const std::string& known : layout_.names) names.Add([&] { return Backquoted(known); });
    return Invalid(
        "it has no column %s %s. Its columns are %s, from line %d (see ⟦header_line⟧).%s",
        Backquoted(name), purpose, names.ToString(), layout_.header_line,
        layout_.index_cells > 0
            ? " If the unnamed first one is meant, give it that name, as pandas' index_label does."
            : DidYouMean(name, layout_.names));
  }

  RowFacts With(const std::vector<Rows>& parts) const {
    RowFacts facts = facts_;
    for (const Rows& part : parts) facts.Append(part.facts);
    return facts;
  }

  std::vector<absl::StatusOr<ColumnReading>> Conclude(const RowFacts& facts,
                                                      Warnings& warnings) const {
    absl::flat_hash_set<DecimalMark> proven;
    for (const ColumnFacts& column : facts.columns) {
      if (const std::optional<DecimalMark> mark = column.survey.ProvenMark()) proven.insert(*mark);
    }
    ColumnContext context = {.all_numbers = options_.all_numbers,
                             .declared_mark = options_.decimal,
                             .separator = layout_.separator,
                             .second_header = layout_.second_header};
    // Between commas, a column such as "1,2" is as likely a list, and says nothing of the others.
    if (proven.size() == 1 && layout_.separator != ',') context.file_mark = *proven.begin();

    std::vector<absl::StatusOr<ColumnReading>> readings;
    for (size_t i = 0; i < facts.columns.size(); ++i) {
      context.name = layout_.names[i];
      context.declared = declared_[i];
      context.is_id = sheet_.id_column == i;
      readings.push_back(facts.columns[i].survey.Conclude(context, warnings));
    }
    return readings;
  }

  // Whether `facts` change any column's reading. The text before `line` is gone by now.
  bool Revise(const RowFacts& facts, int64_t line) {
    Warnings unused;
    const std::vector<absl::StatusOr<ColumnReading>> readings = Conclude(facts, unused);
    bool changed = false;
    for (size_t i = 0; i < readings.size(); ++i) {
      if (!readings[i].ok() || *readings[i] == readings_[i]) continue;
      if (!facts_.columns[i].survey.ReadsAlike(readings_[i], *readings[i])) {
        revised_too_late_.Update(
            Invalid("column %s reads one way before line %d and another after it. A file this "
                    "large is read only once, so say which with %s.",
                    Backquoted(layout_.names[i]), line,
                    readings[i]->type == readings_[i].type ? "⟦decimal⟧" : "⟦types⟧"));
      }
      readings_[i] = *readings[i];
      sheet_.schema.SetType(i, readings_[i].type);
      changed = true;
    }
    return changed;
  }

  // What is reserved but never used takes no memory, unless there are many columns.
  void Reserve(size_t column, const Rows& sample) {
    const double segments =
        static_cast<double>(options_.expected_bytes) / static_cast<double>(text_bytes_);
    const auto likely = std::max(options_.expected_rows,
                                 static_cast<int64_t>(segments * static_cast<double>(facts_.rows)));
    const size_t rows = std::max(facts_.rows, readings_.size() <= 16 ? likely : 0);
    const auto reserve = [&](TextColumn& texts, const TextColumn& first) {
      if (first.size() > 0)
        texts.Reserve(rows, rows * std::min<size_t>(first.bytes() / first.size() + 2, 64));
    };
    if (HasValues(column)) sheet_.columns[column].reserve(rows);
    if (options_.keep_cells) reserve(sheet_.cells[column], sample.cells[column]);
    if (sheet_.id_column == column) reserve(sheet_.ids, sample.ids);
  }

  bool HasValues(size_t column) const {
    return options_.values_of_ids || sheet_.id_column != column;
  }

  void Keep(const std::vector<Rows>& parts) {
    ThreadPool::Shared().ForEachRange(
        readings_.size(), 1 + readings_.size() / 16, [&](size_t begin, size_t end) {
          for (size_t i = begin; i < end; ++i) {
            if (sheet_.lines.size() == 0) Reserve(i, parts[0]);
            Column& column = sheet_.columns[i];
            for (const Rows& part : parts) {
              if (HasValues(i))
                column.insert(column.end(), part.columns[i].begin(), part.columns[i].end());
              if (options_.keep_cells) sheet_.cells[i].Append(part.cells[i]);
              if (sheet_.id_column == i) sheet_.ids.Append(part.ids);
            }
          }
        });
    for (const Rows& part : parts) sheet_.lines.Append(part.lines);
  }

  void WarnOfMissing() {
    Examples columns;
    for (size_t i = 0; i < readings_.size(); ++i) {
      const ColumnFacts& facts = facts_.columns[i];
      if (facts.spelled_missing == 0) continue;
      columns.Add([&] {
        return absl::StrFormat("%s such as %s in %s", Count(facts.spelled_missing, "cell"),
                               facts.spelling, Backquoted(layout_.names[i]));
      });
    }
    if (columns.empty() || options_.all_numbers) return;
    sheet_.warnings.push_back(absl::StrFormat(
        "read as missing: %s. ⟦missing⟧ and ⟦no_default_missing⟧ change what counts.",
        columns.ToString()));
  }

  const Layout& layout_;
  const ReadOptions& options_;
  Sheet& sheet_;
  std::vector<std::optional<ColumnType>> declared_;
  std::vector<ColumnReading> readings_;
  RowFacts facts_;
  size_t text_bytes_ = 0;
  absl::Status revised_too_late_;
  absl::string_view hint_;  // At what may have broken the records.
};

// Up to the last line end. A "\r" at the very end may be half of one.
absl::string_view WholeLines(absl::string_view text) {
  const size_t newline = text.rfind('\n');
  return text.substr(
      0,
      (newline != absl::string_view::npos ? newline : text.substr(0, text.size() - 1).rfind('\r')) +
          1);
}

absl::Status ReadInto(Pieces bytes, const ReadOptions& options, Sheet& sheet) {
  ASSIGN_OR_RETURN(std::string head, Collect(bytes, kTypedColumnsMark.size()));
  const bool typed = absl::StartsWith(head, kTypedColumnsMark);
  bytes = Preceded(std::move(head), std::move(bytes));
  if (typed) return ReadTypedSheet(std::move(bytes), options, sheet);
  ASSIGN_OR_RETURN(bytes, Unpack(std::move(bytes), options.max_bytes));
  TextDecoder decoder(std::move(bytes), options.encoding);
  const absl::Cleanup tell = [&] {
    if (options.encoding.empty() && decoder.encoding() == "windows-1252")
      sheet.warnings.emplace_back(
          "it is not Unicode, and was read as Windows-1252. ⟦encoding⟧ names another encoding.");
  };
  std::string text;
  RETURN_IF_ERROR(decoder.Append(options.segment_bytes, 1, text));
  if (!options.LayoutIsDeclared() && StartsLikeJson(text))
    return ReadJsonSheet(std::move(text), decoder, options, sheet);
  ASSIGN_OR_RETURN(const Layout layout, FindLayout(text, options, sheet.warnings));
  SheetReader reader(layout, options, sheet);
  RETURN_IF_ERROR(reader.NameColumns());
  TextPosition at = layout.first_row;
  absl::string_view rest = layout.text;
  if (!decoder.done() && at.offset >= rest.size())
    return Invalid("line %d is too long for a header.", layout.header_line);
  while (!decoder.done()) {
    ASSIGN_OR_RETURN(at, reader.Add(WholeLines(text), at, /*last=*/false));
    if (options.meanwhile) RETURN_IF_ERROR(options.meanwhile(sheet));
    text.erase(0, std::exchange(at.offset, 0));
    if (text.size() > kMaxRowBytes) {
      return Invalid(
          "the row on line %d is longer than the limit of %d bytes. Is a quote left open?", at.line,
          kMaxRowBytes);
    }
    RETURN_IF_ERROR(decoder.Append(options.segment_bytes, at.line, text));
    rest = WithoutTrailer(text);
  }
  RETURN_IF_ERROR(reader.Add(rest, at, /*last=*/true).status());
  return reader.Finish();
}

}  // namespace

absl::Status AccountFor(const Sheet& sheet, const ReadOptions& options, size_t text_bytes,
                        size_t unread_bytes) {
  const size_t rows = sheet.lines.size();
  const size_t cells = rows * sheet.columns.size();
  size_t kept = sheet.ids.bytes();
  for (const TextColumn& each : sheet.cells) kept += each.bytes();
  if (!options.long_cells && kept > (size_t{16} << 20) + (rows << 15) + 32 * cells)
    return Invalid("its rows average more than 32 KiB, which is far too long for predictions.");
  if (!options.hold) return absl::OkStatus();
  // The text stands for the file if that is small, and for the window that unpacks it. Cells are
  // copied once more.
  const size_t bytes = std::min(text_bytes, size_t{256} << 20) + 2 * kept +
                       (options.keep_cells ? 24 : 16) * cells + options.work_for_a_row * rows +
                       10 * unread_bytes;
  return options.hold(static_cast<int64_t>(bytes));
}

absl::StatusOr<Sheet> ReadSheet(Pieces bytes, const ReadOptions& options) {
  Sheet sheet = {.name = Excerpt(options.name, 100)};
  if (const absl::Status status = ReadInto(std::move(bytes), options, sheet); !status.ok()) {
    return absl::IsResourceExhausted(status)
               ? status
               : Because(kUnreadableFile, {{"file", sheet.name}},
                         Invalid("%s: %s", sheet.name, status.message()));
  }
  if (const size_t count = sheet.warnings.size(); count > kMaxWarnings) {
    sheet.warnings.resize(kMaxWarnings);
    sheet.warnings.push_back(absl::StrCat(count - kMaxWarnings, " more warnings are not shown."));
  }
  for (std::string& warning : sheet.warnings) warning = absl::StrCat(sheet.name, ": ", warning);
  return sheet;
}

absl::StatusOr<Sheet> ReadSheet(std::string bytes, const ReadOptions& options) {
  if (bytes.size() <= 2 * options.segment_bytes)
    return ReadSheet(OnePiece(std::move(bytes)), options);
  return ReadSheet(PiecesOf(bytes), options);
}

}  // namespace holdout
