#include "server/benchmark/targets.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/testset/classes.h"
#include "server/testset/predictions.h"
#include "server/testset/printed_list.h"
#include "server/testset/targets.h"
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
  size_t words = 0;
  bool whole = true;
  bool lists = !rules.answer_separator().empty();
  for (const size_t row : open_rows) {
    const double number = sheet.columns[target][row];
    words += std::isnan(number) ? 1 : 0;
    whole = whole && (std::isnan(number) || number == std::floor(number));
    lists = lists || ParsePrintedList(sheet.cells[target][row]);
    if (values.size() <= 1000) values.insert(sheet.cells[target][row]);
  }
  // A stray cell among numbers is then refused by its line.
  const bool numbers =
      20 * words <= open_rows.size() && !absl::c_linear_search(rules.metrics(), "accuracy");
  const bool named_so = absl::StartsWithIgnoreCase(sheet.schema.names()[target], "answer");
  if (numbers && !named_so && (!whole || values.size() > 20)) return v1::TARGET_KIND_NUMBERS;
  // Where values seldom repeat, they are answers, and a list of them would give the solution away.
  const bool repeat = values.size() >= 2 && values.size() <= 1000 &&
                      values.size() * (values.size() > 20 ? 10 : 2) <= open_rows.size();
  return repeat && !lists && !named_so ? v1::TARGET_KIND_CLASSES : v1::TARGET_KIND_ANSWERS;
}

// Of the metric that asks the most of the target, among the rules' and `least`.
Task StrictestTask(const v1::BenchmarkRules& rules, const char* least) {
  std::vector<Task> tasks = {TaskOnATestSet(rules, least)};
  for (const std::string& name : rules.metrics()) tasks.push_back(TaskOnATestSet(rules, name));
  return Strictest(tasks);
}

absl::Status RefuseMissingClasses(const Sheet& sheet, size_t target) {
  const TextColumn& cells = sheet.cells[target];
  Examples missing;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (cells[row].empty() || sheet.schema.IsMissing(cells[row]))
      missing.Add([&] { return absl::StrCat("line ", sheet.lines[row]); });
  }
  if (missing.empty()) return absl::OkStatus();
  return Invalid(
      "%s: the target is missing on %s. If a cell such as NA is a class, pass "
      "⟦no_default_missing⟧.",
      sheet.name, missing.ToString());
}

absl::Status SettleClasses(const Sheet& sheet, size_t target, const DrawnSplit& split, Task& task,
                           v1::Benchmark& benchmark, Warnings& warnings) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  if (task.labels.size() < 2) RETURN_IF_ERROR(RefuseMissingClasses(sheet, target));
  // A class counts once in each cluster, as a cluster is open or sealed whole.
  std::vector<absl::string_view> cells;
  absl::flat_hash_set<std::pair<size_t, absl::string_view>> seen;
  for (size_t row = 0; row < split.units.size(); ++row) {
    const absl::string_view cell = sheet.cells[target][row];
    if (split.clusters.empty() || seen.emplace(split.units[row], cell).second)
      cells.push_back(cell);
  }
  const bool needs_positive = absl::c_any_of(
      rules.metrics(), [](const std::string& name) { return NeedsAnOrder(*FindMetric(name), 2); });
  RETURN_IF_ERROR(SettleLabels(sheet, target, cells,
                               {.open_fraction = rules.open_fraction(),
                                .needs_positive = needs_positive,
                                .match_chosen = rules.match() != v1::MATCH_UNSPECIFIED},
                               task, warnings));
  rules.mutable_labels()->Assign(task.labels.begin(), task.labels.end());
  benchmark.set_labels_unordered(task.labels_unordered);
  return absl::OkStatus();
}

absl::Status AddAnswers(const Sheet& sheet, size_t target, const v1::BenchmarkRules& rules,
                        Table& table) {
  if (rules.match() == v1::MATCH_UNSPECIFIED &&
      absl::c_linear_search(rules.metrics(), "accuracy")) {
    std::vector<absl::string_view> cells(sheet.lines.size());
    for (size_t row = 0; row < cells.size(); ++row) cells[row] = sheet.cells[target][row];
    RETURN_IF_ERROR(RefuseTwinCodes(sheet.name, cells));
  }
  ASSIGN_OR_RETURN(const auto accepted, ReadAnswerKey(sheet, target, AnswerRulesOf(rules)));
  return AddAcceptedAnswers(accepted, table);
}

}  // namespace

AnswerRules AnswerRulesOf(const v1::BenchmarkRules& rules) {
  const auto keeps = [&](const char* what) { return absl::c_linear_search(rules.keep(), what); };
  const auto reads_tokens = [](const std::string& name) {
    const Metric* metric = FindMetric(name);
    return metric != nullptr && metric->reads_tokens;
  };
  return {keeps("case"),
          keeps("punctuation"),
          keeps("articles"),
          absl::c_any_of(rules.metrics(), reads_tokens),
          rules.answer_separator(),
          MatchOf(rules),
          rules.metrics(0) == "numeric-match"};
}

absl::StatusOr<Roles> FindBenchmarkRoles(const Sheet& sheet, const std::string& id,
                                         const v1::BenchmarkRules& rules) {
  ASSIGN_OR_RETURN(const v1::TargetKind kind, KindOfMetrics(rules));
  NamedRoles named = RolesNamedBy(rules, id);
  named.group = rules.cluster_column();
  named.group_term = "⟦cluster_column⟧";
  named.of_numbers = kind == v1::TARGET_KIND_NUMBERS;
  named.takes_usage = false;
  named.has_features = true;
  if (!rules.target_column().empty()) named.targets = {rules.target_column()};
  const size_t spare =
      sheet.schema.size() - 1 - (named.weight.empty() ? 0 : 1) - (named.group.empty() ? 0 : 1);
  if (kind == v1::TARGET_KIND_UNSPECIFIED &&
      (spare == 0 || !absl::c_linear_search(rules.metrics(), "accuracy")))
    named.target =
        rules.metrics().empty() ? NamedRoles::Target::kIfNamedLikeOne : NamedRoles::Target::kNone;
  ASSIGN_OR_RETURN(Roles roles, FindRoles(sheet, named));
  if (roles.targets.size() > 1) return WrongSetting("target_column", "must name one column");
  return roles;
}

absl::StatusOr<Table> SettleTarget(const Sheet& sheet, std::optional<size_t> target,
                                   const DrawnSplit& split, v1::Benchmark& benchmark,
                                   Warnings& warnings) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  ASSIGN_OR_RETURN(v1::TargetKind kind, KindOfMetrics(rules));
  // A later edition has the kind and the classes of the first, by whose places its models are
  // stored.
  const bool settled = benchmark.target_kind() != v1::TARGET_KIND_UNSPECIFIED;
  if (settled) kind = benchmark.target_kind();
  if (kind == v1::TARGET_KIND_UNSPECIFIED)
    kind = target ? KindOfCells(sheet, *target, split.open_rows, rules) : v1::TARGET_KIND_NONE;
  benchmark.set_target_kind(kind);
  if (target) rules.set_target_column(sheet.schema.names()[*target]);
  if (rules.metrics().empty())
    rules.add_metrics(!target ? kMeanScore
                              : (kind == v1::TARGET_KIND_NUMBERS ? "rmse" : "accuracy"));
  if (kind != v1::TARGET_KIND_CLASSES && !rules.labels().empty())
    return WrongSetting("labels", "applies only to a target of classes");

  if (kind == v1::TARGET_KIND_NUMBERS && absl::c_linear_search(rules.metrics(), "accuracy"))
    return Invalid("Accuracy needs classes, and the other metrics need numbers. Choose one kind.");

  Table table = {.rows = static_cast<int64_t>(sheet.lines.size())};
  const bool classes = kind == v1::TARGET_KIND_CLASSES;
  if (classes || kind == v1::TARGET_KIND_NUMBERS) {
    Task task = StrictestTask(rules, classes ? "balanced-accuracy" : "rmse");
    task.accepts_other_labels = benchmark.accepts_other_labels();
    if (classes && !settled)
      RETURN_IF_ERROR(SettleClasses(sheet, *target, split, task, benchmark, warnings));
    TextColumn no_texts;
    ASSIGN_OR_RETURN(table, ReadTargets({.targets = {*target}}, std::vector<bool>(table.rows), task,
                                        sheet, no_texts));
  } else {
    table.schema.Add("y", ColumnType::kNumber);
    table.columns.emplace_back(table.rows);
  }
  if (kind == v1::TARGET_KIND_ANSWERS) RETURN_IF_ERROR(AddAnswers(sheet, *target, rules, table));
  const std::optional<double> clip =
      classes ? ClipForRareClasses(Gather(table.columns[0], split.open_rows)) : std::nullopt;
  if (!rules.has_clip()) rules.set_clip(clip.value_or(kDefaultClip));
  return table;
}

}  // namespace holdout
