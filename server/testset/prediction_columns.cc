#include "server/testset/prediction_columns.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/testset/column_names.h"

namespace holdout {
namespace {

using Places = std::vector<size_t>;

constexpr double kRoundedTruth = 1e-3;
constexpr double kNearlyTheTruth = 0.1;

bool IsFraction(double number) { return std::isfinite(number) && number != std::floor(number); }

absl::StatusOr<Places> EachByName(const std::vector<std::string>& names, const Sheet& sheet) {
  Places found;
  Examples absent;
  for (const std::string& name : names) {
    const std::optional<size_t> column = sheet.schema.Find(name);
    if (!column || column == sheet.id_column) absent.Add([&] { return Backquoted(name); });
    found.push_back(column.value_or(0));
  }
  if (absent.empty()) return found;
  return Invalid("%s: it has no column %s.", sheet.name, absent.ToString());
}

class ColumnFinder {
 public:
  ColumnFinder(const Task& task, const WantedColumns& wanted, Sheet& sheet)
      : task_(task),
        wanted_(wanted),
        sheet_(sheet),
        labels_(task, sheet.separator),
        of_classes_(task.metric->HasClasses() && !task.labels.empty()),
        target_(task.prediction_columns.size() == 1 ? task.prediction_columns[0] : "") {}

  absl::StatusOr<PredictionColumns> Find() {
    for (size_t column = 0; column < sheet_.schema.size(); ++column) {
      if (column != sheet_.id_column) unused_.push_back(column);
    }
    if (!wanted_.named.empty()) {
      ASSIGN_OR_RETURN(unused_, EachByName(wanted_.named, sheet_));
    }
    chosen_ = !wanted_.named.empty() || unused_.size() == 1;
    RETURN_IF_ERROR(Choose());
    Examples ignored;
    for (const size_t column : unused_) ignored.Add([&] { return Name(column); });
    if (!ignored.empty()) {
      sheet_.warnings.push_back(absl::StrFormat("%s: ignored %s (%s).", sheet_.name,
                                                Count(ignored.count(), "other column"),
                                                ignored.ToString()));
    }
    return found_;
  }

 private:
  std::string Name(size_t column) const { return Backquoted(sheet_.schema.names()[column]); }
  NameSays Says(size_t column) const {
    return WhatNameSays(sheet_.schema.names()[column], target_);
  }
  const char* Remedy() const {
    return wanted_.error_of ? "Name the model's own columns with ⟦prediction_columns⟧."
                            : "Send only the predictions.";
  }

  absl::Status Take(Places columns) {
    std::erase_if(unused_, [&](size_t column) { return absl::c_linear_search(columns, column); });
    found_.values = std::move(columns);
    return absl::OkStatus();
  }

  absl::Status Choose() {
    if (task_.targets > 1 || task_.named_predictions) {
      ASSIGN_OR_RETURN(Places named, EachByName(task_.prediction_columns, sheet_));
      return Take(std::move(named));
    }
    const std::optional<size_t> target = sheet_.schema.Find(target_);
    if (target && target != sheet_.id_column) {
      if (!task_.refuses_rival_columns) return Take({*target});
    } else if (task_.metric->input == Input::kList &&
               std::cmp_greater(unused_.size(), std::max(task_.k, 1)) &&
               absl::c_any_of(sheet_.columns[unused_[0]], IsFraction)) {
      return Take(unused_);  // In place of lists, a number for each class, as predict_proba gives.
    }
    // Numbers that cannot be used matter only if nothing else will serve.
    const absl::Status classes = of_classes_ ? TakeClassColumns() : absl::OkStatus();
    if (wanted_.numbers) RETURN_IF_ERROR(classes);
    const bool by_class = !found_.values.empty();
    RETURN_IF_ERROR(TakePlainColumns());
    if (found_.labels && !found_.values.empty()) RETURN_IF_ERROR(CheckAgreement(by_class));
    // What is nearly the truth may be an old copy of it, if nothing vouches for it and a column
    // remains.
    const size_t found = found_.values.size() + (found_.labels ? 1 : 0);
    const bool in_doubt =
        truth_ && !absl::c_linear_search(unused_, *truth_) && found == 1 && !unused_.empty();
    if ((found == 0 && !found_.margins) || in_doubt) {
      RETURN_IF_ERROR(classes);
      return NoPrediction();
    }
    // Of two numbers, a bare column is for the greater, as everywhere. Words have no such custom.
    if (!of_classes_ || by_class || found_.values.empty() || !task_.labels_unordered ||
        LabelNumber(task_.labels[0]))
      return absl::OkStatus();
    return Invalid(
        "%s: nothing says whether its numbers are for %s or for %s. Send a column that is named "
        "for each class, or ask the owner to name the positive one.",
        sheet_.name, Quoted(task_.labels[0]), Quoted(task_.labels[1]));
  }

  // Whether a column that is not named for a class holds labels, if perhaps with slips.
  bool HoldsLabels(size_t column) const {
    if (Says(column) == NameSays::kProbability) return false;
    if (task_.labels.size() > 2) return true;
    const Column& numbers = sheet_.columns[column];
    size_t others = 0;
    for (size_t row = 0; row < numbers.size(); ++row) {
      if (IsFraction(numbers[row]) && !wanted_.labels) return false;
      if (std::isnan(numbers[row]) || labels_.Value(sheet_.cells[column][row])) continue;
      if (IsFraction(numbers[row])) return false;
      ++others;
    }
    return !wanted_.numbers || 100 * others <= numbers.size();
  }

  // The column of each class, where the sheet has one.
  std::vector<std::optional<size_t>> ClassColumns(bool margins) const {
    std::vector<std::optional<size_t>> columns(task_.labels.size());
    for (const size_t column : unused_) {
      const std::string& name = sheet_.schema.names()[column];
      const std::optional<size_t> place = ClassNamed(name, task_, labels_, margins);
      // pandas calls any column that has no name 0.
      const bool alone = unused_.size() == 1;
      if (!place || (alone && name == "0") ||
          ((alone || Says(column) == NameSays::kTarget) && labels_.Value(name) &&
           HoldsLabels(column)))
        continue;
      if (!columns[*place] || name == task_.labels[*place]) columns[*place] = column;
    }
    return columns;
  }

  size_t AddColumn(Column values) {
    sheet_.schema.Add(absl::StrCat(" ", sheet_.schema.size()), ColumnType::kNumber);
    TextColumn& cells = sheet_.cells.emplace_back();
    while (cells.size() < values.size()) cells.Add("");
    sheet_.columns.push_back(std::move(values));
    return sheet_.columns.size() - 1;
  }

  absl::Status TakeClassColumns() {
    const bool two = task_.labels.size() == 2;
    if (const auto margins = ClassColumns(/*margins=*/true); two && margins[0] && margins[1]) {
      Column lead = sheet_.columns[*margins[1]];
      for (size_t row = 0; row < lead.size(); ++row) lead[row] -= sheet_.columns[*margins[0]][row];
      std::erase_if(unused_, [&](size_t column) { return absl::c_linear_search(margins, column); });
      found_.margins = AddColumn(std::move(lead));
    }
    const std::vector<std::optional<size_t>> columns = ClassColumns(/*margins=*/false);
    Column totals(sheet_.lines.size());
    Examples absent;
    for (size_t place = 0; place < columns.size(); ++place) {
      if (!columns[place]) absent.Add([&] { return Backquoted(task_.labels[place]); });
      for (size_t row = 0; columns[place] && row < totals.size(); ++row)
        totals[row] += sheet_.columns[*columns[place]][row];
    }
    if (std::cmp_equal(absent.count(), columns.size())) return absl::OkStatus();
    for (const size_t other : unused_) {
      if (absl::c_linear_search(columns, other) || (two && !absent.empty()) ||
          !MakesUpTheRest(sheet_.columns[other], totals))
        continue;
      return Invalid(
          "%s: column %s puts probability on a class that is not among the labels, and leaving it "
          "out would flatter the score. Remove it and spread its share yourself, or ask the owner "
          "to list that class with ⟦labels⟧.",
          sheet_.name, Name(other));
    }
    if (two && columns[1] && !columns[0]) return Take({*columns[1]});
    // A class that the model never saw has no column, and the others leave it nothing.
    if (absent.empty() ||
        absl::c_all_of(totals, [](double total) { return std::abs(total - 1) < 1e-4; })) {
      Places all;
      for (const std::optional<size_t> column : columns)
        all.push_back(column ? *column : AddColumn(Column(totals.size())));
      return Take(std::move(all));
    }
    if (!two) return Invalid("%s: it has no column %s.", sheet_.name, absent.ToString());
    misnamed_ = columns[0];
    return Invalid(
        "%s: column %s is named for the class %s, but a prediction is for the positive class, %s. "
        "Send that one's column, or both.",
        sheet_.name, Name(*columns[0]), Quoted(task_.labels[0]), Quoted(task_.labels[1]));
  }

  // Whether `extra` holds fractions that the classes' columns are short of.
  static bool MakesUpTheRest(const Column& extra, const Column& totals) {
    double gain = 0;
    for (size_t row = 0; row < extra.size(); ++row) {
      if (!(extra[row] >= 0 && extra[row] <= 1)) return false;
      gain += std::abs(1 - totals[row]) - std::abs(1 - totals[row] - extra[row]);
    }
    return gain > 0;
  }

  absl::Status TakePlainColumns() {
    Places labels;
    Places values;
    for (const size_t column : unused_) {
      const NameSays says = Says(column);
      const bool suits =
          says != NameSays::kNothing && (of_classes_ || says != NameSays::kProbability);
      if (column == misnamed_ || !(chosen_ || suits)) continue;
      const double error =
          !chosen_ && says <= NameSays::kTarget && wanted_.error_of ? wanted_.error_of(column) : 1;
      if (error <= kNearlyTheTruth) truth_ = column;
      if (error <= kRoundedTruth) continue;
      if (of_classes_ && HoldsLabels(column)) {
        labels.push_back(column);
      } else if (found_.values.empty() && task_.labels.size() <= (of_classes_ ? 2 : SIZE_MAX)) {
        values.push_back(column);
      }
    }
    ASSIGN_OR_RETURN(found_.labels, OnlyOne(labels));
    if (found_.labels) std::erase(unused_, *found_.labels);
    ASSIGN_OR_RETURN(const std::optional<size_t> value, OnlyOne(values));
    return value ? Take({*value}) : absl::OkStatus();
  }

  absl::StatusOr<std::optional<size_t>> OnlyOne(Places rivals) const {
    const auto is_vague = [&](size_t column) {
      return !chosen_ && Says(column) == NameSays::kPerhaps;
    };
    if (!absl::c_all_of(rivals, is_vague)) std::erase_if(rivals, is_vague);
    if (rivals.size() <= 1) return rivals.empty() ? std::nullopt : std::optional(rivals[0]);
    return Invalid("%s: both %s and %s could be the prediction. %s", sheet_.name, Name(rivals[0]),
                   Name(rivals[1]), Remedy());
  }

  // Whether the labels could be what the numbers give: their greatest, or any one threshold.
  bool LabelsFollowNumbers() const {
    double highest_negative = -HUGE_VAL;
    double lowest_positive = HUGE_VAL;
    const auto number = [&](size_t place, size_t row) {
      return sheet_.columns[found_.values[place]][row];
    };
    for (size_t row = 0; row < sheet_.lines.size(); ++row) {
      const std::optional<double> label = labels_.Value(sheet_.cells[*found_.labels][row]);
      if (!label) continue;
      const double last = number(found_.values.size() - 1, row);
      *label == 0 ? highest_negative = std::max(highest_negative, last)
                  : lowest_positive = std::min(lowest_positive, last);
      for (size_t place = 0; task_.labels.size() > 2 && place < found_.values.size(); ++place) {
        if (number(place, row) > number(static_cast<size_t>(*label), row)) return false;
      }
    }
    return task_.labels.size() > 2 || highest_negative <= lowest_positive;
  }

  // Labels with a vague name may be an old copy of the truth, and a bare number may be the
  // confidence in whichever label was predicted. Either shows when the two disagree.
  absl::Status CheckAgreement(bool by_class) {
    const bool sure = chosen_ || Says(*found_.labels) == NameSays::kPrediction;
    if ((sure && (by_class || chosen_)) || LabelsFollowNumbers()) return absl::OkStatus();
    if (sure && !wanted_.numbers) {
      unused_.push_back(std::exchange(found_.values, {})[0]);
    } else if (by_class && !wanted_.labels) {
      unused_.push_back(*std::exchange(found_.labels, std::nullopt));
    } else {
      return Invalid(
          "%s: the labels in %s do not follow from the numbers in %s. The first may be true "
          "labels, or the second the confidence in either class. %s",
          sheet_.name, Name(*found_.labels), Name(found_.values.back()), Remedy());
    }
    return absl::OkStatus();
  }

  absl::Status NoPrediction() const {
    Examples others;
    for (const size_t column : unused_) {
      if (column != truth_) others.Add([&] { return Name(column); });
    }
    if (truth_) {
      return Invalid(
          "%s: %s is all but right on every open row, as a copy of the target would be, and the "
          "prediction may be %s. %s",
          sheet_.name, Name(*truth_), others.ToString(), Remedy());
    }
    Examples wanted;
    const bool each = of_classes_ && task_.labels.size() > 2 && !wanted_.labels;
    for (const std::string& name : each ? task_.labels : task_.prediction_columns)
      wanted.Add([&] { return Backquoted(name); });
    return Invalid("%s: it has no column %s.%s", sheet_.name, wanted.ToString(),
                   wanted_.error_of && !others.empty()
                       ? absl::StrCat(" It has ", others.ToString(), ". ", Remedy())
                       : "");
  }

  const Task& task_;
  const WantedColumns& wanted_;
  Sheet& sheet_;
  const Labels labels_;
  const bool of_classes_;
  const std::string target_;
  Places unused_;
  bool chosen_ = false;  // Each of those is a prediction, whatever its name.
  std::optional<size_t> truth_;
  std::optional<size_t> misnamed_;
  PredictionColumns found_;
};

}  // namespace

absl::StatusOr<PredictionColumns> FindPredictionColumns(const Task& task,
                                                        const WantedColumns& wanted, Sheet& sheet) {
  absl::StatusOr<PredictionColumns> found = ColumnFinder(task, wanted, sheet).Find();
  RETURN_IF_ERROR(Because(kUnreadableFile, {{"file", sheet.name}}, found.status()));
  return found;
}

absl::StatusOr<std::vector<size_t>> ColumnsForMetric(const Task& task, Sheet& sheet) {
  const Input input = task.metric->input;
  const bool of_labels = input == Input::kLabel;
  ASSIGN_OR_RETURN(
      const PredictionColumns found,
      FindPredictionColumns(task, {.labels = of_labels, .numbers = !of_labels}, sheet));
  if (of_labels && found.labels) return Places{*found.labels};
  if (input == Input::kRanking && found.margins) return Places{*found.margins};
  if (!found.values.empty() && (!of_labels || found.values.size() == 1 || task.targets > 1))
    return found.values;
  // Where the classes are 0 and 1 in that order, a label and a probability say the same.
  const std::optional<double> first = LabelNumber(task.labels[0]);
  const std::optional<double> second = LabelNumber(task.labels[1]);
  if (found.labels && task.labels.size() == 2 && first &&
      (input == Input::kRanking ? first < second : first == 0 && second == 1))
    return Places{*found.labels};
  if (of_labels)
    return Invalid("%s: this metric needs a column %s of labels.", sheet.name,
                   Backquoted(task.prediction_columns[0]));
  return Invalid(
      "%s: this metric needs probabilities, and the file has labels. Send %s.", sheet.name,
      task.labels.size() > 2
          ? "a column for each class"
          : "the probability of " + Quoted(task.labels[1]) + ", in a column `probability`");
}

}  // namespace holdout
