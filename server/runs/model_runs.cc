#include "server/runs/model_runs.h"

#include <map>

#include "absl/algorithm/container.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/guard/owner_views.h"
#include "server/runs/leakage.h"
#include "server/runs/run_states.h"

namespace holdout {
namespace {

constexpr int kRunsOnAPage = 500;

absl::Status NotNow(const RunRecord& record, const char* why) {
  return absl::FailedPreconditionError(absl::StrCat("Run ", record.run().number(), " ", why, "."));
}

absl::Status Cancel(const Context& context, Transaction& transaction, const Caller& caller,
                    const TestSet& set, RunRecord& record) {
  if (record.run().outcome() == v1::RUN_OUTCOME_CANCELLED) return absl::OkStatus();
  if (record.HasEnded()) return NotNow(record, "has ended");
  if (!caller.is_owner && (record.run().attempts() > 0 || record.run().rerun_of() != 0))
    return NotNow(record, "has started, and only the owner can stop it");
  return EndRun(context, transaction, set, v1::RUN_OUTCOME_CANCELLED, record);
}

absl::Status GiveBack(const Context& context, Transaction& transaction, const Caller& /*owner*/,
                      const TestSet& set, RunRecord& record) {
  if (!record.run().charged()) return NotNow(record, "was not charged");
  if (record.run().given_back()) return absl::OkStatus();
  record.run().set_given_back(true);
  RETURN_IF_ERROR(SaveRun(transaction, record));
  return RecordChange(context, transaction, set.facts().name, record.run().submitter(),
                      absl::StrCat("Run ", record.run().number(), " was given back."));
}

// `record` becomes the new run. It keeps the time at which the package was sent, for a deadline's
// sake.
absl::Status Rerun(const Context& context, Transaction& transaction, const Caller& /*owner*/,
                   const TestSet& set, RunRecord& record) {
  RETURN_IF_ERROR(RequireRunnable(set));
  if (!record.HasEnded()) return NotNow(record, "has not ended");
  if (record.stored.package_file() == 0)
    return NotNow(record, "never had the features, so its package was not kept");
  if (set.facts().scores_add_up) {
    ASSIGN_OR_RETURN(const auto own, RunsOf(transaction, set.id(), record.analyst_id));
    if (absl::c_any_of(own, [&](const RunRecord& each) {
          return each.stored.package_file() == record.stored.package_file() &&
                 (!each.HasEnded() || each.run().outcome() == v1::RUN_OUTCOME_DONE);
        }))
      return NotNow(record,
                    "has a package that is scored or queued already, and a second score would cost "
                    "its team a submission");
  }
  const v1::StoredRun earlier = std::exchange(record.stored, {});
  record.stored.set_package_file(earlier.package_file());
  record.stored.set_package_digest(earlier.package_digest());
  v1::ModelRun& run = record.run();
  ASSIGN_OR_RETURN(const int64_t number, NextRunNumber(transaction, set.id()));
  run.set_number(number);
  run.set_rerun_of(earlier.run().number());
  run.set_submitter(earlier.run().submitter());
  run.set_name(earlier.run().name());
  run.set_description(earlier.run().description());
  run.set_file_name(earlier.run().file_name());
  *run.mutable_time() = earlier.run().time();
  run.set_edition(set.facts().edition);
  run.set_passed_trial(true);
  run.set_outcome(v1::RUN_OUTCOME_PENDING);
  return Enqueue(context, transaction, record);
}

absl::StatusOr<std::vector<RunRecord>> RunsOfEarlierEditions(Transaction& transaction,
                                                             const TestSet& set) {
  ASSIGN_OR_RETURN(std::vector<RunRecord> runs, RunsOf(transaction, set.id(), std::nullopt));
  std::map<std::string, int64_t> latest;
  for (const RunRecord& each : runs) {
    if (!each.run().check() && (!each.HasEnded() || each.run().outcome() == v1::RUN_OUTCOME_DONE))
      latest[each.run().name()] = each.run().number();
  }
  std::erase_if(runs, [&](const RunRecord& each) {
    return latest[each.run().name()] != each.run().number() || !each.HasEnded() ||
           each.run().edition() == set.facts().edition;
  });
  return runs;
}

absl::StatusOr<int64_t> FileToRead(const Context& context, Transaction& transaction,
                                   const Caller& caller, const TestSet& set,
                                   const v1::ReadRunFileRequest& request) {
  const v1::RunFile part = request.part();
  if (part == v1::RUN_FILE_SAMPLE) return set.features().sample_file();
  if (part == v1::RUN_FILE_FEATURES && caller.is_owner) return set.features().file();
  if (part != v1::RUN_FILE_PACKAGE && !(part == v1::RUN_FILE_FEATURES && caller.is_runner))
    RETURN_IF_ERROR(RequireTheOwner(caller));
  ASSIGN_OR_RETURN(const RunRecord record, RequireRun(transaction, caller, set, request.number()));
  if (caller.is_runner) {
    ASSIGN_OR_RETURN(const auto jobs, JobsOfRuns(transaction, set.id()));
    const bool holds = absl::c_any_of(jobs, [&](const JobRecord& job) {
      return job.run == request.number() && job.holder == caller.analyst_id &&
             context.now() < job.deadline;
    });
    if (!holds || (part == v1::RUN_FILE_FEATURES && record.run().attempts() == 0))
      return absl::PermissionDeniedError("A runner reads only what the run that it holds needs.");
  }
  if (part == v1::RUN_FILE_FEATURES) return set.features().file();
  if (part == v1::RUN_FILE_PACKAGE) return record.stored.package_file();
  return part == v1::RUN_FILE_PREDICTIONS ? record.stored.predictions_file() : 0;
}

}  // namespace

absl::StatusOr<v1::GetModelRunResponse> GetModelRun(const Context& context, const Caller& caller,
                                                    const v1::GetModelRunRequest& request) {
  ASSIGN_OR_RETURN(const TestSetPointer set, OpenRuns(context, caller, request.test_set()));
  v1::GetModelRunResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const RunRecord record,
                     RequireRun(transaction, caller, *set, request.number()));
    ASSIGN_OR_RETURN(const RunQueue queue, RunQueue::Read(context, transaction, *set));
    v1::ModelRun& run = *response.mutable_run() = queue.Show(record, caller.is_owner);
    const v1::StoredRun& stored = record.stored;
    const int64_t log =
        caller.is_owner && stored.log_file() != 0 ? stored.log_file() : stored.trial_log_file();
    if (log != 0 && (caller.is_owner || !run.log_withheld())) {
      ASSIGN_OR_RETURN(*run.mutable_log(), ReadFilePart(transaction, set->id(), log, 0));
    }
    return run.outcome() == v1::RUN_OUTCOME_DONE && !run.check()
               ? set->Report(context, transaction, record, response)
               : absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::ListModelRunsResponse> ListModelRuns(const Context& context,
                                                        const Caller& caller,
                                                        const v1::ListModelRunsRequest& request) {
  ASSIGN_OR_RETURN(const int64_t after, ParsePageToken(request.page_token()));
  ASSIGN_OR_RETURN(const TestSetPointer set, OpenRuns(context, caller, request.test_set()));
  const std::optional<int64_t> whose =
      caller.is_owner ? std::nullopt : std::optional(set->facts().submitter_id);
  v1::ListModelRunsResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const RunQueue queue, RunQueue::Read(context, transaction, *set));
    ASSIGN_OR_RETURN(auto runs, RunsOf(transaction, set->id(), whose, after,
                                       after == 0 ? INT64_MAX : kRunsOnAPage));
    for (size_t i = 0; i < std::min<size_t>(runs.size(), kRunsOnAPage); ++i)
      *response.add_runs() = queue.Show(runs[i], caller.is_owner);
    if (response.runs_size() == kRunsOnAPage)
      response.set_next_page_token(absl::StrCat(response.runs().rbegin()->number()));
    if (after > 0) return absl::OkStatus();
    *response.mutable_features() = set->features();
    response.set_note(NoteOnRuns(*set));
    response.mutable_runners()->Add(queue.runners.begin(), queue.runners.end());
    std::map<int64_t, std::vector<RunRecord>> by_submitter;
    if (whose) by_submitter[*whose];
    for (RunRecord& each : runs) by_submitter[each.analyst_id].push_back(std::move(each));
    for (const auto& each : by_submitter) {
      const v1::RunAccount& account = *response.add_accounts() =
          AccountOf(*set, each.second, caller.is_owner);
      response.set_leak_bytes(response.leak_bytes() + account.leak_bytes());
    }
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::UpdateModelRunResponse> UpdateModelRun(
    const Context& context, const Caller& caller, const v1::UpdateModelRunRequest& request) {
  if (request.action() == v1::RUN_ACTION_UNSPECIFIED || !v1::RunAction_IsValid(request.action()))
    return WrongSetting("action", "is unknown");
  if (request.action() != v1::RUN_ACTION_CANCEL && !caller.is_owner)
    return absl::PermissionDeniedError("Only the owner may give a run back or run it again.");
  v1::UpdateModelRunResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TestSetPointer set,
                     RequireFeatures(context, transaction, caller, request.test_set()));
    std::vector<RunRecord> records;
    if (request.action() == v1::RUN_ACTION_RERUN && request.number() == 0) {
      ASSIGN_OR_RETURN(records, RunsOfEarlierEditions(transaction, *set));
    } else {
      ASSIGN_OR_RETURN(records.emplace_back(),
                       RequireRun(transaction, caller, *set, request.number()));
    }
    const auto act = request.action() == v1::RUN_ACTION_CANCEL
                         ? Cancel
                         : (request.action() == v1::RUN_ACTION_RERUN ? Rerun : GiveBack);
    for (RunRecord& record : records)
      RETURN_IF_ERROR(act(context, transaction, caller, *set, record));
    ASSIGN_OR_RETURN(const RunQueue queue, RunQueue::Read(context, transaction, *set));
    for (const RunRecord& record : records)
      *response.add_runs() = queue.Show(record, caller.is_owner);
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::ReadRunFileResponse> ReadRunFile(const Context& context, const Caller& caller,
                                                    const v1::ReadRunFileRequest& request) {
  v1::ReadRunFileResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TestSetPointer set,
                     RequireFeatures(context, transaction, caller, request.test_set()));
    ASSIGN_OR_RETURN(const int64_t file, FileToRead(context, transaction, caller, *set, request));
    if (file == 0) return absl::NotFoundError("There is no such file, or it was not kept.");
    if (request.part() == v1::RUN_FILE_SAMPLE) response.set_size(set->features().sample_size());
    return ReadPageOfFile(transaction, set->id(), file, request.page_token(), response);
  }));
  return response;
}

}  // namespace holdout
