#include "server/testset/classes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <regex>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/table/text.h"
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

// "1" for "1.0" and "1.00", which is how programs write a whole number among fractions.
absl::string_view WithoutZeroFraction(absl::string_view cell) {
  const size_t last = cell.find_last_not_of('0');
  const bool whole =
      last != absl::string_view::npos && last > 0 && cell[last] == '.' && LabelNumber(cell);
  return whole ? cell.substr(0, last) : cell;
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
    const std::string key =
        ParseBoolean(cell) ? LabelKey(cell, match)
                           : std::string(match == Match::kText ? cell : WithoutZeroFraction(cell));
    Class& found = sorted[{GradeOf(cell).value_or(INFINITY), key}];
    if (found.rows == 0 || cell < found.label) found.label = std::string(cell);
    found.rows += rows;
  }
  std::vector<Class> classes;
  classes.reserve(sorted.size());
  for (auto& entry : sorted) classes.push_back(std::move(entry.second));
  return classes;
}

std::vector<std::string> LabelsOf(const std::vector<Class>& classes) {
  std::vector<std::string> labels;
  labels.reserve(classes.size());
  for (const Class& each : classes) labels.push_back(each.label);
  return labels;
}

std::string Listed(const std::vector<std::string>& labels) {
  Examples all;
  for (const std::string& label : labels) all.Add([&] { return Quoted(label); });
  return all.ToString();
}

// Whether the first is the absence of the second, or lies below a bound that the second lies above.
bool AreNoAndYes(const std::string& first, const std::string& second) {
  static const std::regex pair(
      "no\n(yes|si|sí)|n\ny|f\nt|neg(ative)?\npos(itive)?|absent\npresent|<=?(.+)\n>=?\\4|"
      "(not?|non)[ _-]?(.+)\n\\6",
      std::regex::icase);
  if (LabelNumber(second) == 1) return LabelNumber(first) == 0 || LabelNumber(first) == -1;
  return first.size() + second.size() < 200 && std::regex_match(first + "\n" + second, pair);
}

// Kappa weighs a miss by how many classes it passes, so a grade that no row has still counts.
absl::Status CompleteScale(const std::string& file, std::vector<std::string>& labels,
                           Warnings& warnings) {
  constexpr double kUnit = 1000;
  std::vector<int64_t> grades;
  for (const std::string& label : labels) {
    const std::optional<double> grade = GradeOf(label);
    if (grade && std::abs(*grade) < 1e12) grades.push_back(std::llround(*grade * kUnit));
  }
  int64_t step = 0;
  for (const int64_t grade : grades) step = std::gcd(step, grade - grades[0]);
  const bool distinct = std::adjacent_find(grades.begin(), grades.end()) == grades.end();
  if (grades.size() < labels.size() || !distinct ||
      (grades.back() - grades[0]) / step >= 2 * std::ssize(grades)) {
    return Invalid(
        "%s: kappa weighs a miss by the order of the grades, and %s are no even scale of numbers. "
        "Name each grade with ⟦labels⟧, from the lowest to the highest.",
        file, Listed(labels));
  }
  Examples added;
  for (int64_t grade = grades[0], place = 0; grade < grades.back(); grade += step, ++place) {
    if (std::binary_search(grades.begin(), grades.end(), grade)) continue;
    const std::string label = absl::StrFormat("%.15g", static_cast<double>(grade) / kUnit);
    labels.insert(labels.begin() + place, label);
    added.Add([&] { return Quoted(label); });
  }
  if (added.empty()) return absl::OkStatus();
  warnings.push_back(absl::StrCat("no row has the grade ", added.ToString(),
                                  ", but kappa counts it as a step of the scale, and it may be "
                                  "predicted. ⟦labels⟧ sets another scale."));
  return absl::OkStatus();
}

// Why a class may be a slip or should not be published, to follow its name. Otherwise it is empty.
std::string DoubtAbout(const Class& each, const std::vector<Class>& all,
                       const ClassDemands& demands) {
  constexpr int64_t kFewRows = 10;
  size_t numbers = 0;
  int64_t largest = 0;
  for (const Class& other : all) {
    numbers += GradeOf(other.label) ? 1 : 0;
    largest = std::max(largest, other.rows);
    if (&other < &each && !demands.match_chosen && FoldCase(other.label) == FoldCase(each.label))
      return "differs from " + Quoted(other.label) + " only in its capitals";
  }
  if (all.size() > 2 && numbers + 1 == all.size() && !GradeOf(each.label))
    return "is the only one that is no number";
  if (all.size() > 2 && IsPlaceholder(each.label) && !absl::EqualsIgnoreCase(each.label, "none"))
    return "may stand for a missing cell";
  std::string rows = "has only " + Count(each.rows, "row");
  if (each.rows < kFewRows && demands.protects_rows)
    return rows + ", and classes are published without noise";
  if (each.rows < kFewRows && 20 * each.rows <= largest) return rows;
  // A class that only sealed rows have would tell of them.
  const double unseen =
      std::pow(1 - demands.open_fraction, each.rows) * static_cast<double>(all.size());
  return demands.open_fraction > 0 && unseen > 1e-3 ? "is so rare that the open rows may lack it"
                                                    : "";
}

absl::Status RefuseDoubtfulClasses(const Sheet& sheet, size_t target,
                                   const std::vector<Class>& classes,
                                   const std::optional<std::string>& named,
                                   const ClassDemands& demands) {
  if (classes.size() < 2 ||
      (classes.size() == 2 && AreNoAndYes(classes[0].label, classes[1].label)))
    return absl::OkStatus();
  for (const Class& each : classes) {
    const std::string doubt = DoubtAbout(each, classes, demands);
    if (doubt.empty() || each.label == named) continue;
    size_t row = 0;
    while (row < sheet.lines.size() && sheet.cells[target][row] != each.label) ++row;
    return Invalid(
        "%s: the class %s%s %s. Mend it if it is a slip. Otherwise name every class with ⟦labels⟧, "
        "or pass ⟦labels⟧ '*' to publish all that the file has.",
        sheet.name, Quoted(each.label),
        row < sheet.lines.size() ? absl::StrCat(", as on line ", sheet.lines[row], ",") : "",
        doubt);
  }
  return absl::OkStatus();
}

// Puts the classes in their order: with the one that the owner has named as `positive` last.
absl::Status PutInOrder(const Sheet& sheet, size_t target,
                        const std::optional<std::string>& positive, const ClassDemands& demands,
                        Task& task, Warnings& warnings) {
  std::vector<std::string>& labels = task.labels;
  if (positive) {
    const std::optional<double> place = Labels(task).Value(NormalizeText(*positive));
    if (!place || labels.size() != 2) {
      return Invalid(
          "%s: one ⟦labels⟧ names the positive class of two, but it is %s and the target has %s.",
          sheet.name, Quoted(*positive), Listed(labels));
    }
    if (place == 0) std::swap(labels[0], labels[1]);
    return absl::OkStatus();
  }
  if (task.metric->classes == Classes::kGrades && labels.size() > 2)
    return CompleteScale(sheet.name, labels, warnings);
  task.labels_unordered = !HaveAPlainOrder(labels, sheet.schema.names()[target]);
  if (!task.labels_unordered || !demands.needs_positive || labels.size() != 2)
    return absl::OkStatus();
  return Invalid(
      "%s: the score depends on which class is positive. Pass ⟦labels⟧ %s or ⟦labels⟧ %s.",
      sheet.name, Quoted(labels[0]), Quoted(labels[1]));
}

absl::Status InferLabels(const Sheet& sheet, size_t target,
                         const std::vector<absl::string_view>& cells, const ClassDemands& demands,
                         Task& task, Warnings& warnings) {
  const bool vouched_for = task.labels == std::vector<std::string>{"*"};
  std::optional<std::string> positive;
  if (!vouched_for && !task.labels.empty()) positive = task.labels[0];
  const std::vector<Class> classes = DistinctClasses(sheet, cells, task.match);
  // Where labels seldom repeat, they are answers, and a list of them gives the solution away.
  const bool answers =
      classes.size() > kMaxClasses || (classes.size() > 20 && classes.size() * 10 > cells.size());
  task.hide_labels =
      answers && task.labels.empty() && task.metric->classes == Classes::kAnyOrFreeAnswers;
  if (task.hide_labels) return absl::OkStatus();
  task.labels = LabelsOf(classes);
  if (classes.size() < 2 || classes.size() > kMaxClasses) return absl::OkStatus();
  if (!demands.match_chosen)
    RETURN_IF_ERROR(RefuseTwinCodes(sheet.name, {task.labels.begin(), task.labels.end()}));
  if (!vouched_for)
    RETURN_IF_ERROR(RefuseDoubtfulClasses(sheet, target, classes, positive, demands));
  return PutInOrder(sheet, target, positive, demands, task, warnings);
}

}  // namespace

std::vector<std::string> LabelsAmong(const Sheet& sheet,
                                     const std::vector<absl::string_view>& cells, Match match) {
  return LabelsOf(DistinctClasses(sheet, cells, match));
}

bool HaveAPlainOrder(const std::vector<std::string>& labels, absl::string_view target) {
  if (labels.size() != 2) return absl::c_all_of(labels, GradeOf);
  return AreNoAndYes(labels[0], labels[1]) || absl::EqualsIgnoreCase(target, labels[1]);
}

absl::Status SettleLabels(const Sheet& sheet, size_t target,
                          const std::vector<absl::string_view>& cells, const ClassDemands& demands,
                          Task& task, Warnings& warnings) {
  if (task.labels.size() < 2 && !task.hide_labels)
    RETURN_IF_ERROR(InferLabels(sheet, target, cells, demands, task, warnings));
  if (task.hide_labels)
    return demands.match_chosen ? absl::OkStatus() : RefuseTwinCodes(sheet.name, cells);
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

absl::Status RefuseTwinCodes(const std::string& file,
                             const std::vector<absl::string_view>& answers) {
  absl::flat_hash_set<absl::string_view> seen;
  absl::flat_hash_map<std::string, absl::string_view> by_key;
  for (const absl::string_view answer : answers) {
    if (answer.find_first_not_of("0123456789.eE") != absl::string_view::npos ||
        !seen.insert(WithoutZeroFraction(answer)).second)
      continue;
    const auto other = by_key.try_emplace(LabelKey(answer, Match::kValue), answer);
    if (other.second) continue;
    return Invalid(
        "%s: %s and %s may be one number or two codes. If they are one, spell them alike or pass "
        "⟦match⟧ value. If they are two, pass ⟦match⟧ text.",
        file, Quoted(other.first->second), Quoted(answer));
  }
  return absl::OkStatus();
}

// What there is to learn is the entropy of the classes.
std::optional<double> ClipForRareClasses(const Column& targets) {
  absl::flat_hash_map<double, double> shares;
  for (const double target : targets) shares[target] += 1 / static_cast<double>(targets.size());
  double entropy = 0;
  double of_the_rare = 0;
  double least = 1;
  for (const auto& [target, share] : shares) {
    entropy -= share * std::log(share);
    of_the_rare -= share < 2 * kDefaultClip ? share * std::log(share) : 0;
    least = std::min(least, share);
  }
  if (!(of_the_rare > entropy / 10)) return std::nullopt;
  return std::pow(10, std::floor(std::log10(least)) - 1);
}

}  // namespace holdout
