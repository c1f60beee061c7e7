#include "server/session/metrics.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/metric/bounds.h"
#include "server/metric/scorer.h"
#include "server/query/compile.h"
#include "server/question/missing_cells.h"
#include "server/testset/classes.h"
#include "server/testset/labels.h"
#include "server/testset/predictions.h"
#include "server/testset/slips.h"
#include "server/wire/tasks.h"

namespace holdout {
namespace {

constexpr size_t kMaxClassesOfAQuery = 200;

absl::StatusOr<Task> TaskAskedFor(const v1::Expression& asked, const v1::QueryRequest& request) {
  const auto serves = [](const Metric& each) {
    return each.input <= Input::kNumber && !each.couples_rows;
  };
  ASSIGN_OR_RETURN(const std::string name, RequireMetric("metric", asked.metric(), serves));
  Task task = TaskUnder(request, name);
  if (task.metric->bound == Bound::kClip && !task.clip) task.clip = kDefaultClip;
  if (task.metric->TakesACap()) task.error_cap = request.error_cap();
  if (task.metric->TakesARange()) task.range = RangeOf(asked);
  if (task.clip && !(task.clip > 0 && task.clip < 0.5))
    return WrongSetting("clip", "must be above 0 and below 0.5");
  if (task.error_cap && !(task.error_cap >= 1e-60 && task.error_cap <= 1e60))
    return WrongSetting("error_cap",
                        "must be given for this metric: it is the most that a row's error counts "
                        "as, a number above 0");
  if (task.range && (!asked.has_range() || !(task.range->high - task.range->low >= 1e-60 &&
                                             task.range->high - task.range->low <= 1e60)))
    return WrongSetting("range", "must be given for this metric: it is that of the target");
  if (!task.metric->HasClasses()) task.labels.clear();
  return task;
}

// The file's columns that are not its ids, and that no segment reads.
std::vector<size_t> SpareColumns(const Sheet& file, const Segments& segments, const Schema& dataset,
                                 const Schema& own) {
  std::set<std::string> used;
  for (const size_t column : segments.ColumnsRead()) {
    if (column >= dataset.size()) used.insert(own.names()[column - dataset.size()]);
  }
  std::vector<size_t> spare;
  for (size_t i = 0; i < file.schema.size(); ++i) {
    if (i != file.id_column && !used.contains(file.schema.names()[i])) spare.push_back(i);
  }
  return spare;
}

// The dataset's classes are secret, so they come from the request or from the analyst's own file.
absl::Status InferClasses(const Sheet& file, const std::vector<size_t>& spare,
                          std::optional<size_t> column, ColumnType type, absl::string_view target,
                          Task& task) {
  const size_t given = task.labels.size();
  const bool predicts_labels = task.metric->input == Input::kLabel;
  std::vector<absl::string_view> cells;
  for (size_t row = 0; predicts_labels && column && row < file.lines.size(); ++row)
    cells.push_back(file.cells[*column][row]);
  if (given < 2 && ResembleSlips(cells, /*lists=*/false))
    return Invalid(
        "%s: %s needs predicted labels, and these look like probabilities or printed objects.",
        file.name, task.metric->name);
  for (const size_t each : column ? std::vector<size_t>() : spare)
    cells.emplace_back(file.schema.names()[each]);
  std::vector<std::string> found = LabelsAmong(file, cells, task.match);
  if (given == 1) {  // It is positive, against all others.
    std::erase_if(found, [&](const std::string& label) {
      return LabelKey(label, task.match) == LabelKey(task.labels[0], task.match);
    });
    task.labels.insert(task.labels.begin(), found.size() == 1 ? found[0] : "any other");
  }
  if (given > 0) return absl::OkStatus();
  const auto is_number = [](const std::string& label) { return LabelNumber(label).has_value(); };
  const auto is_bit = [](const std::string& label) {
    return LabelNumber(label) == 0 || LabelNumber(label) == 1;
  };
  if (type != ColumnType::kText && std::all_of(found.begin(), found.end(), is_bit))
    found = {"0", "1"};
  if (found.size() < 2 ||
      (type == ColumnType::kText && std::all_of(found.begin(), found.end(), is_number))) {
    return WrongSetting(
        "labels",
        "must name the positive class, or each class, as the target spells it. Your "
        "predictions do not show them, and the target's values are secret");
  }
  task.labels = found;
  if (type == ColumnType::kBoolean || task.metric->classes == Classes::kAnyOrFreeAnswers)
    return absl::OkStatus();
  if (predicts_labels && task.metric->classes != Classes::kTwo) {
    return WrongSetting("labels",
                        "must name every class of the target, in order. This metric counts a class "
                        "that you never predict too, and the target's values are secret");
  }
  if (task.metric->classes != Classes::kTwo || !predicts_labels || found.size() != 2 ||
      HaveAPlainOrder(found, target))
    return absl::OkStatus();
  return WrongSetting("labels", absl::StrFormat("must name the positive class, %s or %s",
                                                Quoted(found[0]), Quoted(found[1])));
}

// The place of the target's class among the labels. A row of no class is missing, unless the task
// is to tell the positive class from all others.
absl::StatusOr<std::string> PlaceOfClass(const std::string& target, ColumnType type,
                                         const Task& task, bool against_all) {
  const size_t classes = task.labels.size();
  if (classes > (task.metric->classes == Classes::kTwo ? 2 : kMaxClassesOfAQuery) ||
      Labels(task).size() != classes) {
    return Invalid("%s takes %s different classes, and there are %d: each is %s.",
                   task.metric->name, task.metric->classes == Classes::kTwo ? "2" : "2 to 200",
                   classes, Labels(task).expected());
  }
  std::string places = "0";
  std::string any = "0";
  for (size_t place = against_all ? 1 : 0; place < classes; ++place) {
    if (places.size() > kMaxExpressionBytes)
      return Invalid("The target is too long for its classes.");
    ASSIGN_OR_RETURN(const std::string literal, LiteralOf(task.labels[place], type));
    absl::StrAppend(&places, " + ", place, " * (", target, " == ", literal, ")");
    absl::StrAppend(&any, " + (", target, " == ", literal, ")");
  }
  return against_all ? places : absl::StrCat("(", places, ") / (", any, ")");
}

// A row's rank must depend on no secret cell, so the analyst's own columns must give the segments.
absl::Status RankWithinSegments(const Segments& segments, const Schema& dataset, const Table& own,
                                Column& scores) {
  if (segments.HasAllRows()) {
    scores = Ranks(scores);
    return absl::OkStatus();
  }
  if (const std::set<size_t> read = segments.ColumnsRead();
      !read.empty() && *read.begin() < dataset.size()) {
    return Invalid(
        "This metric ranks the rows that count, so ⟦where⟧ and ⟦by⟧ may use only the columns of "
        "your own file.");
  }
  const Table no_cells = {
      .schema = dataset, .rows = own.rows, .columns = std::vector<Column>(dataset.size())};
  const Column cells = CellOfEachRow(segments.partition, no_cells, &own);
  std::vector<RowOrder> by_cell(segments.partition.cells() + 1);
  for (uint32_t row = 0; row < cells.size(); ++row)
    by_cell[static_cast<size_t>(cells[row])].push_back(row);
  by_cell.pop_back();
  Column ranks(scores.size(), 0.5);
  for (const RowOrder& rows : by_cell) {
    const Column within = Ranks(Gather(scores, rows));
    for (size_t i = 0; i < rows.size(); ++i) ranks[rows[i]] = within[i];
  }
  scores = std::move(ranks);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<MetricMeans> CompileMetric(const v1::Expression& asked,
                                          const v1::QueryRequest& request, const Segments& segments,
                                          Sheet& file, const SecretTable& dataset,
                                          ValidQuery& query) {
  ASSIGN_OR_RETURN(Task task, TaskAskedFor(asked, request));
  if (request.target().empty())
    return WrongSetting("target_column", "must name the column that is predicted");
  const std::optional<size_t> named = dataset.schema.Find(request.target());
  std::string target = named ? NameInAnExpression(request.target()) : request.target();
  const absl::StatusOr<Program> truth =
      named ? Program{{.op = Op::kColumn, .column = *named}} : Compile(target, {dataset.schema});
  if (const absl::Status status =
          truth.ok() ? RefuseMissingCells(*truth, segments.Condition(), dataset.schema, query)
                     : truth.status();
      !status.ok())
    return Because(kWrongSetting, {{"setting", "target_column"}},
                   Invalid("⟦target_column⟧, %s", status.message()));
  const ColumnType type = named ? dataset.schema.type(*named) : ColumnType::kNumber;

  Table& own = *query.own;
  const std::vector<size_t> spare = SpareColumns(file, segments, dataset.schema, own.schema);
  const std::optional<size_t> column =
      spare.size() == 1 ? spare[0] : file.schema.Find(request.target());
  if (!column && (task.metric->input == Input::kLabel || task.metric->input == Input::kNumber))
    return Invalid("%s: it needs one column of predictions, or one that is called %s.", file.name,
                   Backquoted(request.target()));
  if (task.metric->HasClasses()) {
    const bool bits = named && dataset.schema.facts(*named).only_bits;
    RETURN_IF_ERROR(InferClasses(file, spare, column, bits ? ColumnType::kBoolean : type,
                                 request.target(), task));
    const bool against_all = request.labels_size() == 1 ||
                             (task.labels.size() == 2 && task.metric->input != Input::kLabel);
    ASSIGN_OR_RETURN(target, PlaceOfClass("(" + target + ")", type, task, against_all));
  }
  // A lone column keeps the checks that its name gets in a submission.
  task.prediction_columns = {column && file.schema.size() > 2 ? file.schema.names()[*column]
                                                              : request.target()};
  if (task.metric->input == Input::kProbability && task.labels.size() > 2)
    task.prediction_columns = task.labels;
  ASSIGN_OR_RETURN(Table predictions, ReadPredictions(task, *dataset.ids, file));
  if (task.clip && !request.has_clip() && ClipChangesTheLoss(*task.clip, predictions)) {
    return WrongSetting(
        "clip",
        absl::StrFormat(
            "must be chosen, as so many of your probabilities are within %g of 0 or 1 that this "
            "default would change their log loss. A smaller one, such as 0.0001, adds more noise",
            *task.clip));
  }
  WarnOfClipping(task, predictions, query.warnings);
  if (task.metric->input == Input::kRanking)
    RETURN_IF_ERROR(RankWithinSegments(segments, dataset.schema, own, predictions.columns[0]));

  // The metric's means read `y` and the predictions, which stand for these.
  std::vector<Program> columns(1);
  ASSIGN_OR_RETURN(columns[0], Compile(target, {dataset.schema}));
  for (Column& cells : predictions.columns) {
    columns.push_back({{.op = Op::kColumn, .column = dataset.schema.size() + own.columns.size()}});
    own.schema.Add(absl::StrCat(" ", own.columns.size()),
                   ColumnType::kNumber);  // No file has such a name.
    own.columns.push_back(std::move(cells));
  }
  Schema targets;
  targets.Add("y", ColumnType::kNumber);
  ASSIGN_OR_RETURN(std::vector<BoundedProgram> programs,
                   Formula(task).Compile({targets, &predictions.schema}));
  size_t instructions = programs.size() * (columns[0].size() + segments.FilterSizeInEachMean());
  for (const BoundedProgram& each : programs) instructions += each.program.size();
  RETURN_IF_ERROR(HoldForQuery(instructions, query));
  for (BoundedProgram& each : programs) each.program = Composed(each.program, columns);
  return MetricMeans{std::move(task), std::move(programs)};
}

}  // namespace holdout
