#include "server/testset/predictions.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/system/crypto.h"
#include "server/table/cells.h"
#include "server/table/join.h"
#include "server/table/records.h"
#include "server/table/text.h"
#include "server/testset/prediction_columns.h"
#include "server/testset/slips.h"

namespace holdout {
namespace {

constexpr size_t kMaxTextBytes = 20'000;  // The time of an edit distance grows with its square.
constexpr double kLargestNumber = 1e60;   // Its square stays within a range that a scan takes.
constexpr double kAboveMinusOne = -1 + 0x1p-53;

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

// Each row's probabilities are scaled to add up to 1, as on Kaggle.
void Normalize(const Sheet& sheet, std::vector<Column>& columns,
               std::vector<std::string>& problems) {
  Examples zeros;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    double sum = 0;
    for (const Column& column : columns) sum += column[row];
    if (sum == 0) zeros.Add([&] { return absl::StrCat("line ", sheet.lines[row]); });
    if (std::abs(sum - 1) < 1e-12) continue;  // Dividing would only break ties.
    for (Column& column : columns) column[row] /= sum;
  }
  if (!zeros.empty()) problems.push_back("no class has any probability on " + zeros.ToString());
}

// Of two columns, the positive class's gives the order only if the other is the rest of 1.
void RequireShares(const Sheet& sheet, const std::vector<Column>& columns,
                   std::vector<std::string>& problems) {
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    if (std::abs(columns[0][row] + columns[1][row] - 1) <= 0.02) continue;
    return problems.push_back(absl::StrCat("the two classes' columns do not add up to 1 on line ",
                                           sheet.lines[row], ", so send one column of scores"));
  }
}

// The classes with the greatest numbers. As in scikit-learn, a tie goes to the later one.
std::vector<std::vector<std::string>> LikeliestClasses(const Task& task, const Sheet& sheet,
                                                       const std::vector<size_t>& columns,
                                                       std::vector<std::string>& problems) {
  std::vector<Column> numbers;
  std::vector<std::string> keys;
  for (const size_t column : columns) {
    numbers.push_back(NumberColumn(sheet, column, {-kLargestNumber, kLargestNumber}, problems));
    keys.push_back(ListedKey(sheet.schema.names()[column], task.match));
  }
  std::vector<std::vector<std::string>> lists(sheet.lines.size());
  std::vector<std::pair<double, size_t>> ranked(columns.size());
  for (size_t row = 0; row < lists.size(); ++row) {
    for (size_t i = 0; i < ranked.size(); ++i) ranked[i] = {numbers[i][row], i};
    std::partial_sort(ranked.begin(), ranked.begin() + task.k, ranked.end(), std::greater<>());
    for (int i = 0; i < task.k; ++i) lists[row].push_back(keys[ranked[i].second]);
  }
  return lists;
}

Table Convert(const Task& task, Sheet& sheet, const std::vector<size_t>& columns,
              std::vector<std::string>& problems) {
  const Input input = task.metric->input;
  if (columns.size() == 1 && (input == Input::kList || input == Input::kSet || task.hide_labels ||
                              task.prediction_type == ColumnType::kText)) {
    FindSlips(task, columns[0], sheet, problems);
  }
  Table table;
  if (input == Input::kForAScorer) {
    for (const size_t column : columns) {
      table.schema.Add(sheet.schema.names()[column], ColumnType::kNumber);
      Column& values = table.columns.emplace_back(sheet.columns[column]);
      for (size_t row = 0; row < values.size(); ++row) {
        if (std::isnan(values[row])) values[row] = Fingerprint(sheet.cells[column][row]);
      }
    }
    for (size_t row = 0; row < sheet.lines.size(); ++row)
      table.texts.Add(CsvCells(sheet, columns, row));
  } else if (task.metric->TakesTexts()) {
    table.schema.Add("p", ColumnType::kNumber);
    table.columns.push_back(TextsColumn(task, sheet, columns[0], table.texts, problems));
  } else if (input == Input::kList && columns.size() > 1) {
    AddListColumns(LikeliestClasses(task, sheet, columns, problems), "p", task.k, table.schema,
                   table.columns);
  } else if (input == Input::kList) {
    std::vector<std::vector<std::string>> lists;
    CheckedColumn(sheet, columns[0], "a list of labels", problems, {},
                  [&](absl::string_view cell, double /*number*/) {
                    const std::vector<std::string> all = SplitLabels(cell, task.match);
                    lists.emplace_back(all.begin(),
                                       all.begin() + std::min<ptrdiff_t>(std::ssize(all), task.k));
                    return sheet.schema.IsMissing(cell) ? std::nullopt : std::optional(0.0);
                  });
    AddListColumns(lists, "p", task.k, table.schema, table.columns);
  } else if (input == Input::kLabel && task.hide_labels) {
    // A model may answer anything, or nothing, which no solution holds.
    table.schema.Add("p", ColumnType::kNumber);
    table.columns.push_back(
        CheckedColumn(sheet, columns[0], "an answer", problems, {},
                      [labels = Labels(task)](absl::string_view cell, double /*number*/) {
                        return std::optional(labels.Value(cell).value_or(Fingerprint("")));
                      }));
  } else if (input == Input::kLabel) {
    for (const size_t column : columns) {
      table.schema.Add(columns.size() == 1 ? "p" : absl::StrCat("p", table.columns.size()),
                       ColumnType::kNumber);
      table.columns.push_back(LabelColumn(sheet, column, Labels(task, sheet.separator), problems));
    }
  } else if (task.prediction_type == ColumnType::kText) {
    table.schema.Add("prediction", ColumnType::kText);
    table.columns.push_back(CheckedColumn(
        sheet, columns[0], "a text", problems, {}, [](absl::string_view cell, double /*number*/) {
          return cell.empty() ? std::nullopt : std::optional(Fingerprint(cell));
        }));
  } else {
    const Range allowed = input == Input::kProbability ? Range{0, 1} : AllowedNumbers(*task.metric);
    const std::string name = input == Input::kAnything ? "prediction" : "p";
    for (const size_t column : columns)
      table.columns.push_back(NumberColumn(sheet, column, allowed, problems));
    if (columns.size() > 1 && task.targets == 1 && !task.named_predictions) {
      input == Input::kRanking ? RequireShares(sheet, table.columns, problems)
                               : Normalize(sheet, table.columns, problems);
      if (columns.size() == 2) table.columns.erase(table.columns.begin());
    }
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const std::string numbered = table.columns.size() == 1 ? name : absl::StrCat(name, i);
      table.schema.Add(task.named_predictions ? task.prediction_columns[i] : numbered,
                       ColumnType::kNumber);
    }
  }
  return table;
}

}  // namespace

absl::StatusOr<Sheet> ReadPredictionSheet(Pieces bytes, ReadOptions options) {
  options.keep_cells = options.all_numbers = true;
  options.segment_bytes = size_t{4} << 20;  // No column's type can change, so little need be held.
  return ReadSheet(std::move(bytes), options);
}

absl::StatusOr<Table> ReadPredictions(const Task& task, const Ids& ids, Sheet& sheet,
                                      bool frees_ids) {
  ASSIGN_OR_RETURN(const std::vector<size_t> columns, ColumnsForMetric(task, sheet));
  return ReadColumns(task, columns, ids, sheet, frees_ids);
}

absl::StatusOr<Table> ReadColumns(const Task& task, const std::vector<size_t>& columns,
                                  const Ids& ids, Sheet& sheet, bool frees_ids) {
  std::vector<std::string> problems;
  Facts facts;
  const RowOrder order = MatchRows(sheet, ids, problems, facts);
  if (frees_ids) std::exchange(sheet.ids, {});
  Table table = Convert(task, sheet, columns, problems);
  if (!problems.empty())
    return Because(kWrongRows, facts,
                   Invalid("%s: %s.", sheet.name, absl::StrJoin(problems, "; ")));
  Reorder(order, table.columns);
  if (table.texts.size() > 0) table.texts = Gather(table.texts, order);
  table.rows = std::ssize(order);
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

Column TextsColumn(const Task& task, const Sheet& sheet, size_t column, TextColumn& texts,
                   std::vector<std::string>& problems) {
  const bool is_set = task.metric->input == Input::kSet;
  return CheckedColumn(sheet, column, absl::StrCat("at most ", kMaxTextBytes, " bytes long"),
                       problems, {},
                       [&](absl::string_view cell, double /*number*/) -> std::optional<double> {
                         if (is_set) {
                           const std::vector<std::string> keys = SplitLabels(cell, task.match);
                           texts.Add(absl::StrJoin(std::set(keys.begin(), keys.end()), " "));
                         } else {
                           texts.Add(cell);
                         }
                         if (cell.size() > kMaxTextBytes) return std::nullopt;
                         return Fingerprint(texts[texts.size() - 1]);
                       });
}

std::string CsvCells(const Sheet& sheet, const std::vector<size_t>& columns, size_t row) {
  std::string cells;
  for (const size_t column : columns) {
    const absl::string_view cell = sheet.cells[column][row];
    const double number = sheet.columns[column][row];
    // A number with a decimal comma gets a point.
    const bool respelled =
        sheet.separator != ',' && absl::StrContains(cell, ',') && std::isfinite(number);
    absl::StrAppend(&cells, ",", respelled ? absl::StrFormat("%.17g", number) : CsvCell(cell));
  }
  return cells;
}

Column NumberColumn(const Sheet& sheet, size_t column, Range allowed,
                    std::vector<std::string>& problems, const std::vector<bool>& skip) {
  if (AllWithin(allowed, sheet.columns[column])) {
    Column numbers = sheet.columns[column];
    for (double& number : numbers) number += 0.0;
    return numbers;
  }
  const std::string expected =
      allowed.high < kLargestNumber
          ? absl::StrFormat("a number from %g to %g", allowed.low, allowed.high)
      : allowed.low == kAboveMinusOne ? "a finite number above -1"
      : allowed.low > -kLargestNumber
          ? absl::StrFormat("a finite number of %g or more", allowed.low)
          : "a finite number";
  return CheckedColumn(
      sheet, column, expected, problems, skip,
      [&](absl::string_view cell, double number) -> std::optional<double> {
        if (const auto truth = std::isnan(number) ? ParseBoolean(cell) : std::nullopt)
          return *truth ? 1 : 0;
        return WithinAHair(allowed, number);
      });
}

bool AllWithin(Range allowed, const Column& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [&](double number) {
    return number >= allowed.low && number <= allowed.high;
  });
}

std::optional<double> WithinAHair(Range allowed, double number) {
  const double hair = allowed.high == kLargestNumber ? 0 : 1e-6 * (allowed.high - allowed.low);
  if (!(number >= allowed.low - hair && number <= allowed.high + hair)) return std::nullopt;
  return std::clamp(number, allowed.low, allowed.high) + 0.0;  // Without the sign of a zero.
}

Range AllowedNumbers(const Metric& metric) {
  return {metric.in_logarithms ? kAboveMinusOne : -kLargestNumber, kLargestNumber};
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
