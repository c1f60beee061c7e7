#include "server/competition/solution/solution_checks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/metric/bounds.h"
#include "server/query/bounds.h"
#include "server/store/competitions.h"
#include "server/table/records.h"
#include "server/testset/classes.h"
#include "server/testset/independence.h"

namespace holdout {
namespace {

struct Spread {
  double mean = 0;
  double deviation = 0;
};

Spread SpreadOf(const Column& values) {
  const auto n = static_cast<double>(values.size());
  Spread spread = {std::accumulate(values.begin(), values.end(), 0.0) / n};
  for (const double value : values) spread.deviation += std::pow(value - spread.mean, 2) / n;
  spread.deviation = std::sqrt(spread.deviation);
  return spread;
}

Column ScoredTargets(const Table& solution, size_t column = 0) {
  Column targets;
  for (int64_t row = 0; row < solution.rows; ++row) {
    if (solution.columns.back()[row] != kIgnoredRow)
      targets.push_back(solution.columns[column][row]);
  }
  return targets;
}

// Whether values trend or clump along the rows: either correlation is past four standard errors.
bool FollowsOrder(const Column& values) {
  const Spread spread = SpreadOf(values);
  const auto n = static_cast<double>(values.size());
  if (!(spread.deviation > 0) || n < 10) return false;
  double with_place = 0;
  double with_previous = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double z = (values[i] - spread.mean) / spread.deviation;
    with_place += z * ((static_cast<double>(i) + 0.5) / n - 0.5) * std::sqrt(12);
    if (i > 0) with_previous += z * (values[i - 1] - spread.mean) / spread.deviation;
  }
  return std::max(std::abs(with_place), std::abs(with_previous)) > 4 * std::sqrt(n) ||
         std::is_sorted(values.begin(), values.end()) ||
         std::is_sorted(values.rbegin(), values.rend());
}

absl::StatusOr<Table> TypicalPredictions(const v1::Competition& competition,
                                         const Table& solution) {
  const Task reading = ReadingOf(competition);
  const Input input = reading.metric->input;
  if (input == Input::kForAScorer) {
    Table zeros = {.rows = solution.rows, .columns = {Column(solution.rows)}};
    zeros.schema.Add("p", ColumnType::kNumber);
    return zeros;
  }
  Upload sample = {.bytes = SampleHeader(competition)};
  const std::string cells = SampleCells(competition);
  for (int64_t row = 0; row < solution.rows; ++row)
    absl::StrAppend(&sample.bytes, CsvCell(solution.ids->all()[row]), cells);
  sample.options.set_separator(",");
  sample.options.set_header_line(1);
  Warnings ignored;
  ASSIGN_OR_RETURN(Table predictions, ReadSubmission(competition, *solution.ids, sample,
                                                     PiecesOf(sample.bytes), ignored));
  if (input == Input::kLabel || input == Input::kRanking || reading.threshold)
    predictions.columns[0] = solution.columns[0];
  if (input == Input::kNumber)
    predictions.columns[0].assign(solution.rows, SpreadOf(ScoredTargets(solution)).mean);
  return predictions;
}

// A metric that is a ratio has no value on rows that all have one target.
absl::Status RequireVariety(const Task& task, const Table& solution) {
  for (const double usage : {kPublicRow, kPrivateRow}) {
    const RowOrder rows = RowsWithUsage(solution, usage);
    const char* part = usage == kPublicRow ? "Public" : "Private";
    for (size_t target = 0; Formula(task).once() > 0 && target < task.targets; ++target) {
      const Column targets = Gather(solution.columns[target], rows);
      if (std::adjacent_find(targets.begin(), targets.end(), std::not_equal_to<>()) !=
          targets.end())
        continue;
      return Invalid(
          "All of the %s rows have the same target%s, and this metric needs at least two.", part,
          task.targets > 1 ? " in " + Backquoted(task.prediction_columns[target]) : "");
    }
    if (task.weighted && SpreadOf(Gather(WeightsOf(task, solution), rows)).mean == 0)
      return Invalid("All of the %s rows have the weight 0.", part);
  }
  return absl::OkStatus();
}

absl::Status RequireBounds(const Task& task, const Table& solution) {
  const bool needs_range = task.metric->bound == Bound::kErrorCapAndRange && !task.range;
  if (!needs_range && (!task.metric->TakesACap() || task.error_cap)) return absl::OkStatus();
  Column targets = ScoredTargets(solution);
  for (size_t row = 0; task.metric->TakesTexts() && row < targets.size(); ++row)
    targets[row] = static_cast<double>(solution.texts[row].size());
  if (task.metric->in_logarithms) {
    for (double& target : targets) target = std::log1p(target);
  }
  const Spread spread = SpreadOf(targets);
  const double unit = RoundFigure(spread.deviation / 2);
  const std::string range = absl::StrFormat(
      " ⟦range⟧ %g:%g", std::floor((spread.mean - 3 * spread.deviation) / unit) * unit,
      std::ceil((spread.mean + 3 * spread.deviation) / unit) * unit);
  return Invalid(
      "A noisy score needs a cap on each row's error%s. The noise grows with it, and the private "
      "score ignores it. Try ⟦error_cap⟧ %g%s, or ⟦guard⟧ ladder, which needs no cap.",
      needs_range ? ", and R2 the range of the target" : "",
      task.error_cap.value_or(RoundFigure(spread.deviation)), needs_range ? range : "");
}

// The owner's expression gets the range 0:1 only if its form keeps it there.
absl::Status RequireAShare(const v1::Competition& competition, const Table& solution) {
  ASSIGN_OR_RETURN(const Table typical, TypicalPredictions(competition, solution));
  Task task = TaskOf(competition);
  task.range = Range();  // It decides what a missing value counts as.
  const Scorer scorer(task, solution, typical, {0});
  ASSIGN_OR_RETURN(const std::vector<BoundedProgram> programs, scorer.Programs(task));
  const Schema& schema = scorer.targets().schema;
  const Bounds bounds = BoundsOf(programs[0].program, [&](size_t column) {
    const bool boolean = column < schema.size() && schema.type(column) == ColumnType::kBoolean;
    return boolean ? Bounds{0, 1} : Bounds{-INFINITY, INFINITY};
  });
  if (bounds.least >= 0 && bounds.greatest <= 1) return absl::OkStatus();
  return WrongSetting("range",
                      "must say what a row's value can be, as the expression may leave 0:1 and "
                      "noise needs a bound");
}

}  // namespace

absl::StatusOr<Scorer> TrySolution(const v1::Competition& competition, const Table& solution) {
  ASSIGN_OR_RETURN(const Table typical, TypicalPredictions(competition, solution));
  const Task task = TaskOf(competition);
  Scorer on_public(task, solution, typical, RowsWithUsage(solution, kPublicRow));
  RETURN_IF_ERROR(on_public.Programs(task).status());
  for (const Task& each : TasksOf(competition)) RETURN_IF_ERROR(RequireVariety(each, solution));
  return on_public;
}

absl::Status SettleBounds(const Table& solution, v1::Competition& competition) {
  v1::Rules& rules = *competition.mutable_rules();
  for (const Task& task : TasksOf(competition)) {
    RETURN_IF_ERROR(RequireBounds(task, solution));
    if (task.metric->bound == Bound::kRange && !task.range) {
      RETURN_IF_ERROR(RequireAShare(competition, solution));
      rules.mutable_range()->set_high(1);
    }
    if (task.metric->bound != Bound::kClip || task.clip) continue;
    for (size_t target = 0; target < task.targets; ++target) {
      const std::optional<double> clip = ClipForRareClasses(ScoredTargets(solution, target));
      if (!clip) continue;
      return Invalid(
          "A noisy log loss clips probabilities, and some classes are so rare that the default of "
          "%g would give a good model and a useless one the same score. Try ⟦clip⟧ %g, which adds "
          "more noise, or ⟦guard⟧ ladder, which needs no clip.",
          kDefaultClip, *clip);
    }
    rules.set_clip(kDefaultClip);
  }
  return absl::OkStatus();
}

absl::Status CheckOrderOfIds(const std::string& file, const v1::Competition& competition,
                             const Table& solution) {
  const v1::Rules& rules = competition.rules();
  const Task task = TaskOf(competition);
  for (size_t target = 0; target < task.targets && !rules.ordered_ids(); ++target) {
    size_t column = task.metric->input == Input::kList ? 1 : target;
    if (task.metric->input == Input::kAnything)
      column = *solution.schema.Find(rules.target_columns(0));
    RETURN_IF_ERROR(RefuseTellingIds(file, rules.target_columns(static_cast<int>(target)),
                                     ScoredTargets(solution, column)));
  }
  return absl::OkStatus();
}

absl::Status WarnIfTheCapBites(const v1::Competition& competition, const Scorer& constant,
                               Warnings& warnings) {
  const Task task = TaskOf(competition);
  const std::string bound = BoundOf(task);
  if (bound.empty() || task.metric->input == Input::kForAScorer) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<double> plain, constant.Means(task.Unbounded()));
  ASSIGN_OR_RETURN(const std::vector<double> bounded, constant.Means(task));
  ASSIGN_OR_RETURN(const double plain_score, constant.Score(task.Unbounded()));
  // The last mean is that of the rows' losses. One that is undefined says nothing of the bound.
  const double size = std::abs(plain.back());
  if (size < 1e100 && std::abs(plain.back() - bounded.back()) > 0.02 * size) {
    warnings.push_back(absl::StrFormat(
        "%s bites: a constant prediction has a %s score of %.4g, where its plain one is %.4g. "
        "Teams will see and climb the %s score. A wider bound brings the two together%s.",
        bound == "capped" ? "⟦error_cap⟧" : (bound == "clipped" ? "⟦clip⟧" : "⟦range⟧"), bound,
        Formula(task).Score(bounded), plain_score, bound,
        GuardOf(competition.rules()).AddsNoise() ? ", at the price of more noise" : ""));
  }
  return absl::OkStatus();
}

void WarnOfWeaknesses(const v1::Competition& competition, const Table& solution,
                      Warnings& warnings) {
  const v1::Rules& rules = competition.rules();
  if (!rules.usage_column().empty() && FollowsOrder(solution.columns.back())) {
    warnings.emplace_back(
        "the order of the ids predicts the usage, so teams can tell which rows are Public. Give "
        "the rows random ids.");
  }
  if (competition.private_rows() == 0) {
    warnings.push_back(absl::StrCat(
        "no row is Private, so the final scores will be the exact ones of the Public rows, which "
        "teams can overfit.",
        GuardOf(rules).AddsNoise() ? " Epsilon protects those rows only until the close." : ""));
  }
}

}  // namespace holdout
