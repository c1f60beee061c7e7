#include "server/store/models.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/store/datasets.h"
#include "server/store/drafts.h"
#include "server/store/format.h"
#include "server/store/tables.h"

namespace holdout {
namespace {

absl::StatusOr<ScoreRecord> ReadScore(const SqlRow& row) {
  ScoreRecord record = {row[0].bytes, row[1].bytes, row[2].integer != 0};
  RETURN_IF_ERROR(Decode(row[3], record.score));
  return record;
}

absl::StatusOr<Standing> ReadStanding(const SqlRow& row) {
  Standing standing = {.name = row[0].bytes, .subject = row[3].bytes};
  RETURN_IF_ERROR(Decode(row[1], standing.score));
  RETURN_IF_ERROR(Decode(row[2], standing.model));
  return standing;
}

absl::StatusOr<WinRecord> ReadWin(const SqlRow& row) {
  return WinRecord{row[0].bytes, row[1].bytes, row[2].bytes, row[3].real, row[4].real};
}

absl::StatusOr<std::vector<ModelRecord>> ModelsWhere(Transaction& transaction,
                                                     absl::string_view rest,
                                                     SqlParameters parameters) {
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      transaction.Select(
          absl::StrCat("SELECT dataset_id, number, subject, sealed_digest, column_names, "
                       "description FROM models WHERE dataset_id = $1 ",
                       rest),
          parameters));
  std::vector<ModelRecord> models;
  for (const SqlRow& row : rows) {
    ModelRecord& model = models.emplace_back(ModelRecord{
        row[0].integer, row[1].integer, row[2].bytes, "", absl::StrSplit(row[4].bytes, ',')});
    ASSIGN_OR_RETURN(model.digest,
                     transaction.Unseal(ModelLabel(model.benchmark_id, model.number), row[3]));
    RETURN_IF_ERROR(Decode(row[5], model.description));
  }
  return models;
}

}  // namespace

absl::Status InsertModel(Transaction& transaction, const ModelRecord& model) {
  const int64_t id = model.benchmark_id;
  const int64_t number = model.number;
  RETURN_IF_ERROR(RaiseRevision(transaction, id));
  return transaction.Execute(
      "INSERT INTO models (dataset_id, number, name, hidden, subject, sealed_digest, column_names, "
      "description) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
      {id, number, model.description.name(), int64_t{model.description.hidden()},
       Blob{model.subject}, Blob{transaction.Seal(ModelLabel(id, number), model.digest)},
       absl::StrJoin(model.column_names, ","), Blob{model.description.SerializeAsString()}});
}

std::vector<std::string> ColumnNamesOf(const Secret<Table>& cells) {
  return Reveal(cells).schema.names();
}

absl::Status SaveModelDescription(Transaction& transaction, const ModelRecord& model) {
  RETURN_IF_ERROR(RaiseRevision(transaction, model.benchmark_id));
  return transaction.Execute(
      "UPDATE models SET name = $3, hidden = $4, description = $5 "
      "WHERE dataset_id = $1 AND number = $2",
      {model.benchmark_id, model.number, model.description.name(),
       int64_t{model.description.hidden()}, Blob{model.description.SerializeAsString()}});
}

absl::Status EraseModel(Transaction& transaction, const ModelRecord& model) {
  RETURN_IF_ERROR(RaiseRevision(transaction, model.benchmark_id));
  RETURN_IF_ERROR(DropFile(transaction, model.benchmark_id, model.number));
  return transaction.Execute("DELETE FROM models WHERE dataset_id = $1 AND number = $2",
                             {model.benchmark_id, model.number});
}

absl::StatusOr<std::optional<ModelRecord>> FindModel(Transaction& transaction, int64_t benchmark_id,
                                                     absl::string_view name) {
  ASSIGN_OR_RETURN(auto models, ModelsWhere(transaction, "AND name = $2", {benchmark_id, name}));
  return models.empty() ? std::nullopt : std::optional(std::move(models[0]));
}

absl::StatusOr<std::vector<ModelRecord>> AllModels(Transaction& transaction, int64_t benchmark_id) {
  return ModelsWhere(transaction, "ORDER BY number", {benchmark_id});
}

absl::StatusOr<Secret<Table>> LoadModel(Transaction& transaction, const ModelRecord& model,
                                        int64_t rows) {
  Table table = {.rows = rows};
  int64_t index = ColumnIndex(model.number, 0);
  for (const std::string& name : model.column_names) {
    table.schema.Add(name, ColumnType::kNumber);
    ASSIGN_OR_RETURN(table.columns.emplace_back(),
                     LoadColumn(transaction, model.benchmark_id, index++, rows));
  }
  return Secret(std::move(table));
}

absl::Status SaveScore(Transaction& transaction, int64_t benchmark_id, const ScoreRecord& record) {
  RETURN_IF_ERROR(RaiseRevision(transaction, benchmark_id));
  return transaction.Execute(
      "INSERT INTO scores (dataset_id, subject, figure, looked, score) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (dataset_id, subject, figure) DO UPDATE SET looked = $4, score = $5",
      {benchmark_id, Blob{record.subject}, Blob{record.figure}, int64_t{record.looked},
       Blob{record.score.SerializeAsString()}});
}

absl::StatusOr<std::optional<ScoreRecord>> FindScore(Transaction& transaction, int64_t benchmark_id,
                                                     absl::string_view subject,
                                                     absl::string_view figure) {
  return transaction.First(ReadScore,
                           "SELECT subject, figure, looked, score FROM scores "
                           "WHERE dataset_id = $1 AND subject = $2 AND figure = $3",
                           {benchmark_id, Blob{subject}, Blob{figure}});
}

absl::StatusOr<std::vector<ScoreRecord>> ScoresOf(Transaction& transaction, int64_t benchmark_id,
                                                  absl::string_view subject) {
  return transaction.All(
      ReadScore,
      "SELECT subject, figure, looked, score FROM scores WHERE dataset_id = $1 AND subject = $2",
      {benchmark_id, Blob{subject}});
}

absl::StatusOr<std::vector<Standing>> ModelsWithScores(Transaction& transaction,
                                                       int64_t benchmark_id,
                                                       absl::string_view figure,
                                                       absl::string_view preferred) {
  return transaction.All(
      ReadStanding,
      "SELECT m.name, coalesce("
      "(SELECT score FROM scores WHERE dataset_id = $1 AND subject = m.subject AND figure = $3), "
      "(SELECT score FROM scores WHERE dataset_id = $1 AND subject = m.subject AND figure = $2)), "
      "m.description, m.subject FROM models m WHERE m.dataset_id = $1 ORDER BY m.number",
      {benchmark_id, Blob{figure}, Blob{preferred}});
}

std::optional<WinRecord> WinIn(const v1::Score& score, std::optional<double> shown,
                               const std::array<std::string, 2>& subjects) {
  if (score.guarantee() != v1::GUARANTEE_CERTIFIED || !score.segment().empty()) return std::nullopt;
  const double sign = score.higher_is_better() ? 1 : -1;
  const Range gain =
      score.has_lower() ? Exactly(sign) * Range{score.lower(), score.upper()} : Exactly(0);
  const double plain = score.has_uncapped() ? sign * score.uncapped() : 0;
  if (plain >= 0 && (gain.low > 0 || shown.value_or(-1) >= 0))
    return WinRecord{score.metric(), subjects[0], subjects[1], shown.value_or(gain.low)};
  if (plain <= 0 && gain.high < 0)
    return WinRecord{score.metric(), subjects[1], subjects[0], -gain.high};
  return std::nullopt;
}

absl::Status SaveWins(Transaction& transaction, int64_t benchmark_id,
                      const std::vector<WinRecord>& wins) {
  for (const WinRecord& win : wins) {
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO wins (dataset_id, metric, winner, loser, margin, doubt) VALUES ($1, $2, $3, "
        "$4, $5, $6) "
        "ON CONFLICT (dataset_id, metric, winner, loser) DO UPDATE SET "
        "margin = CASE WHEN excluded.margin > wins.margin THEN excluded.margin ELSE wins.margin "
        "END, "
        "doubt = CASE WHEN excluded.doubt > wins.doubt THEN excluded.doubt ELSE wins.doubt END",
        {benchmark_id, win.metric, Blob{win.winner}, Blob{win.loser}, win.margin, win.doubt}));
  }
  return wins.empty() ? absl::OkStatus() : RaiseRevision(transaction, benchmark_id);
}

absl::StatusOr<std::vector<WinRecord>> WinsBy(Transaction& transaction, int64_t benchmark_id,
                                              absl::string_view metric) {
  return transaction.All(
      ReadWin,
      "SELECT metric, winner, loser, margin, doubt FROM wins WHERE dataset_id = $1 AND metric = $2 "
      "ORDER BY winner, loser",
      {benchmark_id, metric});
}

absl::Status EraseScoresAndWins(Transaction& transaction, int64_t benchmark_id) {
  for (const char* table : {"scores", "wins"}) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", table, " WHERE dataset_id = $1"), {benchmark_id}));
  }
  return RaiseRevision(transaction, benchmark_id);
}

}  // namespace holdout
