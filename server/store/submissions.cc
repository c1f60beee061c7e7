#include "server/store/submissions.h"

#include "absl/strings/str_cat.h"
#include "server/store/format.h"
#include "server/store/teams.h"

namespace holdout {
namespace {

std::vector<ExactScores> TakeExactScores(v1::Submission& submission) {
  std::vector<ExactScores> scores;
  const auto take = [&](auto& message) {
    if (message.has_private_score())
      scores.push_back({message.exact_public_score(), message.private_score()});
    message.clear_exact_public_score();
    message.clear_private_score();
  };
  take(submission);
  if (!scores.empty()) scores[0].errors = std::exchange(*submission.mutable_private_errors(), "");
  for (v1::AlsoScore& also : *submission.mutable_also()) take(also);
  return scores;
}

}  // namespace

void PutExactScores(const std::vector<ExactScores>& scores, v1::Submission& submission) {
  for (int i = 0; i < std::ssize(scores); ++i) {
    const auto put = [&](auto& message) {
      message.set_exact_public_score(scores[i].on_public);
      message.set_private_score(scores[i].on_private);
    };
    i == 0 ? put(submission) : put(*submission.mutable_also(i - 1));
  }
}

absl::Status SaveSubmissions(Transaction& transaction, absl::Span<const SubmissionRecord> records) {
  for (const SubmissionRecord& record : records) {
    const int64_t number = record.submission.number();
    v1::Submission whole = record.submission;
    PutExactScores(Reveal(record.exact), whole);
    if (!Reveal(record.exact).empty()) whole.set_private_errors(Reveal(record.exact)[0].errors);
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO submissions (team_id, number, predictions_digest, "
        "sealed_submission, file, job) "
        "VALUES ($1, $2, $3, $4, $5, $6) "
        "ON CONFLICT (team_id, number) DO UPDATE SET sealed_submission = $4",
        {record.team_id, number, Blob{record.digest},
         Blob{transaction.Seal(SubmissionLabel(record.team_id, number), whole.SerializeAsString())},
         record.file, record.job}));
  }
  return records.empty() ? absl::OkStatus() : TouchTeam(transaction, records[0].team_id);
}

absl::Status MoveSubmission(Transaction& transaction, SubmissionRecord record, int64_t team_id,
                            int64_t number) {
  ASSIGN_OR_RETURN(const std::string sketch, SketchOf(transaction, record));
  for (const char* table : {"sketches", "submissions"}) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", table, " WHERE team_id = $1 AND number = $2"),
        {record.team_id, record.submission.number()}));
  }
  record.team_id = team_id;
  record.submission.set_number(number);
  RETURN_IF_ERROR(SaveSubmissions(transaction, {record}));
  return sketch.empty() ? absl::OkStatus() : SaveSketch(transaction, record, sketch);
}

absl::StatusOr<std::vector<SubmissionRecord>> SubmissionsOf(Transaction& transaction,
                                                            int64_t team_id) {
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      transaction.Select(
          "SELECT s.number, s.predictions_digest, s.sealed_submission, s.file, s.job, a.name FROM "
          "submissions s JOIN analysts a ON a.id = s.team_id WHERE s.team_id = $1 ORDER BY "
          "s.number",
          {team_id}));
  std::vector<SubmissionRecord> records;
  for (const SqlRow& row : rows) {
    SubmissionRecord& record = records.emplace_back(
        SubmissionRecord{team_id, row[1].bytes, {}, row[3].integer, row[4].integer});
    SqlValue opened;
    ASSIGN_OR_RETURN(opened.bytes,
                     transaction.Unseal(SubmissionLabel(team_id, row[0].integer), row[2]));
    RETURN_IF_ERROR(Decode(opened, record.submission));
    record.submission.set_team(row[5].bytes);
    record.exact = Secret(TakeExactScores(record.submission));
  }
  return records;
}

absl::Status SaveSketch(Transaction& transaction, const SubmissionRecord& record,
                        absl::string_view sketch) {
  const int64_t number = record.submission.number();
  return transaction.Execute(
      "INSERT INTO sketches (team_id, number, sealed_sketch) VALUES ($1, $2, $3)",
      {record.team_id, number,
       Blob{transaction.Seal(SketchLabel(record.team_id, number), sketch)}});
}

absl::StatusOr<std::string> SketchOf(Transaction& transaction, const SubmissionRecord& record) {
  const int64_t number = record.submission.number();
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select("SELECT sealed_sketch FROM sketches WHERE team_id = $1 AND number = $2",
                         {record.team_id, number}));
  if (rows.empty()) return "";
  return transaction.Unseal(SketchLabel(record.team_id, number), rows[0][0]);
}

}  // namespace holdout
