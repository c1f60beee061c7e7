#include "server/runs/runners.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/strip.h"
#include "server/access/entries.h"
#include "server/runs/feature_files.h"
#include "server/runs/leakage.h"
#include "server/runs/queue.h"
#include "server/runs/run_states.h"
#include "server/store/teams.h"
#include "server/wire/terms.h"

namespace holdout {
namespace {

std::string NameOf(const Caller& runner) {
  return std::string(absl::StripPrefix(runner.name, kRunnerPrefix));
}

bool TakesOnlyTrials(const TestSet& set, const Caller& runner) {
  return absl::c_linear_search(set.features().trial_runners(), NameOf(runner));
}

absl::StatusOr<std::optional<JobRecord>> NextJobFor(const Context& context,
                                                    Transaction& transaction, const Caller& runner,
                                                    const TestSet& set) {
  ASSIGN_OR_RETURN(const auto jobs, JobsOfRuns(transaction, set.id()));
  for (const JobRecord& job : jobs) {
    if (job.leased_until > context.now()) continue;
    ASSIGN_OR_RETURN(const RunRecord record, RequireRun(transaction, runner, set, job.run));
    if (set.features().trial_runners().empty() ||
        TakesOnlyTrials(set, runner) != record.run().passed_trial())
      return job;
  }
  return std::nullopt;
}

// One runner's answer. Each step is CANCELLED if the lease has been lost, so that only one answer
// ever counts.
class RunReport {
 public:
  RunReport(const Context& context, const Caller& runner, const v1::ReportRunRequest& request,
            const Upload& output)
      : context_(context),
        runner_(runner),
        request_(request),
        output_(output),
        log_(context.store, runner.competition_id),
        predictions_(context.store, runner.competition_id) {}

  absl::Status Accept() {
    RETURN_IF_ERROR(
        context_.store.Read([&](Transaction& transaction) { return Hold(transaction); }));
    RETURN_IF_ERROR(log_.AddBytes(request_.log()));
    if (request_.outcome() == v1::RUN_OUTCOME_GIVEN_UP || IsOutdated())
      return Commit(v1::RUN_OUTCOME_PENDING);
    if (request_.outcome() != v1::RUN_OUTCOME_DONE) return Commit(request_.outcome());
    if (std::ssize(output_.bytes) > record_.stored.features().limits().run_output())
      return Commit(v1::RUN_OUTCOME_BAD_OUTPUT);
    absl::Status scored = record_.run().passed_trial() ? Score() : CheckTrial();
    if (scored.ok() && record_.HasEnded()) return scored;
    if (scored.ok())
      return Commit(record_.run().passed_trial() ? v1::RUN_OUTCOME_REFUSED : v1::RUN_OUTCOME_DONE);
    const bool refused = absl::IsFailedPrecondition(scored) || absl::IsPermissionDenied(scored) ||
                         absl::IsAlreadyExists(scored) ||
                         (absl::IsResourceExhausted(scored) && ProblemOf(scored).reason != kBusy);
    if (!refused && !absl::IsInvalidArgument(scored)) return scored;
    problem_ = Worded(scored.message().substr(0, scored.message().find("\nNothing was charged")));
    return Commit(refused ? v1::RUN_OUTCOME_REFUSED : v1::RUN_OUTCOME_BAD_OUTPUT);
  }

 private:
  absl::Status Hold(Transaction& transaction) {
    ASSIGN_OR_RETURN(set_, RequireFeatures(context_, transaction, runner_, ""));
    ASSIGN_OR_RETURN(const auto job, FindLeased(context_, transaction, runner_, request_.lease()));
    if (!job) return absl::CancelledError("The lease has been lost.");
    job_ = *job;
    ASSIGN_OR_RETURN(record_, RequireRun(transaction, runner_, *set_, job_.run));
    return absl::OkStatus();
  }

  // The owner has changed what it ran on, which is not the package's fault.
  bool IsOutdated() const {
    const v1::Features& given = record_.stored.features();
    if (!record_.run().passed_trial()) return given.sample_file() != set_->features().sample_file();
    return given.file() != set_->features().file() || given.edition() != set_->facts().edition;
  }

  absl::Status CheckTrial() const {
    ASSIGN_OR_RETURN(const auto rows, set_->Rows(context_));
    ASSIGN_OR_RETURN(const Ids ids, IdsOfTheSample(context_, *set_, rows->id_column));
    return set_->CheckOutput(output_, rows->id_column, ids);
  }

  // The run ends in the very transaction that charges and stores its score.
  absl::Status Score() {
    RETURN_IF_ERROR(predictions_.AddBytes(output_.bytes));
    has_predictions_ = true;
    const TestSetPointer set = set_;
    const RunRecord record = record_;
    Caller submitter = {record.analyst_id == 0, record.analyst_id, record.run().submitter(),
                        runner_.token_hash};
    submitter.end_run = [this](Transaction& transaction) {
      return Record(transaction, v1::RUN_OUTCOME_DONE);
    };
    return set->Score(context_, std::move(submitter), record, output_);
  }

  absl::Status Commit(v1::RunOutcome outcome) {
    return context_.store.Write(
        [&](Transaction& transaction) { return Record(transaction, outcome); });
  }

  // A real run can leave features on its machine, as in which pages of a shared file are cached,
  // and a later trial there can read them.
  absl::Status CountTrial(Transaction& transaction) {
    v1::StoredRun& stored = record_.stored;
    record_.run().clear_log_withheld();
    if (record_.analyst_id == 0 || !set_->features().were_run() || TakesOnlyTrials(*set_, runner_))
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto own, RunsOf(transaction, set_->id(), record_.analyst_id));
    const bool withheld =
        absl::c_any_of(own, [](const RunRecord& each) { return each.run().attempts() > 0; });
    record_.run().set_log_withheld(withheld);
    stored.set_withheld_trials(stored.withheld_trials() + (withheld ? 1 : 0));
    stored.set_trial_bits(stored.trial_bits() +
                          BitsOfATrial(withheld ? "" : request_.log() + problem_));
    return absl::OkStatus();
  }

  // With PENDING, it goes back into the queue.
  absl::Status Record(Transaction& transaction, v1::RunOutcome outcome) {
    RETURN_IF_ERROR(Hold(transaction));
    v1::StoredRun& stored = record_.stored;
    v1::ModelRun& run = record_.run();
    const bool is_real = run.passed_trial();
    if (const int64_t earlier = is_real ? stored.log_file() : stored.trial_log_file(); earlier != 0)
      RETURN_IF_ERROR(DropFile(transaction, set_->id(), earlier));
    ASSIGN_OR_RETURN(const int64_t log, log_.Publish(transaction));
    is_real ? stored.set_log_file(log) : stored.set_trial_log_file(log);
    ASSIGN_OR_RETURN(const int64_t predictions,
                     has_predictions_ ? predictions_.Publish(transaction) : 0);
    stored.set_predictions_file(predictions);
    run.set_seconds(request_.seconds());
    run.set_problem(problem_);
    if (!is_real) RETURN_IF_ERROR(CountTrial(transaction));
    if (outcome == v1::RUN_OUTCOME_DONE && is_real)
      RETURN_IF_ERROR(set_->Remember(transaction, record_));
    const bool passes = outcome == v1::RUN_OUTCOME_DONE && !is_real;
    if (passes) run.set_passed_trial(true);
    if (outcome != v1::RUN_OUTCOME_PENDING && (!passes || run.check()))
      return EndRun(context_, transaction, *set_, outcome, record_);
    if (!passes) {
      job_.holder = 0;
      job_.leased_until = absl::UnixEpoch();
      RETURN_IF_ERROR(SaveJob(transaction, set_->id(), job_));
      return SaveRun(transaction, record_);
    }
    // The real run is a job of its own, so that a trial's late answer is never taken for it.
    RETURN_IF_ERROR(RemoveJob(transaction, set_->id(), job_.job));
    return Enqueue(context_, transaction, record_);
  }

  const Context& context_;
  const Caller& runner_;
  const v1::ReportRunRequest& request_;
  const Upload& output_;
  Draft log_;
  Draft predictions_;
  bool has_predictions_ = false;
  std::string problem_;
  // As the last transaction read them.
  TestSetPointer set_;
  JobRecord job_;
  RunRecord record_;
};

}  // namespace

absl::StatusOr<v1::TakeRunResponse> TakeRun(const Context& context, const Caller& runner) {
  RETURN_IF_ERROR(RequireWorker(runner));
  v1::TakeRunResponse response;
  ASSIGN_OR_RETURN(TestSetPointer set, OpenRuns(context, runner, ""));
  const auto next = [&](Transaction& transaction) {
    return NextJobFor(context, transaction, runner, *set);
  };
  ASSIGN_OR_RETURN(std::optional<JobRecord> job, context.store.Read(next));
  if (!job || !RequireRunnable(*set).ok()) return response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(set, RequireFeatures(context, transaction, runner, ""));
    ASSIGN_OR_RETURN(job, next(transaction));
    if (!job || IsOverdue(*job, context.now()) || !RequireRunnable(*set).ok())
      return absl::OkStatus();
    RETURN_IF_ERROR(TakeLease(context, transaction, runner, set->id(),
                              absl::Seconds(set->features().limits().run_seconds()), *job));
    ASSIGN_OR_RETURN(RunRecord record, RequireRun(transaction, runner, *set, job->run));
    v1::ModelRun& run = record.run();
    run.set_runner(NameOf(runner));
    run.set_edition(set->facts().edition);
    *response.mutable_features() = *record.stored.mutable_features() = set->features();
    if (run.passed_trial()) {
      run.set_attempts(run.attempts() + 1);
      if (!set->features().were_run()) {
        v1::Features features = set->features();
        features.set_were_run(true);
        RETURN_IF_ERROR(set->SaveFeatures(transaction, features));
      }
      run.set_charged(run.rerun_of() == 0);
      v1::LedgerEntry entry =
          NewEntry(context, v1::EVENT_MODEL_RUN, set->facts().name, run.submitter());
      entry.set_price(run.charged() && run.attempts() == 1 ? 1 : 0);
      entry.set_reason(
          absl::StrCat("Run ", run.number(), " was given the features, on ", run.runner(), "."));
      RETURN_IF_ERROR(AppendToLedger(transaction, entry));
    }
    *response.mutable_run() = run;
    response.mutable_lease()->set_job(job->job);
    response.mutable_lease()->set_attempt(job->attempts);
    response.mutable_labels()->Add(set->facts().labels.begin(), set->facts().labels.end());
    return SaveRun(transaction, record);
  }));
  return response;
}

absl::StatusOr<v1::ReportRunResponse> ReportRun(const Context& context, const Caller& runner,
                                                const v1::ReportRunRequest& request,
                                                Upload output) {
  RETURN_IF_ERROR(RequireWorker(runner));
  if (request.outcome() < v1::RUN_OUTCOME_DONE || request.outcome() > v1::RUN_OUTCOME_GIVEN_UP ||
      request.log().size() >= kPartBytes || !std::isfinite(request.seconds()))
    return Invalid("A report has an outcome, a duration, and a log of less than a mebibyte.");
  output.options.Clear();
  output.options.set_name("Its output");
  const absl::Status status = RunReport(context, runner, request, output).Accept();
  if (!status.ok() && !absl::IsCancelled(status)) return status;
  v1::ReportRunResponse response;
  response.set_accepted(status.ok());
  return response;
}

}  // namespace holdout
