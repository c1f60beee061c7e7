#include "server/table/json_sheet.h"

#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/table/json_records.h"
#include "server/table/records.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr size_t kMaxJsonRowBytes = size_t{32} << 20;

class JsonSheetBuilder {
 public:
  JsonSheetBuilder(const ReadOptions& options, Sheet& sheet) : options_(options), sheet_(sheet) {
    sheet_.schema = Schema(options.missing);  // JSON has null, and so needs no "NA".
  }

  absl::Status AddRow(std::string& object, int64_t line) {
    sheet_.lines.Add(line);
    has_plain_field_ = false;
    RETURN_IF_ERROR(fields_.ForEach(
        object, line, [](const std::string& /*path*/, JsonType /*type*/) { return true; },
        [&](const std::string& path, JsonType type, absl::string_view text) {
          return AddCell(path, type, text, line);
        }));
    const auto rows = static_cast<int64_t>(sheet_.lines.size());
    if (rows > options_.max_rows)
      return Invalid("it has more than %d rows, which is too many.", options_.max_rows);
    const int64_t cells = rows * std::ssize(columns_);
    // Keys that differ from row to row would make a table far larger than the file.
    if (cells > options_.max_cells || cells > 1'000'000 + 50 * filled_)
      return Invalid(
          "its objects have %d different keys, which is too many. Send only those that you use.",
          columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) FillUpTo(i, rows);
    text_bytes_ += object.size();
    if (text_bytes_ + cells < account_at_) return absl::OkStatus();
    account_at_ = text_bytes_ + cells + (1 << 16);
    return AccountFor(sheet_, options_, text_bytes_, object.size());
  }

  absl::Status Finish(bool is_array) {
    const auto& names = sheet_.schema.names();
    if (sheet_.lines.size() == 1 && !is_array && (options_.publishes_names || !has_plain_field_)) {
      return Invalid(
          "this is a single JSON object, and a table has one for each row. In pandas, save "
          "it with orient='records'.");
    }
    Examples all;
    for (const std::string& name : names) all.Add([&] { return Backquoted(name); });
    for (const auto& declared : options_.types) {
      if (!sheet_.schema.Find(declared.first))
        return Invalid("it has no key %s for ⟦types⟧. Its keys are %s.", Backquoted(declared.first),
                       all.ToString());
    }
    for (size_t i = 0; i < columns_.size(); ++i)
      sheet_.schema.SetType(i, columns_[i].type.value_or(ColumnType::kNumber));
    if (!options_.id_column.empty()) {
      sheet_.id_column = sheet_.schema.Find(options_.id_column);
      if (!sheet_.id_column) {
        return Invalid("it has no key %s of ids (see ⟦id_column⟧). Its keys are %s.%s",
                       Backquoted(options_.id_column), all.ToString(),
                       DidYouMean(options_.id_column, names));
      }
      sheet_.ids = std::exchange(sheet_.cells[*sheet_.id_column], {});
    }
    if (!options_.keep_cells) sheet_.cells.clear();
    return absl::OkStatus();
  }

 private:
  struct Facts {
    std::optional<ColumnType> type;
    bool declared = false;
    bool keeps_text = false;
    int64_t first_line = 0;
  };

  absl::StatusOr<size_t> ColumnOf(const std::string& path) {
    const auto [entry, fresh] = places_.try_emplace(path, columns_.size());
    if (!fresh) return entry->second;
    const std::string name = NormalizeText(path);
    if (columns_.size() == kMaxColumns || name.empty() ||
        !sheet_.schema.Add(name, ColumnType::kNumber))
      return Invalid(
          "the key %s on line %d cannot name a column: it is empty, much like another, or one too "
          "many.",
          Backquoted(path), sheet_.lines[sheet_.lines.size() - 1]);
    Facts& facts = columns_.emplace_back();
    facts.keeps_text = options_.keep_cells || FoldCase(name) == FoldCase(options_.id_column);
    for (const auto& declared : options_.types) {
      if (FoldCase(declared.first) == FoldCase(name)) facts.type = declared.second;
    }
    if (options_.all_numbers) facts.type = ColumnType::kNumber;
    facts.declared = facts.type.has_value();
    sheet_.columns.emplace_back();
    sheet_.cells.emplace_back();
    FillUpTo(entry->second, std::ssize(sheet_.lines) - 1);
    return entry->second;
  }

  void FillUpTo(size_t column, int64_t rows) {
    while (std::ssize(sheet_.columns[column]) < rows) Put(column, NAN, "");
  }

  void Put(size_t column, double value, absl::string_view text) {
    sheet_.columns[column].push_back(value);
    if (columns_[column].keeps_text) sheet_.cells[column].Add(text);
  }

  absl::Status AddCell(const std::string& path, JsonType type, absl::string_view raw,
                       int64_t line) {
    has_plain_field_ =
        has_plain_field_ || (type != JsonType::kList && !absl::StrContains(path, '.'));
    ASSIGN_OR_RETURN(const size_t column, ColumnOf(path));
    if (sheet_.columns[column].size() == sheet_.lines.size())
      return Invalid("the object on line %d has the key %s twice.", line, Backquoted(path));
    if (raw.size() > kMaxCellBytes)
      return Invalid("on line %d, %s is longer than the limit of %d bytes.", line, Backquoted(path),
                     kMaxCellBytes);
    ++filled_;
    const std::string text = type == JsonType::kNull ? "" : NormalizeText(raw);
    if (text.empty() || sheet_.schema.IsMissing(text))
      return Put(column, NAN, text), absl::OkStatus();

    Facts& facts = columns_[column];
    const ColumnType its = type == JsonType::kNumber    ? ColumnType::kNumber
                           : type == JsonType::kBoolean ? ColumnType::kBoolean
                                                        : ColumnType::kText;
    if (!facts.type) facts = {its, false, facts.keeps_text, line};
    if (!facts.declared && (its == ColumnType::kText) != (facts.type == ColumnType::kText)) {
      return Invalid("%s is %s on line %d, but was %s on line %d. Say which it is with ⟦types⟧.",
                     Backquoted(path), its == ColumnType::kText ? "text" : "not text", line,
                     its == ColumnType::kText ? "not" : "text", facts.first_line);
    }
    if (!facts.declared && its == ColumnType::kNumber) facts.type = its;
    const std::optional<double> value = ValueOf(text, its, *facts.type);
    if (!value && !options_.all_numbers)
      return Invalid("on line %d, %s is %s, which is not of its declared type.", line,
                     Backquoted(path), Quoted(text));
    Put(column, value.value_or(NAN), text);
    return absl::OkStatus();
  }

  static std::optional<double> ValueOf(const std::string& text, ColumnType its, ColumnType wanted) {
    if (wanted == ColumnType::kText) return Fingerprint(text);
    if (wanted == ColumnType::kBoolean || its == ColumnType::kBoolean)
      return ParseDeclaredBoolean(text);
    if (double number = 0; its == ColumnType::kNumber && absl::SimpleAtod(text, &number))
      return number;
    return ParseNumber(text, DecimalMark::kPoint);
  }

  const ReadOptions& options_;
  Sheet& sheet_;
  JsonFields fields_;
  absl::flat_hash_map<std::string, size_t> places_;
  std::vector<Facts> columns_;
  int64_t filled_ = 0;
  size_t text_bytes_ = 0;
  size_t account_at_ = 0;
  bool has_plain_field_ = false;
};

}  // namespace

absl::Status ReadJsonSheet(std::string text, TextDecoder& decoder, const ReadOptions& options,
                           Sheet& sheet) {
  JsonSheetBuilder builder(options, sheet);
  JsonSplitter splitter(kMaxJsonRowBytes,
                        [&](std::string& object, int64_t line, const std::string& /*list*/) {
                          return builder.AddRow(object, line);
                        });
  RETURN_IF_ERROR(splitter.AddAll(std::move(text), &decoder));
  return builder.Finish(splitter.had_array());
}

}  // namespace holdout
