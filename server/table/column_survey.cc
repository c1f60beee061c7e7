#include "server/table/column_survey.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// Whether the point that `text` starts with has just three digits after it.
bool MayStartThousands(absl::string_view text) {
  return text.size() == 4 || (text.size() > 4 && !absl::ascii_isdigit(text[4]));
}

}  // namespace

double ColumnReading::Value(absl::string_view cell) const {
  constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
  if (type == ColumnType::kText) return Fingerprint(cell);
  if (type == ColumnType::kNumber) return ParseNumber(cell, mark).value_or(kMissing);
  const std::optional<bool> truth = ParseDeclaredBoolean(cell);
  return truth ? static_cast<double>(*truth) : kMissing;
}

void ColumnSurvey::Misfits::SetFirst(absl::string_view text, int64_t at) {
  line = at;
  cell = Quoted(text);
}

void ColumnSurvey::Misfits::Append(const Misfits& later) {
  if (count == 0) {
    *this = later;
  } else {
    count += later.count;
  }
}

double ColumnSurvey::Add(absl::string_view cell, int64_t line, bool placeholders) {
  double plain = 0;  // Nearly every number is, and a call for it would cost as much again.
  const bool is_plain = fast_float::from_chars(cell.begin(), cell.end(), plain).ptr == cell.end();
  const std::optional<double> point = is_plain ? plain : ParseNumber(cell, DecimalMark::kPoint);
  const auto* mark =
      std::find_if(cell.begin(), cell.end(), [](char c) { return c == '.' || c == ','; });
  const bool marked = mark != cell.end();
  std::optional<double> comma = marked ? std::nullopt : point;
  if (marked && (*mark == ',' || MayStartThousands(cell.substr(mark - cell.begin()))))
    comma = ParseNumber(cell, DecimalMark::kComma);
  const bool number = point || comma;
  if (!number && placeholders && IsPlaceholder(cell)) {
    ++placeholders_;
    return NAN;
  }
  ++cells_;
  if (!point) not_numbers_[static_cast<int>(DecimalMark::kPoint)].Add(cell, line);
  if (!comma) not_numbers_[static_cast<int>(DecimalMark::kComma)].Add(cell, line);
  if (marked && point && comma && *point != *comma) two_readings_.Add(cell, line);
  if (number || !ParseBoolean(cell).has_value()) not_booleans_.Add(cell, line);
  if (not_declared_booleans_.count == 0) NoteIfNoBoolean(cell, line);
  return point.value_or(NAN);
}

void ColumnSurvey::NoteIfNoBoolean(absl::string_view cell, int64_t line) {
  if (!ParseDeclaredBoolean(cell).has_value()) not_declared_booleans_.Add(cell, line);
}

void ColumnSurvey::Append(const ColumnSurvey& later) {
  cells_ += later.cells_;
  placeholders_ += later.placeholders_;
  for (size_t i = 0; i < not_numbers_.size(); ++i) not_numbers_[i].Append(later.not_numbers_[i]);
  not_booleans_.Append(later.not_booleans_);
  not_declared_booleans_.Append(later.not_declared_booleans_);
  two_readings_.Append(later.two_readings_);
}

bool ColumnSurvey::ReadsAlike(ColumnReading a, ColumnReading b) const {
  if (a.type == ColumnType::kText || b.type == ColumnType::kText)
    return cells_ + placeholders_ == 0;
  if (a.type != b.type) return cells_ == 0;
  return two_readings_.count + NotNumbers(a.mark).count + NotNumbers(b.mark).count == 0;
}

std::optional<DecimalMark> ColumnSurvey::ProvenMark() const {
  const bool point = NotNumbers(DecimalMark::kPoint).count == 0;
  const bool comma = NotNumbers(DecimalMark::kComma).count == 0;
  if (point == comma) return std::nullopt;
  return point ? DecimalMark::kPoint : DecimalMark::kComma;
}

absl::StatusOr<ColumnReading> ColumnSurvey::Conclude(const ColumnContext& context,
                                                     Warnings& warnings) const {
  const bool fewer_with_comma =
      NotNumbers(DecimalMark::kComma).count < NotNumbers(DecimalMark::kPoint).count;
  const DecimalMark likely_mark =
      context.declared_mark.value_or(fewer_with_comma ? DecimalMark::kComma : DecimalMark::kPoint);
  const Misfits& not_numbers = NotNumbers(likely_mark);

  if (context.all_numbers && not_numbers.count > 0)
    return ColumnReading{ColumnType::kNumber, likely_mark};
  if (context.all_numbers) return AsNumbers(context, warnings);
  if (context.declared == ColumnType::kText) return ColumnReading{ColumnType::kText};
  if (context.declared) {
    const bool numbers = context.declared == ColumnType::kNumber;
    const Misfits& misfits = numbers ? not_numbers : not_declared_booleans_;
    if (misfits.count > 0) {
      return Invalid(
          "column %s is declared %s, but line %d has %s. Correct it, or pass ⟦missing⟧ %s.",
          Backquoted(context.name), numbers ? "number" : "boolean", misfits.line, misfits.cell,
          misfits.cell);
    }
    return numbers ? AsNumbers(context, warnings) : ColumnReading{ColumnType::kBoolean};
  }

  if (cells_ == 0 && placeholders_ > 0) return ColumnReading{ColumnType::kText};
  if (not_numbers.count == 0) return AsNumbers(context, warnings);
  if (not_booleans_.count == 0) return ColumnReading{ColumnType::kBoolean};
  return not_booleans_.count < not_numbers.count
             ? AsText(context, not_booleans_, "booleans", warnings)
             : AsText(context, not_numbers, "numbers", warnings);
}

absl::StatusOr<ColumnReading> ColumnSurvey::AsNumbers(const ColumnContext& context,
                                                      Warnings& warnings) const {
  const auto reading = [](DecimalMark mark) { return ColumnReading{ColumnType::kNumber, mark}; };
  if (context.declared_mark) return reading(*context.declared_mark);
  if (const std::optional<DecimalMark> mark = ProvenMark()) {
    if (mark == DecimalMark::kComma && context.separator == ',' && !context.is_id) {
      warnings.push_back(absl::StrFormat(
          "column %s was read as numbers with a decimal comma, such as %s on line %d.",
          Backquoted(context.name), NotNumbers(DecimalMark::kPoint).cell,
          NotNumbers(DecimalMark::kPoint).line));
    }
    return reading(*mark);
  }
  if (two_readings_.count == 0 || context.is_id) return reading(DecimalMark::kPoint);

  // Only where semicolons separate cells is "1.234" likely to be a thousand and more.
  const bool comma = absl::StrContains(two_readings_.cell, ',');
  // Between commas, a column with 18 beside "1,234" has thousands, but one with only the latter may
  // not.
  const bool point_likely = context.separator == ',' ? !comma || two_readings_.count < cells_
                                                     : !comma && context.separator != ';';
  if (!context.file_mark && !point_likely) {
    return Invalid(
        "in column %s, %s on line %d could mark either decimals or thousands. Name the decimal "
        "mark with ⟦decimal⟧ '.' or ⟦decimal⟧ ','.",
        Backquoted(context.name), two_readings_.cell, two_readings_.line);
  }
  const DecimalMark mark = context.file_mark.value_or(DecimalMark::kPoint);
  if (comma == (mark == DecimalMark::kPoint)) {
    warnings.push_back(absl::StrFormat(
        "in column %s, %s on line %d was read as marking thousands. If it marks decimals, pass "
        "⟦decimal⟧ '%s'.",
        Backquoted(context.name), two_readings_.cell, two_readings_.line, comma ? "," : "."));
  }
  return reading(mark);
}

absl::StatusOr<ColumnReading> ColumnSurvey::AsText(const ColumnContext& context,
                                                   const Misfits& nearest, absl::string_view kind,
                                                   Warnings& warnings) const {
  if (context.is_id || nearest.count * 2 >= cells_) return ColumnReading{ColumnType::kText};
  if (nearest.count <= std::max<int64_t>(1, cells_ / 100)) {
    if (nearest.line == context.second_header && kind == "numbers") {
      return Invalid(
          "column %s holds numbers, but line %d has %s. That line has no number at all, so it "
          "looks like a second header row, or a row of units. Remove it, or join it to the header. "
          "If it is data, correct the cell.",
          Backquoted(context.name), nearest.line, nearest.cell);
    }
    return Invalid(
        "column %s holds %s, but line %d has %s. Correct it, or pass ⟦missing⟧ %s to read it as "
        "missing, or ⟦types⟧ %s to read the column as text.",
        Backquoted(context.name), kind, nearest.line, nearest.cell, nearest.cell,
        Quoted(context.name + "=text"));
  }
  warnings.push_back(
      absl::StrFormat("column %s was read as text: most of its cells are %s, but %d are not, such "
                      "as %s on line %d.",
                      Backquoted(context.name), kind, nearest.count, nearest.cell, nearest.line));
  return ColumnReading{ColumnType::kText};
}

}  // namespace holdout
