// Any table gives predictions, answers, scores or a list of teams, or else a refusal. The last byte
// chooses the metric.

#include "server/competition/teams/team_list.h"
#include "server/testset/free_answers.h"
#include "server/testset/item_scores.h"
#include "server/testset/predictions.h"
#include "tests/fuzz/check.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using holdout::fuzz::Check;
  if (size == 0) return 0;
  const uint8_t choice = data[--size];
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  Check(holdout::ReadTeamList(bytes).status());
  Check(
      holdout::ReadRoster(bytes, [](absl::string_view name) { return name.size() == 1; }).status());

  auto sheet = holdout::ReadPredictionSheet(holdout::PiecesOf(bytes),
                                            {.id_column = "id", .max_bytes = 1 << 18});
  if (!Check(sheet.status())) return 0;
  const holdout::AnswerRules rules = {
      .tokens = true, .separator = (choice & 1) != 0 ? "|" : "", .numbers = (choice & 2) != 0};
  if (const size_t last = sheet->schema.size() - 1; last != sheet->id_column) {
    Check(holdout::ReadAnswerKey(*sheet, last, rules).status());
    Check(holdout::ReadAnswers(*sheet, last, rules).status());
  }
  static const holdout::Table rows =
      *holdout::MakeTable(*holdout::ReadSheet("id,y\n1,0\n2,1\n", {.id_column = "id"}));
  holdout::Sheet scores = *sheet;
  Check(holdout::ReadItemScores({.column = "y"}, *rows.ids, scores).status());

  constexpr std::array kMetrics = {"accuracy", "auc",       "log-loss",      "rmse",
                                   "map",      "row-fbeta", "edit-distance", "scorer"};
  holdout::Task task = {
      .metric = holdout::FindMetric(kMetrics.at(choice % 8)), .k = 2, .prediction_columns = {"y"}};
  if (task.metric->HasClasses()) task.labels = {"0", "1"};
  if (task.metric->input == holdout::Input::kProbability && (choice & 8) != 0)
    task.labels = task.prediction_columns = {"a", "b", "c"};
  task.refuses_slips = task.refuses_rival_columns = (choice & 16) != 0;
  const auto predictions = holdout::ReadPredictions(task, *rows.ids, *sheet);
  if (Check(predictions.status()) && predictions->columns.at(0).size() != 2) std::abort();
  return 0;
}
