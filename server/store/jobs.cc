#include "server/store/jobs.h"

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

std::string SelectJobs(absl::string_view rest) {
  return absl::StrCat(
      "SELECT j.job, j.rescoring, j.result, j.run, j.attempts, j.holder, j.leased_until, "
      "j.deadline, "
      "(SELECT s.team_id FROM submissions s JOIN analysts a ON a.id = s.team_id WHERE s.job = "
      "j.job AND "
      "a.competition_id = j.dataset_id) FROM jobs j WHERE j.dataset_id = $1 AND ",
      rest);
}

absl::StatusOr<JobRecord> ReadJob(const SqlRow& row) {
  return JobRecord{row[0].integer,
                   row[1].integer,
                   row[2].integer,
                   row[3].integer,
                   row[4].integer,
                   row[5].integer,
                   absl::FromUnixMicros(row[6].integer),
                   absl::FromUnixMicros(row[7].integer),
                   row[8].integer};
}

}  // namespace

absl::Status SaveJob(Transaction& transaction, int64_t dataset_id, const JobRecord& job) {
  return transaction.Execute(
      "INSERT INTO jobs (dataset_id, job, rescoring, result, run, attempts, holder, leased_until, "
      "deadline) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (dataset_id, job) DO UPDATE SET "
      "rescoring = $3, result = $4, attempts = $6, holder = $7, leased_until = $8, deadline = $9",
      {dataset_id, job.job, job.rescoring, job.result, job.run, job.attempts, job.holder,
       absl::ToUnixMicros(job.leased_until), absl::ToUnixMicros(job.deadline)});
}

absl::Status RemoveJob(Transaction& transaction, int64_t dataset_id, int64_t job) {
  return transaction.Execute("DELETE FROM jobs WHERE dataset_id = $1 AND job = $2",
                             {dataset_id, job});
}

absl::Status RemoveJobOfRun(Transaction& transaction, int64_t dataset_id, int64_t run) {
  return transaction.Execute("DELETE FROM jobs WHERE dataset_id = $1 AND run = $2",
                             {dataset_id, run});
}

absl::StatusOr<std::optional<JobRecord>> FindJob(Transaction& transaction, int64_t dataset_id,
                                                 int64_t job) {
  return transaction.First(ReadJob, SelectJobs("j.job = $2"), {dataset_id, job});
}

absl::StatusOr<std::optional<JobRecord>> NextJob(Transaction& transaction, int64_t dataset_id,
                                                 absl::Time now) {
  return transaction.First(ReadJob,
                           SelectJobs("j.run = 0 AND j.result = 0 AND j.leased_until <= $2 ORDER "
                                      "BY j.attempts, j.rescoring, j.job LIMIT 1"),
                           {dataset_id, absl::ToUnixMicros(now)});
}

absl::StatusOr<std::vector<JobRecord>> JobsOfRuns(Transaction& transaction, int64_t dataset_id) {
  return transaction.All(ReadJob, SelectJobs("j.run > 0 ORDER BY j.run"), {dataset_id});
}

}  // namespace holdout
