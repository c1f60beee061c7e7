#include "server/store/datasets.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/base/problem.h"
#include "server/store/drafts.h"

namespace holdout {
namespace {

std::string SelectDatasets(absl::string_view rest) {
  return absl::StrCat(
      "SELECT id, description, requested_policy, rows_file FROM datasets WHERE deleted = 0 ", rest);
}

absl::StatusOr<DatasetRecord> ReadDataset(const SqlRow& row) {
  DatasetRecord dataset = {.id = row[0].integer, .rows_file = row[3].integer};
  RETURN_IF_ERROR(Decode(row[1], dataset.description));
  RETURN_IF_ERROR(Decode(row[2], dataset.requested));
  return dataset;
}

}  // namespace

absl::StatusOr<int64_t> InsertHiddenDataset(Transaction& transaction,
                                            const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select(
          "INSERT INTO datasets (name, answered_rows, description, requested_policy, deleted) "
          "VALUES ($1, $2, $3, $4, 1) RETURNING id",
          {dataset.description.name(), dataset.description.rows(),
           Blob{dataset.description.SerializeAsString()},
           Blob{dataset.requested.SerializeAsString()}}));
  return rows[0][0].integer;
}

absl::Status RevealDataset(Transaction& transaction, int64_t id, const DatasetRecord& dataset) {
  return transaction.Execute(
      "UPDATE datasets SET answered_rows = $2, description = $3, requested_policy = $4, "
      "deleted = 0 WHERE id = $1",
      {id, dataset.description.rows(), Blob{dataset.description.SerializeAsString()},
       Blob{dataset.requested.SerializeAsString()}});
}

absl::StatusOr<int64_t> NextFileNumber(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(const auto rows,
                   transaction.Select("UPDATE datasets SET files = files + 1 WHERE id = $1 AND "
                                      "deleted = 0 RETURNING files",
                                      {id}));
  if (rows.empty()) return DatasetDeleted();
  return rows[0][0].integer;
}

absl::Status SaveDescription(Transaction& transaction, int64_t id, const v1::Dataset& description) {
  return transaction.Execute("UPDATE datasets SET description = $2 WHERE id = $1",
                             {id, Blob{description.SerializeAsString()}});
}

absl::Status ReplaceRows(Transaction& transaction, int64_t id, int64_t file,
                         const v1::Dataset& description) {
  ASSIGN_OR_RETURN(const DatasetRecord before, DatasetById(transaction, id));
  RETURN_IF_ERROR(DropFile(transaction, id, before.rows_file));
  return transaction.Execute("UPDATE datasets SET rows_file = $2, description = $3 WHERE id = $1",
                             {id, file, Blob{description.SerializeAsString()}});
}

absl::Status EraseDataset(Transaction& transaction, int64_t id) {
  RETURN_IF_ERROR(DropAllParts(transaction, id));
  RETURN_IF_ERROR(transaction.Execute(
      "DELETE FROM mechanism_states WHERE session_id IN (SELECT s.id FROM sessions s "
      "JOIN grants g ON g.id = s.grant_id WHERE g.dataset_id = $1)",
      {id}));
  for (const char* table : {"submissions", "sketches", "remeasured"}) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", table,
                     " WHERE team_id IN (SELECT id FROM analysts WHERE competition_id = $1)"),
        {id}));
  }
  for (const char* table : {"benchmark_grants", "models", "scores", "changes", "jobs", "rescorings",
                            "wins", "editions", "model_runs", "runners"}) {
    RETURN_IF_ERROR(
        transaction.Execute(absl::StrCat("DELETE FROM ", table, " WHERE dataset_id = $1"), {id}));
  }
  // A benchmark's description names values of its open rows.
  return transaction.Execute(
      "UPDATE datasets SET deleted = 1, benchmark = NULL, sealed_join_code = NULL WHERE id = $1",
      {id});
}

absl::StatusOr<std::optional<DatasetRecord>> FindDataset(Transaction& transaction,
                                                         absl::string_view name) {
  return transaction.First(
      ReadDataset, SelectDatasets("AND competition IS NULL AND benchmark IS NULL AND name = $1"),
      {name});
}

absl::StatusOr<DatasetRecord> DatasetById(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(std::optional<DatasetRecord> dataset,
                   transaction.First(ReadDataset, SelectDatasets("AND id = $1"), {id}));
  if (!dataset) return DatasetDeleted();
  return *std::move(dataset);
}

absl::StatusOr<std::vector<DatasetRecord>> AllDatasets(Transaction& transaction) {
  return transaction.All(
      ReadDataset, SelectDatasets("AND competition IS NULL AND benchmark IS NULL ORDER BY name"),
      {});
}

absl::Status RaiseRevision(Transaction& transaction, int64_t id) {
  return transaction.Execute("UPDATE datasets SET revision = revision + 1 WHERE id = $1", {id});
}

absl::StatusOr<int64_t> RevisionOf(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(const std::vector<SqlRow> rows,
                   transaction.Select("SELECT revision FROM datasets WHERE id = $1", {id}));
  if (rows.empty()) return DatasetDeleted();
  return rows[0][0].integer;
}

absl::StatusOr<std::vector<int64_t>> DeletedDatasetIds(Transaction& transaction) {
  const auto read = [](const SqlRow& row) -> absl::StatusOr<int64_t> { return row[0].integer; };
  return transaction.All(+read, "SELECT id FROM datasets WHERE deleted <> 0", {});
}

absl::Status DatasetDeleted() {
  return Because(kDatasetDeleted, {},
                 absl::FailedPreconditionError(
                     "The owner has deleted this dataset. Past answers can still be read."));
}

}  // namespace holdout
