#include "server/store/jobs.h"

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

std::string SelectJobs(absl::string_view rest) {
  return absl::StrCat(
      "SELECT j.job, j.rescoring, j.result, s.team_id FROM jobs j JOIN submissions s ON "
      "s.job = j.job JOIN analysts a ON a.id = s.team_id AND a.competition_id = j.dataset_id "
      "WHERE j.dataset_id = $1 AND ",
      rest);
}

absl::StatusOr<JobRecord> ReadJob(const SqlRow& row) {
  return JobRecord{row[0].integer, row[1].integer, row[2].integer, row[3].integer};
}

}  // namespace

absl::Status SaveJob(Transaction& transaction, int64_t competition_id, const JobRecord& job) {
  return transaction.Execute(
      "INSERT INTO jobs (dataset_id, job, rescoring, result) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (dataset_id, job) DO UPDATE SET rescoring = $3, result = $4",
      {competition_id, job.job, job.rescoring, job.result});
}

absl::Status RemoveJob(Transaction& transaction, int64_t competition_id, int64_t job) {
  return transaction.Execute("DELETE FROM jobs WHERE dataset_id = $1 AND job = $2",
                             {competition_id, job});
}

absl::StatusOr<std::optional<JobRecord>> FindJob(Transaction& transaction, int64_t competition_id,
                                                 int64_t job) {
  return transaction.First(ReadJob, SelectJobs("j.job = $2"), {competition_id, job});
}

absl::StatusOr<std::optional<JobRecord>> NextJob(Transaction& transaction, int64_t competition_id) {
  return transaction.First(
      ReadJob, SelectJobs("j.result = 0 ORDER BY j.attempts, j.rescoring, j.job LIMIT 1"),
      {competition_id});
}

absl::Status CountAttempt(Transaction& transaction, int64_t competition_id, int64_t job) {
  return transaction.Execute(
      "UPDATE jobs SET attempts = attempts + 1 WHERE dataset_id = $1 AND job = $2",
      {competition_id, job});
}

}  // namespace holdout
