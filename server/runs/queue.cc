#include "server/runs/queue.h"

#include "absl/strings/match.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/store/analysts.h"
#include "server/store/datasets.h"
#include "server/store/model_runs.h"
#include "server/store/teams.h"

namespace holdout {
namespace {

constexpr absl::Duration kLease = absl::Seconds(20);
// For fetching the files and sending the result.
constexpr absl::Duration kTimeForTransfers = absl::Hours(1);
constexpr size_t kMostBytesOfAnEnvironment = 65'536;

int64_t SolutionVersionOf(const JobRecord& job, const CompetitionRecord& record) {
  return job.rescoring != 0 ? job.rescoring : record.description.solution_version();
}

}  // namespace

absl::Status TakeLease(const Context& context, Transaction& transaction, const Caller& worker,
                       int64_t dataset_id, absl::Duration work, JobRecord& job) {
  ++job.attempts;
  job.holder = worker.analyst_id;
  job.leased_until = context.now() + kLease;
  job.deadline = context.now() + work + kTimeForTransfers;
  return SaveJob(transaction, dataset_id, job);
}

absl::StatusOr<std::optional<JobRecord>> FindLeased(const Context& context,
                                                    Transaction& transaction, const Caller& worker,
                                                    const v1::Lease& lease) {
  ASSIGN_OR_RETURN(std::optional<JobRecord> job,
                   FindJob(transaction, worker.competition_id, lease.job()));
  if (job && (job->holder != worker.analyst_id || job->attempts != lease.attempt() ||
              job->result != 0 || context.now() >= job->deadline))
    job.reset();
  return job;
}

absl::Status RequireWorker(const Caller& caller) {
  if (!caller.is_owner) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "A runner needs a token of its own, which cannot read the labels. ⟦SetRunner⟧ makes one.");
}

absl::StatusOr<v1::CheckInResponse> CheckIn(const Context& context, const Caller& worker,
                                            const v1::CheckInRequest& request) {
  RETURN_IF_ERROR(RequireWorker(worker));
  if (request.engine().size() + request.environment().size() > kMostBytesOfAnEnvironment ||
      absl::StrContains(request.engine() + request.environment(), '\0'))
    return Invalid("A runner's engine and environment are at most %d bytes of text.",
                   kMostBytesOfAnEnvironment);
  v1::CheckInResponse response;
  response.set_is_scorer(worker.is_scorer);
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const DatasetRecord dataset, DatasetById(transaction, worker.competition_id));
    response.set_test_set(dataset.description.name());
    if (worker.is_runner)
      RETURN_IF_ERROR(SaveRunner(transaction, dataset.id, worker.analyst_id, context.now(),
                                 request.engine(), request.environment()));
    ASSIGN_OR_RETURN(std::optional<JobRecord> job,
                     FindLeased(context, transaction, worker, request.lease()));
    response.set_held(job.has_value());
    if (!job) return absl::OkStatus();
    job->leased_until = std::min(context.now() + kLease, job->deadline);
    return SaveJob(transaction, dataset.id, *job);
  }));
  return response;
}

absl::StatusOr<CompetitionRecord> RequireScored(Transaction& transaction, const Caller& caller,
                                                const std::string& name) {
  ASSIGN_OR_RETURN(CompetitionRecord record, RequireCompetition(transaction, caller, name));
  if (HasAScorer(record.description.rules())) return record;
  return Invalid("The metric of %s is built in, so it has no scorer.", name);
}

absl::StatusOr<v1::AddScorerResponse> AddScorer(const Context& context,
                                                const v1::AddScorerRequest& request) {
  v1::AddScorerResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record,
                     RequireScored(transaction, {.is_owner = true}, request.competition()));
    ASSIGN_OR_RETURN(auto scorer, FindAnalyst(transaction, kScorerName, record.id));
    if (!scorer) {
      ASSIGN_OR_RETURN(scorer, InsertAnalyst(transaction, kScorerName, context.now(), record.id));
    }
    ASSIGN_OR_RETURN(*response.mutable_token(),
                     IssueToken(context, transaction, *scorer, request.competition()));
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::TakeJobResponse> TakeJob(const Context& context, const Caller& caller,
                                            const v1::TakeJobRequest& request) {
  v1::TakeJobResponse response;
  CompetitionRecord record;
  std::optional<JobRecord> job;
  const auto find = [&](Transaction& transaction) {
    ASSIGN_OR_RETURN(record, RequireScored(transaction, caller, request.competition()));
    ASSIGN_OR_RETURN(job, NextJob(transaction, record.id, context.now()));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(context.store.Read(find));
  if (!job) return response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(find(transaction));
    return job ? TakeLease(context, transaction, caller, record.id, absl::Hours(24), *job)
               : absl::OkStatus();
  }));
  if (!job) return response;
  response.set_job(job->job);
  response.set_attempt(job->attempts);
  response.set_solution_version(SolutionVersionOf(*job, record));
  return response;
}

absl::StatusOr<std::optional<JobRecord>> FindOpenJob(Transaction& transaction,
                                                     const CompetitionRecord& record,
                                                     int64_t number, int64_t solution_version) {
  ASSIGN_OR_RETURN(std::optional<JobRecord> job, FindJob(transaction, record.id, number));
  if (job &&
      (job->run != 0 || job->result != 0 || SolutionVersionOf(*job, record) != solution_version))
    job.reset();
  return job;
}

}  // namespace holdout
