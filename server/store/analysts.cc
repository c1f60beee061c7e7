#include "server/store/analysts.h"

#include "absl/strings/str_cat.h"
#include "server/store/teams.h"

namespace holdout {
namespace {

std::string SelectAnalysts(absl::string_view rest) {
  return absl::StrCat(
      "SELECT id, name, token_hash, create_time, competition_id, merged_into FROM analysts ", rest);
}

absl::StatusOr<AnalystRecord> ReadAnalyst(const SqlRow& row) {
  return AnalystRecord{row[0].integer,       row[1].bytes,
                       row[2].bytes.empty(), absl::FromUnixMicros(row[3].integer),
                       row[4].integer,       row[5].integer};
}

}  // namespace

absl::StatusOr<std::string> OwnerTokenHash(Transaction& transaction) {
  ASSIGN_OR_RETURN(const auto rows, transaction.Select("SELECT token_hash FROM owner", {}));
  return rows.empty() ? "" : rows[0][0].bytes;
}

absl::Status SetOwnerTokenHash(Transaction& transaction, absl::string_view hash) {
  return transaction.Execute(
      "INSERT INTO owner (id, token_hash) VALUES (1, $1) "
      "ON CONFLICT (id) DO UPDATE SET token_hash = $1",
      {Blob{hash}});
}

absl::StatusOr<AnalystRecord> InsertAnalyst(Transaction& transaction, const std::string& name,
                                            absl::Time now, int64_t competition_id) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select(
          "INSERT INTO analysts (name, create_time, competition_id) VALUES ($1, $2, $3) "
          "RETURNING id, name, token_hash, create_time, competition_id, merged_into",
          {name, absl::ToUnixMicros(now), competition_id}));
  return ReadAnalyst(rows[0]);
}

absl::Status SetTokenHash(Transaction& transaction, int64_t analyst_id, absl::string_view hash) {
  RETURN_IF_ERROR(transaction.Execute(
      "UPDATE analysts SET token_hash = NULL, origin = 0 WHERE merged_into = $1", {analyst_id}));
  // A team is ranked only while it has a token, which may be that of an earlier phase.
  ASSIGN_OR_RETURN(const auto teams,
                   transaction.Select("SELECT id FROM analysts WHERE competition_id <> 0 AND id = "
                                      "$1 UNION SELECT id FROM analysts WHERE origin = $1",
                                      {analyst_id}));
  for (const SqlRow& team : teams) RETURN_IF_ERROR(TouchTeam(transaction, team[0].integer));
  return transaction.Execute("UPDATE analysts SET token_hash = $2, origin = 0 WHERE id = $1",
                             {analyst_id, hash.empty() ? SqlParameter() : Blob{hash}});
}

absl::StatusOr<std::optional<AnalystRecord>> FindAnalyst(Transaction& transaction,
                                                         absl::string_view name,
                                                         int64_t competition_id) {
  return transaction.First(ReadAnalyst, SelectAnalysts("WHERE name = $1 AND competition_id = $2"),
                           {name, competition_id});
}

absl::StatusOr<std::optional<AnalystRecord>> FindAnalystByToken(Transaction& transaction,
                                                                absl::string_view hash) {
  return transaction.First(ReadAnalyst, SelectAnalysts("WHERE token_hash = $1"), {Blob{hash}});
}

absl::StatusOr<std::vector<AnalystRecord>> AllAnalysts(Transaction& transaction) {
  return transaction.All(ReadAnalyst, SelectAnalysts("WHERE competition_id = 0 ORDER BY name"), {});
}

}  // namespace holdout
