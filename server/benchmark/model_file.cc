#include "server/benchmark/model_file.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/targets.h"
#include "server/guard/open_rows.h"
#include "server/metric/scorer.h"
#include "server/question/digest.h"
#include "server/table/join.h"
#include "server/testset/item_scores.h"
#include "server/testset/prediction_columns.h"
#include "server/testset/predictions.h"
#include "server/testset/slips.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

// Takes a column out of the sheet, and returns its cells.
TextColumn TakeColumn(Sheet& sheet, size_t column) {
  Schema rest(sheet.schema.missing());
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (i != column) rest.Add(sheet.schema.names()[i], sheet.schema.type(i));
  }
  sheet.schema = std::move(rest);
  TextColumn cells = std::move(sheet.cells[column]);
  sheet.cells.erase(sheet.cells.begin() + static_cast<ptrdiff_t>(column));
  sheet.columns.erase(sheet.columns.begin() + static_cast<ptrdiff_t>(column));
  if (sheet.id_column > column) --*sheet.id_column;
  return cells;
}

bool AnyTakes(const std::vector<std::string>& metrics, Input input) {
  return absl::c_any_of(metrics,
                        [&](const std::string& name) { return FindMetric(name)->input == input; });
}

void Attach(const char* name, Table more, Table& model) {
  model.schema.Add(name, ColumnType::kNumber);
  model.columns.push_back(std::move(more.columns[0]));
}

class ModelReader {
 public:
  ModelReader(const v1::EvaluateRequest& request, const v1::Benchmark& benchmark,
              const SecretTable& table, const RowOrder& part, Sheet& sheet)
      : request_(request), benchmark_(benchmark), table_(table), sheet_(sheet) {
    if (part.empty() || std::ssize(part) == table.rows) return;
    const auto is_outside = [&](size_t row) {
      return row != Ids::kNoRow && !std::binary_search(part.begin(), part.end(), row);
    };
    if (absl::c_any_of(table.ids->FindAll(sheet.ids), is_outside)) return;
    TextColumn ids;
    for (const size_t row : part) ids.Add(table.ids->all()[row]);
    covered_ids_.emplace(std::move(ids));
    covered_ = part;
    model_.partial = true;
  }

  absl::StatusOr<SentModel> Read(const std::vector<std::string>& metrics) {
    std::optional<TextColumn> by;
    if (const std::optional<size_t> column = sheet_.schema.Find(request_.by());
        column && column != sheet_.id_column && sheet_.schema.size() > 2) {
      if (FindSegmentColumn(benchmark_, request_.by()) != nullptr) {
        return WrongSetting(
            "by", absl::StrCat("names ", Backquoted(request_.by()),
                               ", which both the benchmark and your file have. Drop it from your "
                               "file to use the benchmark's, or rename it to use your own"));
      }
      by = TakeColumn(sheet_, *column);
    }
    RETURN_IF_ERROR(ReadCells(metrics));
    if (request_.has_threshold() && !model_.description.has_threshold())
      return WrongSetting("threshold", "applies only to numbers that predict one of two classes");
    if (by) RETURN_IF_ERROR(ReadOwnSegments(*by));
    return std::move(model_);
  }

 private:
  const Ids& ids() const { return covered_ids_ ? *covered_ids_ : *table_.ids; }
  bool IsASample() const { return table_.schema.size() == 0; }

  // From the rows that the file covers to all of the benchmark's.
  template <typename Values>
  Values OnAllRows(Values values) const {
    if (!covered_ids_) return values;
    Values all(table_.rows);
    for (size_t i = 0; i < covered_.size(); ++i) all[covered_[i]] = std::move(values[i]);
    return all;
  }

  void Describe(v1::ModelInput input, const Table& content) {
    model_.description.set_input(input);
    RequestDigest digest;
    digest.Add("input", input);
    digest.Add("content", PredictionsDigest(content));
    digest.AddNumber("threshold", model_.description.threshold());
    model_.digest = digest.Finish();
  }

  absl::Status Keep(v1::ModelInput input, Table cells) {
    for (Column& column : cells.columns) column = OnAllRows(std::move(column));
    cells.rows = table_.rows;
    Describe(input, cells);
    model_.cells = Secret(std::move(cells));
    return absl::OkStatus();
  }

  absl::Status ReadCells(const std::vector<std::string>& metrics) {
    if (!request_.scores().empty()) {
      if (!request_.prediction_columns().empty())
        return WrongSetting("prediction_columns", "does not apply to ⟦scores⟧");
      ASSIGN_OR_RETURN(Table scores,
                       ReadItemScores(ScoreRulesOf(request_, benchmark_.rules()), ids(), sheet_));
      return Keep(v1::MODEL_INPUT_SCORES, std::move(scores));
    }
    if (request_.has_missing_as()) return WrongSetting("missing_as", "applies only to ⟦scores⟧");
    if (benchmark_.target_kind() == v1::TARGET_KIND_CLASSES) return ReadClassPredictions(metrics);
    if (benchmark_.target_kind() != v1::TARGET_KIND_NONE) {
      ASSIGN_OR_RETURN(const PredictionColumns found, FindColumns({}));
      if (benchmark_.target_kind() == v1::TARGET_KIND_ANSWERS) return Grade(found.values[0]);
      ASSIGN_OR_RETURN(
          Table numbers,
          ReadAs(absl::c_linear_search(metrics, "rmsle") ? "rmsle" : "rmse", found.values));
      return Keep(v1::MODEL_INPUT_NUMBERS, std::move(numbers));
    }
    Examples columns;
    for (size_t i = 0; i < sheet_.schema.size(); ++i) {
      if (i != sheet_.id_column) columns.Add([&] { return Backquoted(sheet_.schema.names()[i]); });
    }
    return WrongSetting("scores",
                        absl::StrCat("must name the column with each item's score, as the "
                                     "benchmark has no target. The file has ",
                                     columns.empty() ? "only ids" : columns.ToString()));
  }

  Task TaskToRead(absl::string_view metric) const {
    Task task = TaskOnATestSet(benchmark_.rules(), metric).Unbounded();
    task.labels_unordered = benchmark_.labels_unordered();
    task.prediction_columns = {benchmark_.rules().target_column()};
    return task;
  }

  absl::StatusOr<PredictionColumns> FindColumns(WantedColumns wanted) {
    wanted.named = {request_.prediction_columns().begin(), request_.prediction_columns().end()};
    wanted.error_of = [this](size_t column) { return ErrorOnOpenRows(column); };
    return FindPredictionColumns(TaskToRead("accuracy"), wanted, sheet_);
  }

  // For each of the benchmark's rows, a row of the sheet that has its id, or Ids::kNoRow. `places`
  // is the other way round.
  RowOrder RowsOfSheet(const RowOrder& places) const {
    RowOrder order(table_.rows, Ids::kNoRow);
    for (uint32_t row = 0; row < places.size(); ++row) {
      if (places[row] != Ids::kNoRow) order[places[row]] = row;
    }
    return order;
  }

  // As a share of the error of the best constant prediction.
  double ErrorOnOpenRows(size_t column) const {
    if (IsASample()) return 1;
    const RowOrder order = RowsOfSheet(table_.ids->FindAll(sheet_.ids));
    const RowOrder open = OpenRowsOf(table_);
    const auto rows = static_cast<double>(open.size());
    if (absl::c_any_of(open, [&](size_t row) { return order[row] == Ids::kNoRow; })) return 1;
    if (benchmark_.target_kind() == v1::TARGET_KIND_ANSWERS) {
      const auto key = ReadAnswerKey(sheet_, column, AnswerRulesOf(benchmark_.rules()));
      if (!key.ok()) return 1;
      std::vector<FreeAnswer> answers(table_.rows);
      for (const size_t row : open) answers[row] = (*key)[order[row]][0];
      const Secret<Table> grades = GradeSecretly(table_, answers, {});
      return 1 -
             absl::c_accumulate(OpenSideOf({&table_, {&grades}}).models[0].columns[0], 0.0) / rows;
    }
    const Labels labels(TaskToRead("accuracy"), sheet_.separator);
    const Column targets = std::move(OpenSideOf({&table_}).targets.columns[0]);
    const double mean = absl::c_accumulate(targets, 0.0) / rows;
    std::map<double, double> counts;
    double error = 0;
    double least = labels.size() > 0 ? rows : 0;  // That of a constant.
    for (size_t i = 0; i < open.size(); ++i) {
      const size_t row = order[open[i]];
      if (labels.size() > 0) {
        error += labels.Value(sheet_.cells[column][row]) == targets[i] ? 0 : 1;
        least = std::min(least, rows - ++counts[targets[i]]);
      } else {
        error += std::abs(sheet_.columns[column][row] - targets[i]);
        least += std::abs(mean - targets[i]);
      }
    }
    return error == 0 ? 0 : error / least;
  }

  absl::StatusOr<Table> ReadAs(absl::string_view metric, const std::vector<size_t>& columns) {
    return ReadColumns(TaskToRead(metric), columns, ids(), sheet_);
  }

  // Where the open rows may lack a class, a few labels that they lack are taken at their word.
  absl::StatusOr<Table> ReadLabels(size_t column) {
    Task task = TaskToRead("accuracy");
    const Labels known(task, sheet_.separator);
    int64_t others = 0;
    for (size_t row = 0; benchmark_.accepts_other_labels() && row < sheet_.lines.size(); ++row)
      others += known.Value(sheet_.cells[column][row]) ? 0 : 1;
    task.accepts_other_labels = others > 0 && others * 5 <= std::ssize(sheet_.lines);
    if (task.accepts_other_labels) {
      sheet_.warnings.push_back(
          absl::StrFormat("%s: no open row has the label that is predicted on %s.", sheet_.name,
                          Count(others, "row")));
    }
    return ReadColumns(task, {column}, ids(), sheet_);
  }

  absl::Status ReadClassPredictions(const std::vector<std::string>& metrics) {
    const bool two = benchmark_.rules().labels_size() == 2;
    const bool ranks = two && (AnyTakes(metrics, Input::kRanking) || request_.has_threshold());
    ASSIGN_OR_RETURN(
        PredictionColumns found,
        FindColumns({.labels = AnyTakes(metrics, Input::kLabel) && !request_.has_threshold(),
                     .numbers = ranks || AnyTakes(metrics, Input::kProbability)}));
    const auto is_share = [](double number) {
      return std::isnan(number) || WithinAHair({}, number);
    };
    const bool shares =
        !found.values.empty() &&
        (!two || !(ranks || found.labels) || AllWithin({}, sheet_.columns[found.values.back()]) ||
         absl::c_all_of(sheet_.columns[found.values.back()], is_share));
    if (found.values.empty() && found.margins)
      found.values = {*std::exchange(found.margins, std::nullopt)};
    if (found.values.empty()) {
      ASSIGN_OR_RETURN(Table labels, ReadLabels(*found.labels));
      return Keep(v1::MODEL_INPUT_LABELS, std::move(labels));
    }
    ASSIGN_OR_RETURN(Table model, ReadAs(shares ? "log-loss" : "auc", found.values));
    if (found.margins) {
      ASSIGN_OR_RETURN(Table margins, ReadAs("auc", {*found.margins}));
      Attach(kOwnMargins, std::move(margins), model);
    }
    if (!std::isfinite(request_.threshold())) return WrongSetting("threshold", "must be a number");
    if (found.labels && !request_.has_threshold()) {
      ASSIGN_OR_RETURN(Table labels, ReadLabels(*found.labels));
      Attach(kOwnLabels, std::move(labels), model);
      model_.description.set_own_labels(true);
    } else if (two && (request_.has_threshold() || shares)) {
      model_.description.set_threshold(request_.has_threshold() ? request_.threshold() : 0.5);
    }
    return Keep(shares ? v1::MODEL_INPUT_PROBABILITIES : v1::MODEL_INPUT_RANKINGS,
                std::move(model));
  }

  absl::Status Grade(size_t column) {
    std::vector<std::string> problems;
    Facts facts;
    const RowOrder order = MatchRows(sheet_, ids(), problems, facts);
    FindSlips(TaskToRead("accuracy"), column, sheet_, problems);
    if (!problems.empty())
      return Because(kWrongRows, facts,
                     Invalid("%s: %s.", sheet_.name, absl::StrJoin(problems, "; ")));
    const v1::BenchmarkRules& rules = benchmark_.rules();
    ASSIGN_OR_RETURN(std::vector<FreeAnswer> given,
                     ReadAnswers(sheet_, column, AnswerRulesOf(rules)));
    std::vector<FreeAnswer> answers;
    Table texts = {.columns = {Column()}};
    for (const size_t row : order)
      texts.columns[0].push_back(answers.emplace_back(std::move(given[row])).text);
    Describe(v1::MODEL_INPUT_ANSWERS, texts);
    if (IsASample()) return absl::OkStatus();
    model_.cells = GradeSecretly(table_, OnAllRows(std::move(answers)),
                                 {rules.tolerance(), rules.relative_tolerance()});
    return absl::OkStatus();
  }

  absl::Status ReadOwnSegments(const TextColumn& cells) {
    const RowOrder places = table_.ids->FindAll(sheet_.ids);
    TextColumn of_items;
    for (const size_t row : RowsOfSheet(places)) of_items.Add(row == Ids::kNoRow ? "" : cells[row]);
    for (size_t row = 0; row < places.size(); ++row) {
      if (cells[row] != of_items[places[row]])
        return WrongSetting(
            "by", "names a column that differs between the runs of " + Quoted(sheet_.ids[row]));
    }
    model_.own_segments = SegmentsIn(of_items, OpenRowsOf(table_));
    if (model_.own_segments) return absl::OkStatus();
    return WrongSetting("by", absl::StrCat("may give at most ", kMaxSegmentsOfAColumn,
                                           " segments, with short names"));
  }

  const v1::EvaluateRequest& request_;
  const v1::Benchmark& benchmark_;
  const SecretTable& table_;
  Sheet& sheet_;
  std::optional<Ids> covered_ids_;  // Set if the file covers only the rows of the next.
  RowOrder covered_;
  SentModel model_;
};

}  // namespace

absl::StatusOr<SentModel> ReadModel(const v1::EvaluateRequest& request,
                                    const std::vector<std::string>& metrics,
                                    const UploadStream& file, const v1::Benchmark& benchmark,
                                    const SecretTable& table, const RowOrder& part,
                                    Warnings& warnings) {
  ASSIGN_OR_RETURN(ReadOptions options, ToOwnFileOptions(file.upload, table.id_column, table.rows));
  if (!request.scores().empty()) options.max_rows += 1000 * table.rows;
  options.values_of_ids = false;
  const bool of_numbers = absl::c_any_of(
      metrics, [](const std::string& name) { return FindMetric(name)->TakesNumbers(); });
  const auto is_fraction = [](const std::string& label) { return absl::StrContains(label, '.'); };
  options.keep_fractions = !of_numbers || !request.scores().empty() || !request.by().empty() ||
                           absl::c_any_of(benchmark.rules().labels(), is_fraction);
  ASSIGN_OR_RETURN(Sheet sheet, ReadPredictionSheet(file.pieces, options));
  absl::StatusOr<SentModel> model =
      ModelReader(request, benchmark, table, part, sheet).Read(metrics);
  warnings = std::move(sheet.warnings);
  return model;
}

}  // namespace holdout
