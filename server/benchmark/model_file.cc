#include "server/benchmark/model_file.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/benchmark/item_scores.h"
#include "server/benchmark/targets.h"
#include "server/guard/open_rows.h"
#include "server/question/digest.h"
#include "server/table/join.h"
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

bool HasFractions(const Sheet& sheet) {
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    const auto is_fraction = [](double number) { return number > 0 && number < 1; };
    if (i != sheet.id_column && absl::c_any_of(sheet.columns[i], is_fraction)) return true;
  }
  return false;
}

class ModelReader {
 public:
  ModelReader(const v1::EvaluateRequest& request, const v1::Benchmark& benchmark,
              const SecretTable& table, Sheet& sheet)
      : request_(request), benchmark_(benchmark), table_(table), sheet_(sheet) {
    // A model that is not kept need not have been run on the sealed rows.
    if (!request.name().empty()) return;
    RowOrder open = OpenRowsOf(table);
    const auto is_sealed = [&](size_t row) {
      return row != Ids::kNoRow && !std::binary_search(open.begin(), open.end(), row);
    };
    if (absl::c_any_of(table.ids->FindAll(sheet.ids), is_sealed)) return;
    TextColumn ids;
    for (const size_t row : open) ids.Add(table.ids->all()[row]);
    open_ids_.emplace(std::move(ids));
    covered_ = std::move(open);
  }

  absl::StatusOr<SentModel> Read(const std::vector<std::string>& metrics, bool own_by) {
    std::optional<TextColumn> by;
    if (const std::optional<size_t> column = sheet_.schema.Find(request_.by());
        column && column != sheet_.id_column && sheet_.schema.size() > 2 &&
        request_.scores().empty())
      by = TakeColumn(sheet_, *column);
    RETURN_IF_ERROR(ReadCells(metrics));
    if (request_.has_threshold() && !model_.description.has_threshold())
      return WrongSetting("threshold", "applies only to numbers that predict one of two classes");
    if (by && own_by) RETURN_IF_ERROR(ReadOwnSegments(*by));
    return std::move(model_);
  }

 private:
  const Ids& ids() const { return open_ids_ ? *open_ids_ : *table_.ids; }

  // From the rows that the file covers to all of the benchmark's.
  template <typename Values>
  Values OnAllRows(Values values) const {
    if (!open_ids_) return values;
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
    if (input == v1::MODEL_INPUT_SCORES) {
      const Column runs = Gather(cells.columns[1], OpenRowsOf(table_));
      model_.description.set_runs(static_cast<int64_t>(*absl::c_min_element(runs)));
    }
    Describe(input, cells);
    model_.cells = Secret(std::move(cells));
    return absl::OkStatus();
  }

  absl::Status ReadCells(const std::vector<std::string>& metrics) {
    if (!request_.scores().empty()) {
      ASSIGN_OR_RETURN(Table scores, ReadItemScores(request_, benchmark_.rules(), ids(), sheet_));
      return Keep(v1::MODEL_INPUT_SCORES, std::move(scores));
    }
    if (request_.has_missing_as()) return WrongSetting("missing_as", "applies only to ⟦scores⟧");
    if (benchmark_.target_kind() == v1::TARGET_KIND_CLASSES) return ReadClassPredictions(metrics);
    if (benchmark_.target_kind() == v1::TARGET_KIND_ANSWERS) return ReadAnswers();
    if (benchmark_.target_kind() == v1::TARGET_KIND_NUMBERS) {
      ASSIGN_OR_RETURN(Table numbers,
                       ReadAs(absl::c_linear_search(metrics, "rmsle") ? "rmsle" : "rmse"));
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
    const v1::BenchmarkRules& rules = benchmark_.rules();
    Task task = {.metric = FindMetric(metric),
                 .labels = {rules.labels().begin(), rules.labels().end()},
                 .labels_unordered = benchmark_.labels_unordered(),
                 .match = MatchOf(rules),
                 .prediction_columns = {rules.target_column()}};
    if (task.metric->input == Input::kProbability && task.labels.size() > 2)
      task.prediction_columns = task.labels;
    return task;
  }

  // As a submission for this metric is read. A failure leaves the sheet's warnings as they were.
  absl::StatusOr<Table> ReadAs(absl::string_view metric, bool other_labels = false) {
    Task task = TaskToRead(metric);
    task.accepts_other_labels = other_labels;
    const size_t warnings = sheet_.warnings.size();
    absl::StatusOr<Table> table = ReadPredictions(task, ids(), sheet_);
    if (!table.ok()) sheet_.warnings.resize(warnings);
    return table;
  }

  // Where the open rows may lack a class, a few labels that they lack are taken at their word.
  absl::StatusOr<Table> ReadLabels() {
    absl::StatusOr<Table> labels = ReadAs("accuracy");
    if (labels.ok() || !benchmark_.accepts_other_labels()) return labels;
    absl::StatusOr<Table> lenient = ReadAs("accuracy", /*other_labels=*/true);
    if (!lenient.ok()) return lenient;
    const int64_t others = absl::c_count_if(lenient->columns[0], [&](double place) {
      return !(place >= 0 && place < benchmark_.rules().labels_size() &&
               place == std::floor(place));
    });
    if (others * 5 > lenient->rows) return labels;
    sheet_.warnings.push_back(
        absl::StrFormat("%s: no open row has the label that is predicted on %s.", sheet_.name,
                        Count(others, "row")));
    return lenient;
  }

  absl::Status ReadClassPredictions(const std::vector<std::string>& metrics) {
    const auto needs = [&](Input input) {
      return absl::c_any_of(metrics, [&](const std::string& name) {
        return FindMetric(name) != nullptr && FindMetric(name)->input == input;
      });
    };
    const bool two = benchmark_.rules().labels_size() == 2;
    const bool ranks = two && (needs(Input::kRanking) || request_.has_threshold());
    if (!ranks && !needs(Input::kProbability)) {
      absl::StatusOr<Table> labels = ReadLabels();
      if (labels.ok()) return Keep(v1::MODEL_INPUT_LABELS, *std::move(labels));
      if (!HasFractions(sheet_)) return labels.status();
    }
    v1::ModelInput input = v1::MODEL_INPUT_PROBABILITIES;
    absl::StatusOr<Table> numbers = ReadAs("log-loss");
    if (!numbers.ok() && ranks && !needs(Input::kProbability)) {
      input = v1::MODEL_INPUT_RANKINGS;
      numbers = ReadAs("auc");
    }
    // Whichever metrics need more than labels are then refused by name.
    absl::StatusOr<Table> labels = numbers.ok() ? absl::UnknownError("") : ReadLabels();
    if (labels.ok()) return Keep(v1::MODEL_INPUT_LABELS, *std::move(labels));
    RETURN_IF_ERROR(numbers.status());
    if (!std::isfinite(request_.threshold())) return WrongSetting("threshold", "must be a number");
    if (input == v1::MODEL_INPUT_PROBABILITIES && !HasFractions(sheet_)) {
      sheet_.warnings.push_back(sheet_.name +
                                ": every probability is 0 or 1. If these are predicted "
                                "labels, the model's probabilities would score better.");
    }
    if (two && (request_.has_threshold() || input == v1::MODEL_INPUT_PROBABILITIES))
      model_.description.set_threshold(request_.has_threshold() ? request_.threshold() : 0.5);
    return Keep(input, *std::move(numbers));
  }

  absl::Status ReadAnswers() {
    const Task task = TaskToRead("accuracy");
    ASSIGN_OR_RETURN(const std::vector<size_t> columns, FindPredictionColumns(task, sheet_));
    std::vector<std::string> problems;
    Facts facts;
    const RowOrder order = MatchRows(sheet_, ids(), problems, facts);
    FindSlips(task, columns[0], sheet_, problems);
    if (!problems.empty())
      return Because(kWrongRows, facts,
                     Invalid("%s: %s.", sheet_.name, absl::StrJoin(problems, "; ")));
    const v1::BenchmarkRules& rules = benchmark_.rules();
    const AnswerRules reading = AnswerRulesOf(rules);
    std::vector<FreeAnswer> answers;
    Table texts = {.columns = {Column()}};
    for (const size_t row : order)
      texts.columns[0].push_back(
          answers.emplace_back(ReadAnswer(sheet_.cells[columns[0]][row], reading)).text);
    Describe(v1::MODEL_INPUT_ANSWERS, texts);
    model_.cells = GradeSecretly(table_, OnAllRows(std::move(answers)),
                                 {rules.tolerance(), rules.relative_tolerance()});
    return absl::OkStatus();
  }

  absl::Status ReadOwnSegments(const TextColumn& cells) {
    std::vector<std::string> none;
    Facts unused;
    const RowOrder order = OnAllRows(MatchRows(sheet_, ids(), none, unused));
    RowOrder open = OpenRowsOf(table_);
    for (size_t& row : open) row = order[row];
    model_.own_segments = SegmentsIn(cells, open);
    if (!model_.own_segments)
      return WrongSetting("by", absl::StrCat("may give at most ", kMaxSegmentsOfAColumn,
                                             " segments, with short names"));
    model_.own_segments->numbers = Gather(model_.own_segments->numbers, order);
    return absl::OkStatus();
  }

  const v1::EvaluateRequest& request_;
  const v1::Benchmark& benchmark_;
  const SecretTable& table_;
  Sheet& sheet_;
  std::optional<Ids> open_ids_;  // Set if the file covers only the open rows, which are the next.
  RowOrder covered_;
  SentModel model_;
};

}  // namespace

absl::StatusOr<SentModel> ReadModel(const v1::EvaluateRequest& request,
                                    const std::vector<std::string>& metrics, bool own_by,
                                    const Upload& upload, const v1::Benchmark& benchmark,
                                    const SecretTable& table, Warnings& warnings) {
  ASSIGN_OR_RETURN(ReadOptions options, ToOwnFileOptions(upload, table.id_column, table.rows));
  if (!request.scores().empty()) options.max_rows += 1000 * table.rows;
  const bool of_numbers = absl::c_any_of(metrics, [](const std::string& name) {
    return FindMetric(name) != nullptr && FindMetric(name)->TakesNumbers();
  });
  options.keep_fractions = !of_numbers || !request.scores().empty() || !request.by().empty();
  ASSIGN_OR_RETURN(Sheet sheet, ReadPredictionSheet(PiecesOf(upload.bytes), options));
  absl::StatusOr<SentModel> model =
      ModelReader(request, benchmark, table, sheet).Read(metrics, own_by);
  warnings = std::move(sheet.warnings);
  return model;
}

}  // namespace holdout
