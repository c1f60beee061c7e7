#include "server/runs/queue.h"

#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/store/analysts.h"
#include "server/store/teams.h"

namespace holdout {
namespace {

int64_t SolutionVersionOf(const JobRecord& job, const CompetitionRecord& record) {
  return job.rescoring != 0 ? job.rescoring : record.description.solution_version();
}

}  // namespace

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
  ASSIGN_OR_RETURN(
      const std::optional<JobRecord> job,
      context.store.Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<JobRecord>> {
        ASSIGN_OR_RETURN(record, RequireScored(transaction, caller, request.competition()));
        return NextJob(transaction, record.id);
      }));
  if (!job) return response;
  RETURN_IF_ERROR(context.store.Write(
      [&](Transaction& transaction) { return CountAttempt(transaction, record.id, job->job); }));
  response.set_job(job->job);
  response.set_solution_version(SolutionVersionOf(*job, record));
  return response;
}

absl::StatusOr<std::optional<JobRecord>> FindOpenJob(Transaction& transaction,
                                                     const CompetitionRecord& record,
                                                     int64_t number, int64_t solution_version) {
  ASSIGN_OR_RETURN(std::optional<JobRecord> job, FindJob(transaction, record.id, number));
  if (job && (job->result != 0 || SolutionVersionOf(*job, record) != solution_version)) job.reset();
  return job;
}

}  // namespace holdout
