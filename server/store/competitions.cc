#include "server/store/competitions.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "server/mechanism/mechanism.h"
#include "server/store/format.h"
#include "server/store/tables.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

std::string SelectCompetitions(absl::string_view rest) {
  return absl::StrCat(
      "SELECT id, competition FROM datasets WHERE deleted = 0 AND competition IS NOT NULL ", rest);
}

absl::StatusOr<CompetitionRecord> ReadCompetition(const SqlRow& row) {
  CompetitionRecord competition = {.id = row[0].integer};
  RETURN_IF_ERROR(Decode(row[1], competition.description));
  return competition;
}

absl::StatusOr<v1::Change> ReadChange(const SqlRow& row) {
  v1::Change change;
  RETURN_IF_ERROR(Decode(row[0], change));
  return change;
}

}  // namespace

absl::Status SaveCompetition(Transaction& transaction, const CompetitionRecord& competition) {
  return transaction.Execute(
      "UPDATE datasets SET competition = $2, answered_rows = $3, revision = revision + 1 WHERE id "
      "= $1",
      {competition.id, Blob{competition.description.SerializeAsString()},
       competition.description.public_rows()});
}

absl::StatusOr<std::optional<CompetitionRecord>> FindCompetition(Transaction& transaction,
                                                                 absl::string_view name) {
  return transaction.First(ReadCompetition, SelectCompetitions("AND name = $1"), {name});
}

absl::StatusOr<std::vector<CompetitionRecord>> AllCompetitions(Transaction& transaction) {
  return transaction.All(ReadCompetition, SelectCompetitions("ORDER BY name"), {});
}

absl::Status SaveJoinCode(Transaction& transaction, int64_t id, absl::string_view code) {
  return transaction.Execute("UPDATE datasets SET sealed_join_code = $2 WHERE id = $1",
                             {id, Blob{transaction.Seal(JoinCodeLabel(id), code)}});
}

absl::StatusOr<std::string> JoinCodeOf(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(const auto rows,
                   transaction.Select("SELECT sealed_join_code FROM datasets WHERE id = $1", {id}));
  if (rows.empty() || rows[0][0].bytes.empty()) return "";
  return transaction.Unseal(JoinCodeLabel(id), rows[0][0]);
}

absl::Status AppendChange(Transaction& transaction, int64_t id, const v1::Change& change) {
  return transaction.Execute(
      "INSERT INTO changes (dataset_id, number, change) VALUES ($1, "
      "(SELECT coalesce(max(number), 0) + 1 FROM changes WHERE dataset_id = $1), $2)",
      {id, Blob{change.SerializeAsString()}});
}

absl::StatusOr<std::vector<v1::Change>> ChangesOf(Transaction& transaction, int64_t id,
                                                  int64_t skipped, int64_t most) {
  return transaction.All(
      ReadChange,
      "SELECT change FROM changes WHERE dataset_id = $1 AND number > $2 ORDER BY number LIMIT $3",
      {id, skipped, most});
}

}  // namespace holdout
