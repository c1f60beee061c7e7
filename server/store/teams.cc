#include "server/store/teams.h"

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

std::string NoWorker() {
  return absl::StrCat("a.name <> '", kScorerName, "' AND a.name NOT LIKE '", kRunnerPrefix, "%'");
}

// A team of a later phase has no token of its own, and is revoked when its origin is.
std::string SelectTeams(absl::string_view condition) {
  return absl::StrCat(
      "SELECT a.id, a.name, coalesce(a.token_hash, o.token_hash), a.team, a.origin, a.merged_into, "
      "a.competition_id "
      "FROM analysts a LEFT JOIN analysts o ON o.id = a.origin WHERE ",
      NoWorker(), " AND ", condition);
}

absl::StatusOr<TeamRecord> ReadTeam(const SqlRow& row) {
  TeamRecord team = {.id = row[0].integer,
                     .origin = row[4].integer,
                     .merged_into = row[5].integer,
                     .competition_id = row[6].integer};
  RETURN_IF_ERROR(Decode(row[3], team.details));
  team.details.set_name(row[1].bytes);
  team.details.set_revoked(row[2].bytes.empty() && !team.details.baseline());
  return team;
}

}  // namespace

absl::Status SaveTeam(Transaction& transaction, const TeamRecord& team, absl::string_view key) {
  v1::Team details = team.details;
  details.clear_token();
  RETURN_IF_ERROR(transaction.Execute(
      "UPDATE analysts SET name = $2, name_key = $3, team = $4, origin = $5, baseline = $6 "
      "WHERE id = $1",
      {team.id, details.name(), key, Blob{details.SerializeAsString()}, team.origin,
       int64_t{details.baseline()}}));
  return TouchTeam(transaction, team.id);
}

absl::Status TouchTeam(Transaction& transaction, int64_t team_id) {
  RETURN_IF_ERROR(
      transaction.Execute("UPDATE datasets SET revision = revision + 1 WHERE id = "
                          "(SELECT competition_id FROM analysts WHERE id = $1)",
                          {team_id}));
  return transaction.Execute(
      "UPDATE analysts SET revision = "
      "(SELECT d.revision FROM datasets d WHERE d.id = analysts.competition_id) WHERE id = $1",
      {team_id});
}

// No name starts with a space.
absl::Status MergeTeam(Transaction& transaction, const TeamRecord& team, int64_t into) {
  RETURN_IF_ERROR(transaction.Execute("UPDATE analysts SET merged_into = $2 WHERE merged_into = $1",
                                      {team.id, into}));
  RETURN_IF_ERROR(transaction.Execute(
      "UPDATE analysts SET merged_into = $2, name = $3, name_key = $3 WHERE id = $1",
      {team.id, into, absl::StrCat(" ", team.id, " ", team.details.name())}));
  return TouchTeam(transaction, team.id);
}

absl::StatusOr<TeamRecord> TeamById(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(std::optional<TeamRecord> team,
                   transaction.First(ReadTeam, SelectTeams("a.id = $1"), {id}));
  if (!team) return DamagedStore("team");
  return *std::move(team);
}

absl::StatusOr<std::optional<TeamRecord>> FindTeam(Transaction& transaction, int64_t competition_id,
                                                   absl::string_view name, absl::string_view key) {
  const auto by = [&](const char* column, absl::string_view value) {
    return transaction.First(
        ReadTeam,
        SelectTeams(absl::StrCat("a.competition_id = $1 AND a.merged_into = 0 AND ", column,
                                 " = $2 ORDER BY a.id")),
        {competition_id, value});
  };
  ASSIGN_OR_RETURN(std::optional<TeamRecord> team, by("a.name", name));
  return team ? team : by("a.name_key", key);
}

absl::StatusOr<std::optional<TeamRecord>> FindTeamByOrigin(Transaction& transaction,
                                                           int64_t competition_id, int64_t origin) {
  return transaction.First(ReadTeam, SelectTeams("a.origin = $2 AND a.competition_id = $1"),
                           {competition_id, origin});
}

absl::StatusOr<std::vector<TeamRecord>> AllTeams(Transaction& transaction, int64_t competition_id) {
  return transaction.All(ReadTeam,
                         SelectTeams("a.competition_id = $1 AND a.merged_into = 0 ORDER BY a.name"),
                         {competition_id});
}

absl::StatusOr<std::vector<TeamRecord>> TeamsChangedAfter(Transaction& transaction,
                                                          int64_t competition_id,
                                                          int64_t revision) {
  return transaction.All(ReadTeam, SelectTeams("a.competition_id = $1 AND a.revision > $2"),
                         {competition_id, revision});
}

absl::StatusOr<int64_t> CountTeams(Transaction& transaction, int64_t competition_id,
                                   bool baselines_count) {
  ASSIGN_OR_RETURN(const auto rows,
                   transaction.Select("SELECT count(*) FROM analysts a WHERE competition_id = $1 "
                                      "AND baseline <= $2 AND (merged_into <> id OR $2 = 1) AND " +
                                          NoWorker(),
                                      {competition_id, int64_t{baselines_count}}));
  return rows[0][0].integer;
}

}  // namespace holdout
