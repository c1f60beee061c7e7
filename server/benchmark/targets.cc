#include "server/benchmark/targets.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/testset/classes.h"
#include "server/testset/predictions.h"
#include "server/testset/roles.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

// What the metrics need. It is UNSPECIFIED if none of them says.
absl::StatusOr<v1::TargetKind> KindOfMetrics(const v1::BenchmarkRules& rules) {
  const std::string* deciding = nullptr;
  for (const std::string& metric : rules.metrics()) {
    if (TargetOfMetric(metric) <= v1::TARGET_KIND_NONE) continue;
    if (deciding != nullptr && TargetOfMetric(*deciding) != TargetOfMetric(metric))
      return Invalid("%s and %s need different kinds of target. Choose one of them.", *deciding,
                     metric);
    deciding = &metric;
  }
  return deciding == nullptr ? v1::TARGET_KIND_UNSPECIFIED : TargetOfMetric(*deciding);
}

v1::TargetKind KindOfCells(const Sheet& sheet, size_t target, const RowOrder& open_rows,
                           const v1::BenchmarkRules& rules) {
  if (!rules.labels().empty()) return v1::TARGET_KIND_CLASSES;
  absl::flat_hash_set<absl::string_view> values;
  bool numbers = !absl::c_linear_search(rules.metrics(), "accuracy");
  bool whole = true;
  bool lists = !rules.answer_separator().empty();
  for (const size_t row : open_rows) {
    const double number = sheet.columns[target][row];
    numbers = numbers && !std::isnan(number);
    whole = whole && number == std::floor(number);
    lists = lists || absl::StartsWith(sheet.cells[target][row], "[\"");
    if (values.size() <= 1000) values.insert(sheet.cells[target][row]);
  }
  const bool named_so = absl::StartsWithIgnoreCase(sheet.schema.names()[target], "answer");
  if (numbers && !named_so && (!whole || values.size() > 20)) return v1::TARGET_KIND_NUMBERS;
  // Where values seldom repeat, they are answers, and a list of them would give the solution away.
  const bool repeat = values.size() >= 2 && values.size() <= 1000 &&
                      values.size() * (values.size() > 20 ? 10 : 2) <= open_rows.size();
  return repeat && !lists && !named_so ? v1::TARGET_KIND_CLASSES : v1::TARGET_KIND_ANSWERS;
}

// The one that asks most of the classes.
const Metric& StrictestMetric(const v1::BenchmarkRules& rules) {
  const Metric* strictest = FindMetric("balanced-accuracy");
  for (const std::string& name : rules.metrics()) {
    const Metric* metric = FindMetric(name);
    if (metric == nullptr || strictest->classes == Classes::kTwo) continue;
    if (metric->classes == Classes::kTwo || metric->classes == Classes::kGrades) strictest = metric;
  }
  return *strictest;
}

absl::Status CheckInferredClasses(const Sheet& sheet, size_t target, const Task& task,
                                  Warnings& warnings) {
  const TextColumn& cells = sheet.cells[target];
  absl::flat_hash_map<absl::string_view, int64_t> counts;
  Examples missing;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (++counts[cells[row]]; cells[row].empty() || sheet.schema.IsMissing(cells[row]))
      missing.Add([&] { return absl::StrCat("line ", sheet.lines[row]); });
  }
  if (!missing.empty()) {
    return Invalid(
        "%s: the target is missing on %s. If a cell such as NA is a class, pass "
        "⟦no_default_missing⟧.",
        sheet.name, missing.ToString());
  }
  std::vector<absl::string_view> spellings;
  for (const auto& entry : counts) spellings.push_back(entry.first);
  Examples all;
  Examples rare;
  for (const std::string& label : LabelsAmong(sheet, spellings, task.match)) {
    all.Add([&] { return Quoted(label); });
    if (counts[label] < 10) rare.Add([&] { return Quoted(label); });
  }
  if (task.metric->classes == Classes::kTwo && all.count() != 2) {
    return Invalid("%s: %s needs 2 classes, and the target has %d: %s.", sheet.name,
                   task.metric->name, all.count(), all.ToString());
  }
  if (!rare.empty() && all.count() > 2) {
    warnings.push_back(absl::StrFormat(
        "fewer than ten rows have the class %s. Mend it if it is a misspelling. A benchmark's "
        "classes "
        "are those of its open rows, which may lack it, unless ⟦labels⟧ lists them all.",
        rare.ToString()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Column> ReadClasses(const Sheet& sheet, size_t target, const RowOrder& open_rows,
                                   v1::Benchmark& benchmark, std::vector<std::string>& problems,
                                   Warnings& warnings) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  Task task = {.metric = &StrictestMetric(rules),
               .labels = {rules.labels().begin(), rules.labels().end()}};
  const bool inferred = task.labels.empty();
  if (inferred) RETURN_IF_ERROR(CheckInferredClasses(sheet, target, task, warnings));
  std::vector<absl::string_view> cells;
  absl::flat_hash_map<absl::string_view, int64_t> counts;
  for (const size_t row : open_rows) ++counts[cells.emplace_back(sheet.cells[target][row])];
  if (inferred && counts.size() < 2) {
    return Invalid(
        "%s: all of the %s that were drawn to be open have one class. Name each class "
        "with ⟦labels⟧.",
        sheet.name, Count(std::ssize(cells), "row"));
  }
  RETURN_IF_ERROR(SettleLabels(sheet, target, cells, /*noisy=*/false, task, warnings));
  rules.mutable_labels()->Assign(task.labels.begin(), task.labels.end());
  benchmark.set_accepts_other_labels(
      inferred && task.labels.size() > 2 &&
      absl::c_any_of(counts, [](const auto& entry) { return entry.second < 5; }));
  task.accepts_other_labels = inferred;  // A sealed row may have a class that no open row has.
  return LabelColumn(sheet, target, Labels(task, sheet.separator), problems);
}

absl::Status AddAnswers(const Sheet& sheet, size_t target, const v1::BenchmarkRules& rules,
                        Table& table) {
  const AnswerRules reading = AnswerRulesOf(rules);
  std::vector<std::vector<FreeAnswer>> accepted;
  Examples empty;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    if (accepted.emplace_back(ReadAcceptedAnswers(sheet.cells[target][row], reading)).empty())
      empty.Add([&] { return absl::StrCat("line ", sheet.lines[row]); });
  }
  if (!empty.empty()) return Invalid("%s: there is no answer on %s.", sheet.name, empty.ToString());
  return AddAcceptedAnswers(accepted, table);
}

}  // namespace

AnswerRules AnswerRulesOf(const v1::BenchmarkRules& rules) {
  const auto keeps = [&](const char* what) { return absl::c_linear_search(rules.keep(), what); };
  return {keeps("case"), keeps("punctuation"), keeps("articles"),
          absl::c_linear_search(rules.metrics(), "token-f1"), rules.answer_separator()};
}

absl::StatusOr<std::optional<size_t>> FindTarget(const Sheet& sheet, std::vector<size_t> candidates,
                                                 const v1::BenchmarkRules& rules) {
  ASSIGN_OR_RETURN(const v1::TargetKind kind, KindOfMetrics(rules));
  std::erase(candidates, sheet.schema.Find("usage").value_or(kMaxColumns));
  if (rules.target_column().empty()) {
    const bool by_accuracy = absl::c_linear_search(rules.metrics(), "accuracy");
    const bool optional =
        kind == v1::TARGET_KIND_UNSPECIFIED && (!by_accuracy || candidates.empty());
    if (optional && !rules.metrics().empty()) return std::nullopt;
    for (const char* name : {"target", "expected", "label", "y", "answer", "answers"}) {
      const std::optional<size_t> column = sheet.schema.Find(name);
      if (column && absl::c_linear_search(candidates, *column)) return column;
    }
    if (optional) return std::nullopt;
  }
  ASSIGN_OR_RETURN(const size_t target, FindTargetColumn(sheet, rules.target_column(), candidates));
  if (absl::c_linear_search(candidates, target)) return target;
  return Invalid("%s: the ids, the target and the clusters must be different columns.", sheet.name);
}

absl::StatusOr<Table> ReadTargets(const Sheet& sheet, std::optional<size_t> target,
                                  const RowOrder& open_rows, v1::Benchmark& benchmark,
                                  Warnings& warnings) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  ASSIGN_OR_RETURN(v1::TargetKind kind, KindOfMetrics(rules));
  if (kind == v1::TARGET_KIND_UNSPECIFIED)
    kind = target ? KindOfCells(sheet, *target, open_rows, rules) : v1::TARGET_KIND_NONE;
  benchmark.set_target_kind(kind);
  if (target) rules.set_target_column(sheet.schema.names()[*target]);
  if (rules.metrics().empty())
    rules.add_metrics(!target ? kMeanScore
                              : (kind == v1::TARGET_KIND_NUMBERS ? "rmse" : "accuracy"));
  if (kind != v1::TARGET_KIND_CLASSES && !rules.labels().empty())
    return WrongSetting("labels", "applies only to a target of classes");

  Table table = {.rows = static_cast<int64_t>(sheet.lines.size())};
  table.schema.Add("y", ColumnType::kNumber);
  Column& values = table.columns.emplace_back(table.rows);
  std::vector<std::string> problems;
  if (kind == v1::TARGET_KIND_CLASSES) {
    ASSIGN_OR_RETURN(values, ReadClasses(sheet, *target, open_rows, benchmark, problems, warnings));
  } else if (kind == v1::TARGET_KIND_NUMBERS) {
    if (absl::c_linear_search(rules.metrics(), "accuracy"))
      return Invalid(
          "Accuracy needs classes, and the other metrics need numbers. Choose one kind.");
    const char* strictest = absl::c_linear_search(rules.metrics(), "rmsle") ? "rmsle" : "rmse";
    values = NumberColumn(sheet, *target, AllowedNumbers(*FindMetric(strictest)), problems);
  } else if (kind == v1::TARGET_KIND_ANSWERS) {
    RETURN_IF_ERROR(AddAnswers(sheet, *target, rules, table));
  }
  if (!problems.empty()) return Invalid("%s: %s.", sheet.name, absl::StrJoin(problems, "; "));
  return table;
}

}  // namespace holdout
