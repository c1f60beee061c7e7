#include "server/store/submissions.h"

#include "absl/strings/str_cat.h"
#include "google/protobuf/util/time_util.h"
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

absl::StatusOr<std::vector<SubmissionRecord>> SubmissionsWhere(Transaction& transaction,
                                                               int64_t team_id,
                                                               absl::string_view condition,
                                                               SqlParameters parameters) {
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      transaction.Select(
          absl::StrCat(
              "SELECT s.number, s.predictions_digest, s.sealed_submission, s.file, s.job, a.name "
              "FROM submissions s JOIN analysts a ON a.id = s.team_id WHERE s.team_id = $1 ",
              condition, " ORDER BY s.number"),
          parameters));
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

bool IsRanked(const v1::Submission& submission) {
  return submission.state() == v1::SUBMISSION_STATE_SCORED && !submission.late() &&
         !submission.stale();
}

// Those that the Ladder could not tell from the best have its score, and follow it, latest first.
std::tuple<bool, double, int64_t> FinalOrder(const v1::Competition& competition,
                                             const v1::Submission& submission) {
  return {!submission.chosen(), Loss(competition, submission.score()),
          submission.no_improvement() ? INT64_MAX - submission.number() : submission.number()};
}

absl::Status SaveSubmissions(Transaction& transaction, const v1::Competition& competition,
                             absl::Span<const SubmissionRecord> records) {
  for (const SubmissionRecord& record : records) {
    const int64_t number = record.submission.number();
    v1::Submission whole = record.submission;
    PutExactScores(Reveal(record.exact), whole);
    if (!Reveal(record.exact).empty()) whole.set_private_errors(Reveal(record.exact)[0].errors);
    const auto [unchosen, loss, tiebreak] = FinalOrder(competition, whole);
    RETURN_IF_ERROR(transaction.Execute(
        R"sql(
          INSERT INTO submissions (team_id, number, predictions_digest, sealed_submission, file,
            job, time, request_id, failed, means, unchosen, loss, tiebreak, bytes_so_far)
          VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14 + coalesce(
            (SELECT bytes_so_far FROM submissions WHERE team_id = $1 AND number = $15), 0))
          ON CONFLICT (team_id, number) DO UPDATE SET sealed_submission = $4, time = $7,
            request_id = $8, failed = $9, means = $10, unchosen = $11, loss = $12, tiebreak = $13,
            bytes_so_far = excluded.bytes_so_far)sql",
        {record.team_id, number, Blob{record.digest},
         Blob{transaction.Seal(SubmissionLabel(record.team_id, number), whole.SerializeAsString())},
         record.file, record.job,
         google::protobuf::util::TimeUtil::TimestampToMicroseconds(whole.time()),
         NullIfEmpty(whole.request_id()), int64_t{record.HasFailed()}, int64_t{whole.means_size()},
         int64_t{unchosen}, IsRanked(whole) ? SqlParameter(loss) : SqlParameter(), tiebreak,
         whole.file().size(), number - 1}));
  }
  return records.empty() ? absl::OkStatus() : TouchTeam(transaction, records[0].team_id);
}

absl::Status MoveSubmission(Transaction& transaction, const v1::Competition& competition,
                            SubmissionRecord record, int64_t team_id, int64_t number) {
  ASSIGN_OR_RETURN(const std::string sketch,
                   SketchOf(transaction, record.team_id, record.submission.number()));
  for (const char* table : {"sketches", "submissions"}) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", table, " WHERE team_id = $1 AND number = $2"),
        {record.team_id, record.submission.number()}));
  }
  record.team_id = team_id;
  record.submission.set_number(number);
  RETURN_IF_ERROR(SaveSubmissions(transaction, competition, {record}));
  return sketch.empty() ? absl::OkStatus() : SaveSketch(transaction, record, sketch);
}

absl::StatusOr<std::vector<SubmissionRecord>> SubmissionsOf(Transaction& transaction,
                                                            int64_t team_id) {
  return SubmissionsWhere(transaction, team_id, "", {team_id});
}

absl::StatusOr<std::vector<SubmissionRecord>> SomeSubmissionsOf(Transaction& transaction,
                                                                int64_t team_id,
                                                                const SoughtSubmissions& sought) {
  constexpr const char* kSought = R"sql(AND s.number IN (
    SELECT number FROM submissions WHERE team_id = $1 AND request_id = $2
    UNION ALL SELECT number FROM submissions WHERE team_id = $1 AND predictions_digest = $3
    UNION ALL SELECT number FROM submissions WHERE team_id = $1 AND number = $4
    UNION ALL SELECT number FROM submissions WHERE job = $5 AND team_id + 0 = $1
    UNION ALL SELECT number FROM (SELECT number FROM submissions WHERE team_id = $1 AND means > 0
      ORDER BY number LIMIT $6) AS with_means
    UNION ALL SELECT number FROM (SELECT number FROM submissions WHERE team_id = $1 AND
      loss IS NOT NULL ORDER BY unchosen, loss, tiebreak LIMIT $7) AS best
    UNION ALL SELECT number FROM (SELECT number FROM submissions WHERE team_id = $1 AND
      loss IS NOT NULL ORDER BY time DESC, number DESC LIMIT $8) AS latest))sql";
  return SubmissionsWhere(
      transaction, team_id, kSought,
      {team_id, NullIfEmpty(sought.request_id), Blob{sought.digest}, sought.number,
       sought.job != 0 ? sought.job : -1, int64_t{sought.first_with_means}, sought.finals,
       int64_t{sought.finals > 0}});
}

absl::StatusOr<SubmissionTotals> TotalsOfTeam(Transaction& transaction, int64_t team_id) {
  ASSIGN_OR_RETURN(const auto last,
                   transaction.Select("SELECT number, bytes_so_far FROM submissions WHERE team_id "
                                      "= $1 ORDER BY number DESC LIMIT 1",
                                      {team_id}));
  return last.empty() ? SubmissionTotals()
                      : SubmissionTotals{last[0][0].integer, last[0][1].integer};
}

absl::StatusOr<int64_t> CountFailures(Transaction& transaction, int64_t team_id) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select("SELECT count(*) FROM submissions WHERE team_id = $1 AND failed = 1",
                         {team_id}));
  return rows[0][0].integer;
}

absl::StatusOr<int64_t> CountSubmissions(Transaction& transaction, int64_t team_id,
                                         absl::Time since, absl::Time until, bool failures_too) {
  ASSIGN_OR_RETURN(const auto rows,
                   transaction.Select("SELECT count(*) FROM submissions WHERE team_id = $1 AND "
                                      "time >= $2 AND time < $3 AND failed <= $4",
                                      {team_id, absl::ToUnixMicros(since),
                                       absl::ToUnixMicros(until), int64_t{failures_too}}));
  return rows[0][0].integer;
}

absl::Status SaveSketch(Transaction& transaction, const SubmissionRecord& record,
                        absl::string_view sketch) {
  const int64_t number = record.submission.number();
  return transaction.Execute(
      "INSERT INTO sketches (team_id, number, sealed_sketch) VALUES ($1, $2, $3)",
      {record.team_id, number,
       Blob{transaction.Seal(SketchLabel(record.team_id, number), sketch)}});
}

absl::StatusOr<std::string> SketchOf(Transaction& transaction, int64_t team_id, int64_t number) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select("SELECT sealed_sketch FROM sketches WHERE team_id = $1 AND number = $2",
                         {team_id, number}));
  if (rows.empty()) return "";
  return transaction.Unseal(SketchLabel(team_id, number), rows[0][0]);
}

}  // namespace holdout
