#include "server/competition/predictions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/access/upload.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/system/crypto.h"
#include "server/table/cells.h"
#include "server/table/join.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr double kLargestNumber = 1e60;  // Its square stays within a range that a scan takes.

template <typename Convert>
Column CheckedColumn(const Sheet& sheet, size_t column, const std::string& expected,
                     std::vector<std::string>& problems, const std::vector<bool>& skip,
                     Convert convert) {
  Column values;
  values.reserve(sheet.lines.size());
  Examples wrong;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    absl::string_view cell = sheet.cells[column][row];
    const std::optional<double> value = convert(cell, sheet.columns[column][row]);
    values.push_back(value.value_or(0));
    if (value || (!skip.empty() && skip[row])) continue;
    wrong.Add([&] {
      return absl::StrCat("line ", sheet.lines[row],
                          cell.empty() ? " is empty" : " has " + Quoted(cell));
    });
  }
  if (!wrong.empty()) {
    problems.push_back(absl::StrFormat("%s must be %s, but %s",
                                       Backquoted(sheet.schema.names()[column]), expected,
                                       wrong.ToString()));
  }
  return values;
}

// The sheet's column for each of the competition's.
absl::StatusOr<std::vector<size_t>> FindColumns(const v1::Competition& competition, Sheet& sheet) {
  const auto& wanted = competition.prediction_columns();
  const Labels labels(competition.rules());
  std::vector<size_t> found;
  Examples absent;
  for (const std::string& name : wanted) {
    std::optional<size_t> column = sheet.schema.Find(name);
    for (size_t i = 0; !column && wanted.size() > 1 && i < sheet.schema.size(); ++i) {
      if (labels.Value(sheet.schema.names()[i]) == labels.Value(name)) column = i;
    }
    if (!column && wanted.size() == 1 && sheet.schema.size() == 2) {
      column = 1 - *sheet.id_column;
      sheet.warnings.push_back(absl::StrFormat("%s: column %s was taken for %s.", sheet.name,
                                               Backquoted(sheet.schema.names()[*column]),
                                               Backquoted(name)));
    }
    if (column && column != sheet.id_column) {
      found.push_back(*column);
    } else {
      absent.Add([&] { return Backquoted(name); });
    }
  }
  if (!absent.empty()) {
    return Invalid("%s: it has no column %s. `holdout competition sample %s` writes a valid file.",
                   sheet.name, absent.ToString(), competition.name());
  }
  if (const size_t extra = sheet.schema.size() - 1 - found.size(); extra > 0) {
    sheet.warnings.push_back(absl::StrCat(sheet.name, ": ignored ",
                                          Count(static_cast<int64_t>(extra), "other column"), "."));
  }
  return found;
}

// Each row's probabilities are scaled to add up to 1, as on Kaggle.
void Normalize(const Sheet& sheet, std::vector<Column>& columns,
               std::vector<std::string>& problems) {
  Examples zeros;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    double sum = 0;
    for (const Column& column : columns) sum += column[row];
    if (sum == 0) zeros.Add([&] { return absl::StrCat("line ", sheet.lines[row]); });
    for (Column& column : columns) column[row] /= sum;
  }
  if (!zeros.empty()) problems.push_back("no class has any probability on " + zeros.ToString());
}

Table Convert(const v1::Competition& competition, const Sheet& sheet,
              const std::vector<size_t>& columns, std::vector<std::string>& problems) {
  const v1::Rules& rules = competition.rules();
  const Input input = FindMetric(rules.metric())->input;
  Table table;
  if (input == Input::kList) {
    std::vector<std::vector<std::string>> lists;
    CheckedColumn(sheet, columns[0], "a list of labels", problems, {},
                  [&](absl::string_view cell, double /*number*/) {
                    lists.push_back(SplitLabels(cell));
                    return sheet.schema.IsMissing(cell) ? std::nullopt : std::optional(0.0);
                  });
    AddListColumns(lists, "p", rules.k(), table.schema, table.columns);
  } else if (input == Input::kLabel && rules.hide_labels()) {
    // A model may answer anything, or nothing, which no solution holds.
    table.schema.Add("p", ColumnType::kNumber);
    table.columns.push_back(
        CheckedColumn(sheet, columns[0], "an answer", problems, {},
                      [labels = Labels(rules)](absl::string_view cell, double /*number*/) {
                        return std::optional(labels.Value(cell).value_or(Fingerprint("")));
                      }));
  } else if (input == Input::kLabel) {
    table.schema.Add("p", ColumnType::kNumber);
    table.columns.push_back(LabelColumn(sheet, columns[0], Labels(rules), problems));
  } else if (competition.prediction_type() == v1::COLUMN_TYPE_TEXT) {
    table.schema.Add("prediction", ColumnType::kText);
    table.columns.push_back(CheckedColumn(
        sheet, columns[0], "a text", problems, {}, [](absl::string_view cell, double /*number*/) {
          return cell.empty() ? std::nullopt : std::optional(Fingerprint(cell));
        }));
  } else {
    const Range allowed =
        input == Input::kProbability ? Range{0, 1} : AllowedNumbers(rules.metric());
    const std::string name = input == Input::kAnything ? "prediction" : "p";
    for (size_t i = 0; i < columns.size(); ++i) {
      table.schema.Add(columns.size() == 1 ? name : absl::StrCat(name, i), ColumnType::kNumber);
      table.columns.push_back(NumberColumn(sheet, columns[i], allowed, problems));
    }
    if (columns.size() > 1) Normalize(sheet, table.columns, problems);
  }
  return table;
}

}  // namespace

absl::StatusOr<Table> ReadPredictions(const v1::Competition& competition, const Ids& ids,
                                      Upload upload, Warnings& warnings) {
  ASSIGN_OR_RETURN(ReadOptions options,
                   ToOwnFileOptions(upload, competition.id_column(), std::ssize(ids.all())));
  options.keep_cells = options.all_numbers = true;
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(upload.bytes), options));
  ASSIGN_OR_RETURN(const std::vector<size_t> columns, FindColumns(competition, sheet));
  std::vector<std::string> problems;
  const RowOrder order = MatchRows(sheet, ids, problems);
  Table table = Convert(competition, sheet, columns, problems);
  if (!problems.empty()) {
    return Invalid("%s: %s. `holdout competition sample %s` writes a valid file.", sheet.name,
                   absl::StrJoin(problems, "; "), competition.name());
  }
  Reorder(order, table.columns);
  table.rows = std::ssize(order);
  warnings = std::move(sheet.warnings);
  return table;
}

std::string PredictionsDigest(const Table& predictions) {
  std::string digests;
  for (const Column& column : predictions.columns) {
    digests +=
        LongDigest({reinterpret_cast<const char*>(column.data()), column.size() * sizeof(double)});
  }
  return Digest(digests);
}

Column LabelColumn(const Sheet& sheet, size_t column, const Labels& labels,
                   std::vector<std::string>& problems, const std::vector<bool>& skip) {
  return CheckedColumn(sheet, column, labels.expected(), problems, skip,
                       [&](absl::string_view cell, double /*number*/) {
                         return labels.size() == 0 && sheet.schema.IsMissing(cell)
                                    ? std::nullopt
                                    : labels.Value(cell);
                       });
}

Column NumberColumn(const Sheet& sheet, size_t column, Range allowed,
                    std::vector<std::string>& problems, const std::vector<bool>& skip) {
  return CheckedColumn(
      sheet, column, absl::StrFormat("a number from %g to %g", allowed.low, allowed.high), problems,
      skip, [&](absl::string_view cell, double number) -> std::optional<double> {
        if (const auto truth = std::isnan(number) ? ParseBoolean(cell) : std::nullopt)
          return *truth ? 1 : 0;
        if (!(number >= allowed.low && number <= allowed.high)) return std::nullopt;
        return number + 0.0;  // Without the sign of a zero.
      });
}

Range AllowedNumbers(v1::Metric metric) {
  return {metric == v1::METRIC_RMSLE ? 0 : -kLargestNumber, kLargestNumber};
}

void AddListColumns(const std::vector<std::vector<std::string>>& lists, const std::string& prefix,
                    size_t length, Schema& schema, std::vector<Column>& columns) {
  for (size_t i = 0; i < length; ++i) {
    schema.Add(absl::StrCat(prefix, i), ColumnType::kNumber);
    Column& column = columns.emplace_back();
    for (const std::vector<std::string>& list : lists) {
      const bool fresh =
          i < list.size() && std::find(list.begin(), list.end(), list[i]) == list.begin() + i;
      column.push_back(fresh ? Fingerprint(list[i]) : NAN);
    }
  }
}

}  // namespace holdout
