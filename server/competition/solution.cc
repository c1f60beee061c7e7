#include "server/competition/solution.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/access/upload.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/competition/predictions.h"
#include "server/privacy/sampler.h"
#include "server/store/tables.h"
#include "server/table/cells.h"

namespace holdout {
namespace {

constexpr size_t kMaxClasses = 1000;
constexpr size_t kMaxListLength = 100;

struct Roles {
  size_t id = 0;
  size_t target = 0;
  std::optional<size_t> usage;
};

// The column that `flag` names, or the first usual name that is there, or the only one that `fits`.
template <typename Fits>
absl::StatusOr<size_t> Pick(const Sheet& sheet, const char* flag, const std::string& given,
                            std::initializer_list<const char*> usual, Fits fits) {
  const std::vector<std::string>& names = sheet.schema.names();
  if (!given.empty()) {
    if (const std::optional<size_t> column = sheet.schema.Find(given)) return *column;
    return Invalid("%s: it has no column %s for %s.%s", sheet.name, Backquoted(given), flag,
                   DidYouMean(given, names));
  }
  for (const char* name : usual) {
    if (const auto column = sheet.schema.Find(name); column && fits(*column)) return *column;
  }
  std::vector<size_t> fitting;
  Examples all;
  for (size_t i = 0; i < names.size(); ++i) {
    if (fits(i)) fitting.push_back(i);
    all.Add([&] { return Backquoted(names[i]); });
  }
  if (fitting.size() == 1) return fitting[0];
  return Invalid("%s: pass %s to say which column that is. It has %s.", sheet.name, flag,
                 all.ToString());
}

absl::StatusOr<Roles> FindRoles(const Sheet& sheet, const std::string& id, const v1::Rules& rules) {
  Roles roles = {.usage = sheet.schema.Find("usage")};
  if (!rules.usage_column().empty()) {
    ASSIGN_OR_RETURN(roles.usage, Pick(sheet, "--usage", rules.usage_column(), {},
                                       [](size_t /*column*/) { return false; }));
  }
  const auto is_id = [&](size_t column) {
    const std::string& name = sheet.schema.names()[column];
    return absl::EqualsIgnoreCase(name, "id") || absl::EndsWithIgnoreCase(name, "_id") ||
           absl::EndsWith(name, "Id") || absl::EndsWith(name, "ID");
  };
  ASSIGN_OR_RETURN(roles.id, Pick(sheet, "--id", id, {"id"}, is_id));
  ASSIGN_OR_RETURN(roles.target, Pick(sheet, "--target", rules.target_column(),
                                      {"target", "expected", "label", "y"}, [&](size_t column) {
                                        return column != roles.id && column != roles.usage;
                                      }));
  if (roles.target == roles.id || roles.usage == roles.id || roles.usage == roles.target) {
    return Invalid("%s: the ids, the target and the usage must be three different columns.",
                   sheet.name);
  }
  return roles;
}

absl::StatusOr<Column> ReadUsage(const Sheet& sheet, size_t column) {
  Column usage;
  Examples wrong;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    const absl::string_view cell = sheet.cells[column][row];
    const std::string word = absl::AsciiStrToLower(cell);
    const bool is_public = word == "public" || word == "publictest";
    const bool is_private = word == "private" || word == "privatetest";
    if (!is_public && !is_private && word != "ignored") {
      wrong.Add([&] { return absl::StrFormat("line %d has %s", sheet.lines[row], Quoted(cell)); });
    }
    usage.push_back(is_public ? kPublicRow : (is_private ? kPrivateRow : kIgnoredRow));
  }
  if (wrong.empty()) return usage;
  return Invalid("%s: a usage is Public, Private or Ignored, but %s.", sheet.name,
                 wrong.ToString());
}

// Every set of that many Public rows is equally likely.
Column RandomUsage(size_t rows, double fraction, RandomSource& random) {
  auto wanted = static_cast<uint64_t>(std::llround(fraction * static_cast<double>(rows)));
  Column usage(rows, kPrivateRow);
  for (size_t row = 0; row < rows; ++row) {
    if (UniformBelow(rows - row, random) >= wanted) continue;
    usage[row] = kPublicRow;
    --wanted;
  }
  return usage;
}

absl::Status SettleLabels(const Sheet& sheet, size_t column, const std::vector<bool>& ignored,
                          v1::Rules& rules) {
  const TextColumn& cells = sheet.cells[column];

  if (rules.labels().empty() && !rules.hide_labels()) {
    std::vector<std::string> scored;
    for (size_t row = 0; row < cells.size(); ++row) {
      // "NA" and a spreadsheet's errors are no class, and are then refused by their line.
      const bool absent = sheet.schema.IsMissing(cells[row]) ||
                          (absl::StartsWith(cells[row], "#") && IsPlaceholder(cells[row]));
      if (!ignored[row] && !absent) scored.emplace_back(cells[row]);
    }
    const std::vector<std::string> labels = DistinctLabels(scored);
    // Where labels seldom repeat, they are answers, and a list of them gives the solution away.
    const bool answers =
        labels.size() > kMaxClasses || (labels.size() > 20 && labels.size() * 10 > scored.size());
    rules.set_hide_labels(answers && rules.metric() == v1::METRIC_ACCURACY);
    if (!rules.hide_labels()) rules.mutable_labels()->Add(labels.begin(), labels.end());
  }
  if (rules.hide_labels()) return absl::OkStatus();
  const size_t classes = Labels(rules).size();
  if (std::cmp_not_equal(classes, rules.labels_size()))
    return Invalid("--label names a class twice.");
  const bool binary = rules.metric() == v1::METRIC_AUC || rules.metric() == v1::METRIC_F1;
  if (classes < 2 || classes > (binary ? 2 : kMaxClasses)) {
    return Invalid("This metric needs %s classes, and the target has %d: each is %s.",
                   binary ? "2" : "2 to 1000", classes, Labels(rules).expected());
  }
  return absl::OkStatus();
}

// Replaces the sheet's columns with those that the metric names.
absl::Status KeepTargets(const Roles& roles, const std::vector<bool>& ignored, v1::Rules& rules,
                         Sheet& sheet) {
  const Input input = FindMetric(rules.metric())->input;
  Schema schema(sheet.schema.missing());
  std::vector<Column> columns;
  std::vector<std::string> problems;
  if (input == Input::kAnything) {
    Examples empty;
    for (size_t row = 0; row < ignored.size(); ++row) {
      if (ignored[row] || !std::isnan(sheet.columns[roles.target][row])) continue;
      empty.Add([&] { return absl::StrFormat("line %d", sheet.lines[row]); });
    }
    if (!empty.empty()) problems.push_back("the target is missing on " + empty.ToString());
    for (size_t i = 0; i < sheet.columns.size(); ++i) {
      if (i == roles.usage) continue;
      schema.Add(sheet.schema.names()[i], sheet.schema.type(i));
      columns.push_back(std::move(sheet.columns[i]));
    }
  } else if (input == Input::kList) {
    std::vector<std::vector<std::string>> lists;
    schema.Add("count", ColumnType::kNumber);
    Column& counts = columns.emplace_back();
    size_t longest = 1;
    for (size_t row = 0; row < ignored.size(); ++row) {
      const auto& list = lists.emplace_back(SplitLabels(sheet.cells[roles.target][row]));
      counts.push_back(static_cast<double>(std::set(list.begin(), list.end()).size()));
      longest = std::max(longest, list.size());
    }
    if (longest > kMaxListLength)
      return Invalid("A row may have %d true labels, and one has %d.", kMaxListLength, longest);
    AddListColumns(lists, "y", longest, schema, columns);
  } else {
    schema.Add("y", ColumnType::kNumber);
    if (input != Input::kNumber) RETURN_IF_ERROR(SettleLabels(sheet, roles.target, ignored, rules));
    columns.push_back(
        input == Input::kNumber
            ? NumberColumn(sheet, roles.target, AllowedNumbers(rules.metric()), problems, ignored)
            : LabelColumn(sheet, roles.target, Labels(rules), problems, ignored));
  }
  if (!problems.empty()) return Invalid("%s: %s.", sheet.name, absl::StrJoin(problems, "; "));
  sheet.schema = std::move(schema);
  sheet.columns = std::move(columns);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Table> ReadSolution(Upload upload, RandomSource& random,
                                   v1::Competition& competition, Warnings& warnings) {
  v1::Rules& rules = *competition.mutable_rules();
  const Input input = FindMetric(rules.metric())->input;
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(upload.options, kMaxDatasetBytes));
  options.keep_cells = true;
  options.all_numbers = input != Input::kAnything;
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(upload.bytes), options));
  warnings = std::move(sheet.warnings);

  ASSIGN_OR_RETURN(const Roles roles, FindRoles(sheet, options.id_column, rules));
  competition.set_id_column(sheet.schema.names()[roles.id]);
  rules.set_target_column(sheet.schema.names()[roles.target]);
  if (input == Input::kAnything)
    competition.set_prediction_type(ToProto(sheet.schema.type(roles.target)));
  Column usage;
  if (roles.usage) {
    if (rules.has_public_fraction())
      return Invalid("--public-fraction does not apply, as the solution has a usage column.");
    rules.set_usage_column(sheet.schema.names()[*roles.usage]);
    ASSIGN_OR_RETURN(usage, ReadUsage(sheet, *roles.usage));
  } else {
    if (!rules.has_public_fraction()) rules.set_public_fraction(0.3);
    usage = RandomUsage(sheet.lines.size(), rules.public_fraction(), random);
  }
  competition.set_public_rows(std::count(usage.begin(), usage.end(), kPublicRow));
  competition.set_private_rows(std::count(usage.begin(), usage.end(), kPrivateRow));
  if (competition.public_rows() == 0) return Invalid("%s: no row is Public.", sheet.name);

  std::vector<bool> ignored(usage.size());
  for (size_t row = 0; row < usage.size(); ++row) ignored[row] = usage[row] == kIgnoredRow;
  RETURN_IF_ERROR(KeepTargets(roles, ignored, rules, sheet));
  if (input == Input::kProbability && rules.labels_size() > 2) {
    *competition.mutable_prediction_columns() = rules.labels();
  } else {
    competition.add_prediction_columns(rules.target_column());
  }
  sheet.schema.Add("",
                   ColumnType::kNumber);  // No file has this name, and so no expression reads it.
  sheet.columns.push_back(std::move(usage));
  if (sheet.id_column != roles.id) sheet.ids = std::move(sheet.cells[roles.id]);
  sheet.id_column = 0;
  ASSIGN_OR_RETURN(Table table, MakeTable(std::move(sheet)));
  table.id_column = competition.id_column();
  return table;
}

}  // namespace holdout
