#include "server/testset/classes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/testset/labels.h"

namespace holdout {
namespace {

constexpr size_t kMaxClasses = 1000;

// For putting labels in order, where a decimal comma can do no harm.
std::optional<double> GradeOf(absl::string_view label) {
  const std::optional<double> number = LabelNumber(label);
  if (number || !absl::StrContains(label, ',')) return number;
  return ParseNumber(label, DecimalMark::kComma);
}

struct Class {
  std::string label;
  int64_t rows = 0;
};

// Numbers by value, and then text in byte order. Whatever means "missing" is no class, and is then
// refused by its line.
std::vector<Class> DistinctClasses(const Sheet& sheet, const std::vector<absl::string_view>& cells,
                                   Match match) {
  absl::flat_hash_map<absl::string_view, int64_t> counts;
  for (const absl::string_view cell : cells) {
    if (!cell.empty() && !sheet.schema.IsMissing(cell)) ++counts[cell];
  }
  const bool among_numbers =
      sheet.schema.IsMissing("NA") && std::all_of(counts.begin(), counts.end(), [](auto entry) {
        return IsPlaceholder(entry.first) || GradeOf(entry.first);
      });
  std::map<std::pair<double, std::string>, Class> sorted;
  for (const auto& [cell, rows] : counts) {
    if (IsPlaceholder(cell) && (among_numbers || absl::StartsWith(cell, "#"))) continue;
    // Codes such as "1.1" and "1.10" stay apart.
    const std::string key = ParseBoolean(cell) ? LabelKey(cell, match) : std::string(cell);
    Class& found = sorted[{GradeOf(cell).value_or(INFINITY), key}];
    if (found.rows == 0 || cell < found.label) found.label = std::string(cell);
    found.rows += rows;
  }
  std::vector<Class> classes;
  classes.reserve(sorted.size());
  for (auto& entry : sorted) classes.push_back(std::move(entry.second));
  return classes;
}

// Kappa weighs a miss by how many classes it passes, so a grade that no row has still counts.
void CompleteScale(std::vector<Class>& classes, Warnings& warnings) {
  constexpr double kUnit = 1000;
  std::vector<int64_t> grades;
  for (const Class& each : classes) {
    const std::optional<double> grade = GradeOf(each.label);
    if (grade && std::abs(*grade) < 1e12) grades.push_back(std::llround(*grade * kUnit));
  }
  int64_t step = 0;
  for (const int64_t grade : grades) step = std::gcd(step, grade - grades[0]);
  const bool distinct = std::adjacent_find(grades.begin(), grades.end()) == grades.end();
  if (grades.size() < classes.size() || !distinct ||
      (grades.back() - grades[0]) / step >= 2 * std::ssize(grades)) {
    warnings.emplace_back(
        "kappa weighs a miss by the order of the labels, and these are no even scale of numbers. "
        "Check the order that is shown, or give each grade in its place with ⟦labels⟧.");
    return;
  }
  Examples added;
  for (int64_t grade = grades[0], place = 0; grade < grades.back(); grade += step, ++place) {
    if (std::binary_search(grades.begin(), grades.end(), grade)) continue;
    const std::string label = absl::StrFormat("%.15g", static_cast<double>(grade) / kUnit);
    classes.insert(classes.begin() + place, {label});
    added.Add([&] { return Quoted(label); });
  }
  if (added.empty()) return;
  warnings.push_back(absl::StrCat("no row has the grade ", added.ToString(),
                                  ", but kappa counts it as a step of the scale, and it may be "
                                  "predicted. ⟦labels⟧ sets another scale."));
}

// Of the classes that were inferred.
void WarnOfClasses(const std::vector<Class>& classes, const Task& task, const std::string& target,
                   bool noisy, Warnings& warnings) {
  Examples lone;
  Examples twins;
  absl::flat_hash_map<std::string, absl::string_view> by_key;
  for (const Class& each : classes) {
    if (each.rows == 1) lone.Add([&] { return Quoted(each.label); });
    const auto other = by_key.try_emplace(LabelKey(each.label, task.match), each.label);
    if (!other.second)
      twins.Add([&] { return Quoted(other.first->second) + " and " + Quoted(each.label); });
  }
  if (!twins.empty()) {
    warnings.push_back(absl::StrCat(
        twins.ToString(),
        " are the same number, but the solution has both, so they are different classes. Spell "
        "them alike if they are one, or pass ⟦match⟧ text if they are codes."));
  }
  if (!lone.empty() && noisy) {
    warnings.push_back(absl::StrCat(
        "only one row has the class ", lone.ToString(),
        ". Labels are published without noise, so teams learn that such a row exists. Merge it "
        "into another class, or list every possible class with ⟦labels⟧."));
  }
  if (classes.size() != 2) return;
  if (task.metric->input == Input::kLabel && task.metric->classes == Classes::kTwo &&
      LabelNumber(classes[0].label) == 1) {
    warnings.push_back(absl::StrFormat(
        "the positive class of F1 is the second label, %s, where scikit-learn's would be 1. For "
        "that, pass ⟦labels⟧ %s ⟦labels⟧ %s.",
        Quoted(classes[1].label), Quoted(classes[1].label), Quoted(classes[0].label)));
  }
  if (absl::EqualsIgnoreCase(target, classes[0].label)) {
    warnings.push_back(absl::StrFormat(
        "the target is called %s, but the positive class is %s. To swap them, pass ⟦labels⟧ %s "
        "⟦labels⟧ %s.",
        Backquoted(target), Quoted(classes[1].label), Quoted(classes[1].label),
        Quoted(classes[0].label)));
  }
}

}  // namespace

std::vector<std::string> LabelsAmong(const Sheet& sheet,
                                     const std::vector<absl::string_view>& cells, Match match) {
  std::vector<std::string> labels;
  for (Class& each : DistinctClasses(sheet, cells, match)) labels.push_back(std::move(each.label));
  return labels;
}

absl::Status SettleLabels(const Sheet& sheet, size_t target,
                          const std::vector<absl::string_view>& cells, bool noisy, Task& task,
                          Warnings& warnings) {
  if (task.labels.empty() && !task.hide_labels) {
    std::vector<Class> classes = DistinctClasses(sheet, cells, task.match);
    // Where labels seldom repeat, they are answers, and a list of them gives the solution away.
    const bool answers =
        classes.size() > kMaxClasses || (classes.size() > 20 && classes.size() * 10 > cells.size());
    task.hide_labels = answers && task.metric->classes == Classes::kAnyOrFreeAnswers;
    if (!task.hide_labels) {
      if (task.metric->classes == Classes::kGrades && classes.size() > 2 &&
          classes.size() <= kMaxClasses)
        CompleteScale(classes, warnings);
      WarnOfClasses(classes, task, sheet.schema.names()[target], noisy, warnings);
      for (const Class& each : classes) task.labels.push_back(each.label);
    }
  }
  if (task.hide_labels) {
    WarnOfMerges(cells, task.match, warnings);
    return absl::OkStatus();
  }
  const size_t classes = Labels(task).size();
  if (std::cmp_not_equal(classes, std::ssize(task.labels)))
    return Invalid("⟦labels⟧ names a class twice.");
  const bool binary = task.metric->classes == Classes::kTwo;
  if (classes >= 2 && classes <= (binary ? 2 : kMaxClasses)) return absl::OkStatus();
  return Invalid("This metric needs %s classes, and the target has %d: each is %s.%s",
                 binary ? "2" : "2 to 1000", classes, Labels(task).expected(),
                 classes < 2
                     ? " ⟦labels⟧ names the classes, even one that is spelt like a missing cell."
                     : "");
}

void WarnOfMerges(const std::vector<absl::string_view>& answers, Match match, Warnings& warnings) {
  absl::flat_hash_set<absl::string_view> seen;
  absl::flat_hash_map<std::string, absl::string_view> by_key;
  Examples merged;
  for (const absl::string_view answer : answers) {
    if (!seen.insert(answer).second) continue;
    const auto other = by_key.try_emplace(LabelKey(answer, match), answer);
    if (!other.second)
      merged.Add([&] { return Quoted(other.first->second) + " and " + Quoted(answer); });
  }
  if (merged.empty()) return;
  warnings.push_back(absl::StrCat(merged.ToString(),
                                  " are the same number, so each counts as right for the other. If "
                                  "they are different answers, pass ⟦match⟧ text."));
}

}  // namespace holdout
