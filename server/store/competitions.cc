#include "server/store/competitions.h"

#include "absl/strings/str_cat.h"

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

absl::StatusOr<SubmissionRecord> ReadSubmission(const SqlRow& row) {
  SubmissionRecord record = {.team_id = row[0].integer, .digest = row[1].bytes};
  RETURN_IF_ERROR(Decode(row[2], record.submission));
  return record;
}

}  // namespace

absl::Status SaveCompetition(Transaction& transaction, const CompetitionRecord& competition) {
  return transaction.Execute("UPDATE datasets SET competition = $2, row_count = $3 WHERE id = $1",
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

absl::Status SaveSubmission(Transaction& transaction, const SubmissionRecord& record) {
  return transaction.Execute(
      "INSERT INTO submissions (team_id, number, digest, submission) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (team_id, number) DO UPDATE SET submission = $4",
      {record.team_id, record.submission.number(), Blob{record.digest},
       Blob{record.submission.SerializeAsString()}});
}

absl::StatusOr<std::vector<SubmissionRecord>> SubmissionsOf(Transaction& transaction,
                                                            int64_t competition_id,
                                                            int64_t team_id) {
  if (team_id != 0) {
    return transaction.All(
        ReadSubmission,
        "SELECT team_id, digest, submission FROM submissions WHERE team_id = $1 ORDER BY number",
        {team_id});
  }
  return transaction.All(ReadSubmission,
                         "SELECT s.team_id, s.digest, s.submission FROM analysts a "
                         "JOIN submissions s ON s.team_id = a.id "
                         "WHERE a.competition_id = $1 ORDER BY a.name, s.number",
                         {competition_id});
}

}  // namespace holdout
