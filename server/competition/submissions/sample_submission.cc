#include "server/competition/submissions/sample_submission.h"

#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/access/paging.h"
#include "server/base/problem.h"
#include "server/table/records.h"
#include "server/testset/predictions.h"

namespace holdout {

std::string SampleHeader(const v1::Competition& competition) {
  std::string header = CsvCell(competition.id_column());
  for (const std::string& name : competition.prediction_columns())
    absl::StrAppend(&header, ",", CsvCell(name));
  return header + "\n";
}

std::string SampleCells(const v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  std::string cell = rules.labels().empty() ? "0" : CsvCell(rules.labels(0));
  if (!rules.labels().empty() && ReadingOf(competition).metric->input != Input::kLabel)
    cell = absl::StrCat(1.0 / rules.labels_size());
  std::string cells;
  for (int i = 0; i < competition.prediction_columns_size(); ++i)
    absl::StrAppend(&cells, ",", cell);
  return cells + "\n";
}

absl::StatusOr<Table> ReadSubmission(const v1::Competition& competition, const Ids& ids,
                                     const Upload& upload, Pieces bytes, Warnings& warnings) {
  ASSIGN_OR_RETURN(ReadOptions options,
                   ToOwnFileOptions(upload, competition.id_column(), std::ssize(ids.all())));
  const Task task = ReadingOf(competition);
  options.keep_fractions = !task.metric->TakesNumbers();
  options.long_cells = task.metric->input == Input::kForAScorer;
  options.work_for_a_row += int64_t{48} * task.k + 16 * static_cast<int64_t>(task.targets) *
                                                       competition.rules().also_size();
  options.values_of_ids = false;
  ASSIGN_OR_RETURN(Sheet sheet, ReadPredictionSheet(std::move(bytes), options));
  absl::StatusOr<Table> predictions = ReadPredictions(task, ids, sheet, /*frees_ids=*/true);
  warnings = std::move(sheet.warnings);
  if (predictions.ok()) return predictions;
  return Reworded(
      predictions.status(),
      absl::StrCat(predictions.status().message(), " ",
                   Marked("GetSampleSubmission:" + competition.name()), " gives a valid file."));
}

absl::StatusOr<v1::GetSampleSubmissionResponse> GetSampleSubmission(
    const Context& context, const Caller& caller, const v1::GetSampleSubmissionRequest& request) {
  ASSIGN_OR_RETURN(const CompetitionRecord record,
                   context.store.Read([&](Transaction& transaction) {
                     return RequireCompetition(transaction, caller, request.competition());
                   }));
  ASSIGN_OR_RETURN(int64_t row, ParsePageToken(request.page_token()));
  ASSIGN_OR_RETURN(const std::shared_ptr<const SecretTable> solution,
                   context.tables.Get(record.id));
  v1::GetSampleSubmissionResponse response;
  std::string& csv = *response.mutable_csv() = row == 0 ? SampleHeader(record.description) : "";
  const std::string cells = SampleCells(record.description);
  for (; row < solution->rows && csv.size() < kPageBytes; ++row) {
    absl::StrAppend(&csv, CsvCell(solution->ids->all()[row]), cells);
  }
  if (row < solution->rows) response.set_next_page_token(absl::StrCat(row));
  return response;
}

}  // namespace holdout
