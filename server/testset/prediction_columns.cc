#include "server/testset/prediction_columns.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "server/base/status.h"
#include "server/metric/task.h"
#include "server/testset/labels.h"

namespace holdout {
namespace {

// The class that a column is named for, as in `left`, `prob_left` or `P(left)`.
std::optional<double> ClassNamed(absl::string_view name, const Task& task, const Labels& labels) {
  for (const absl::string_view prefix :
       {"", "probability", "proba", "prob", "prediction", "pred", "class", "score", "p"}) {
    if (!absl::StartsWithIgnoreCase(name, prefix)) continue;
    absl::string_view rest = name.substr(prefix.size());
    if (!prefix.empty() && !rest.empty() && !absl::ascii_isdigit(rest[0])) {
      if (!absl::StrContains("_ .(", rest[0])) continue;
      rest = absl::StripSuffix(rest.substr(1), ")");
    }
    if (const std::optional<double> place = labels.Value(rest)) return place;
    for (int place = 0; place < std::ssize(task.labels); ++place) {
      if (absl::EqualsIgnoreCase(rest, task.labels[place])) return place;
    }
  }
  return std::nullopt;
}

// The column of each class, where the sheet has one.
std::vector<std::optional<size_t>> ClassColumns(const Task& task, const Sheet& sheet) {
  const Labels labels(task);
  std::vector<std::optional<size_t>> columns;
  for (const std::string& label : task.labels) {
    const std::optional<size_t> column = sheet.schema.Find(label);
    columns.push_back(column == sheet.id_column ? std::nullopt : column);
  }
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (i == sheet.id_column || std::find(columns.begin(), columns.end(), i) != columns.end())
      continue;
    const std::optional<double> place = ClassNamed(sheet.schema.names()[i], task, labels);
    if (place && !columns[static_cast<size_t>(*place)]) columns[static_cast<size_t>(*place)] = i;
  }
  return columns;
}

// Whether `extra` holds probabilities that the classes' columns are short of.
bool HoldsAnotherClass(const Column& extra, const Column& totals) {
  double gain = 0;
  for (size_t row = 0; row < extra.size(); ++row) {
    if (!(extra[row] >= 0 && extra[row] <= 1)) return false;
    gain += std::abs(1 - totals[row]) - std::abs(1 - totals[row] - extra[row]);
  }
  return gain > 0;
}

absl::Status CheckOtherColumns(const std::vector<size_t>& found, bool are_classes, Sheet& sheet) {
  if (sheet.schema.size() == found.size() + 1) return absl::OkStatus();
  Column totals(sheet.lines.size());
  for (const size_t column : found) {
    for (size_t row = 0; row < totals.size(); ++row) totals[row] += sheet.columns[column][row];
  }
  Examples ignored;
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (i == sheet.id_column || std::find(found.begin(), found.end(), i) != found.end()) continue;
    std::string name = Backquoted(sheet.schema.names()[i]);
    if (are_classes && HoldsAnotherClass(sheet.columns[i], totals)) {
      return Invalid(
          "%s: column %s puts probability on a class that is not among the labels, and leaving it "
          "out would flatter the score. Remove it and spread its share yourself, or ask the owner "
          "to list that class with ⟦labels⟧.",
          sheet.name, name);
    }
    ignored.Add([&] { return name; });
  }
  sheet.warnings.push_back(absl::StrFormat("%s: ignored %s (%s).", sheet.name,
                                           Count(ignored.count(), "other column"),
                                           ignored.ToString()));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<size_t>> EachByName(const std::vector<std::string>& names,
                                               const Sheet& sheet) {
  std::vector<size_t> found;
  Examples absent;
  for (const std::string& name : names) {
    const std::optional<size_t> column = sheet.schema.Find(name);
    column&& column != sheet.id_column ? found.push_back(*column)
                                       : absent.Add([&] { return Backquoted(name); });
  }
  if (absent.empty()) return found;
  return Invalid("%s: it has no column %s.", sheet.name, absent.ToString());
}

absl::StatusOr<std::vector<size_t>> WantedColumns(const Task& task, Sheet& sheet) {
  const Input input = task.metric->input;
  if (task.targets > 1 || task.named_predictions) return EachByName(task.prediction_columns, sheet);
  const std::string& target = task.prediction_columns[0];
  const bool one = task.prediction_columns.size() == 1;
  // Of two numbers, a bare column is for the greater, as everywhere. Words have no such custom.
  const bool needs_a_name = task.labels_unordered && task.labels.size() == 2 &&
                            input != Input::kLabel && !LabelNumber(task.labels[0]);
  if (const auto column = sheet.schema.Find(target);
      one && column && column != sheet.id_column && !needs_a_name)
    return std::vector{*column};
  // In place of lists, it may have a number for each class, as predict_proba gives.
  if (input == Input::kList && std::cmp_greater(sheet.schema.size(), std::max(task.k + 1, 2))) {
    std::vector<size_t> all;
    for (size_t i = 0; i < sheet.schema.size(); ++i) {
      if (i != sheet.id_column) all.push_back(i);
    }
    const auto is_fraction = [](double number) { return number > 0 && number < 1; };
    if (std::any_of(sheet.columns[all[0]].begin(), sheet.columns[all[0]].end(), is_fraction))
      return all;
  }

  std::vector<std::optional<size_t>> classes;
  if (input == Input::kProbability || input == Input::kRanking) classes = ClassColumns(task, sheet);
  std::vector<size_t> found;
  Examples absent;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i]) found.push_back(*classes[i]);
    if (!classes[i]) absent.Add([&] { return Backquoted(task.labels[i]); });
  }
  if (!classes.empty() && absent.empty()) return found;
  if (needs_a_name && classes[1]) return found;
  if (needs_a_name) {
    return Invalid(
        "%s: nothing says whether its numbers are for %s or for %s. Send a column that is named "
        "for each class, or ask the owner to name the positive one with ⟦labels⟧.",
        sheet.name, Quoted(task.labels[0]), Quoted(task.labels[1]));
  }
  if (!one || sheet.schema.size() != 2) {
    return Invalid("%s: it has no column %s.", sheet.name,
                   one ? Backquoted(target) : absent.ToString());
  }
  const size_t column = 1 - *sheet.id_column;
  const std::string& name = sheet.schema.names()[column];
  // pandas calls any column that has no name 0.
  if (!classes.empty() && classes[0] && name != "0") {
    return Invalid(
        "%s: column %s is named for the class %s, but a prediction is for the positive class, %s. "
        "Send that one's column, or both.",
        sheet.name, Backquoted(name), Quoted(task.labels[0]), Quoted(task.labels[1]));
  }
  return std::vector{column};
}

}  // namespace

absl::StatusOr<std::vector<size_t>> FindPredictionColumns(const Task& task, Sheet& sheet) {
  ASSIGN_OR_RETURN(std::vector<size_t> found, WantedColumns(task, sheet));
  RETURN_IF_ERROR(CheckOtherColumns(
      found, found.size() > 1 && task.targets == 1 && !task.named_predictions, sheet));
  return found;
}

}  // namespace holdout
