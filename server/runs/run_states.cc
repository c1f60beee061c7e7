#include "server/runs/run_states.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "server/access/entries.h"
#include "server/runs/leakage.h"
#include "server/store/datasets.h"
#include "server/store/drafts.h"

namespace holdout {
namespace {

constexpr int64_t kMostAttempts = 5;
constexpr absl::Duration kLongestWait = absl::Hours(7 * 24);

std::string OutcomeInWords(v1::RunOutcome outcome) {
  return absl::StrReplaceAll(
      absl::AsciiStrToLower(absl::StripPrefix(v1::RunOutcome_Name(outcome), "RUN_OUTCOME_")),
      {{"_", " "}});
}

std::string WhatToMend(const v1::ModelRun& run) {
  switch (run.outcome()) {
    case v1::RUN_OUTCOME_CRASHED:
      return "Its log says why.";
    case v1::RUN_OUTCOME_BAD_OUTPUT:
      return "It must write a file of predictions, within the limit on size, to the path in its "
             "second argument.";
    default:
      return "Make the model smaller, or ask the owner for a higher limit.";
  }
}

// It uses nothing but what `run` itself shows.
std::string SummaryOfRun(const v1::ModelRun& run, bool has_a_runner, bool to_owner) {
  const std::string subject =
      absl::StrCat(run.passed_trial() && !run.check() ? "Run " : "The trial of run ", run.number());
  if (run.state() == v1::RUN_STATE_RUNNING) return subject + " is running.";
  if (run.state() == v1::RUN_STATE_WAITING) {
    return absl::StrCat(subject, " is number ", run.place(), " in the queue.",
                        has_a_runner ? "" : " No runner is connected.");
  }
  const char* cost = !run.charged() ? " Nothing was charged."
                                    : (run.given_back() ? " The owner has given it back."
                                                        : " It counts as a run.");
  switch (run.outcome()) {
    case v1::RUN_OUTCOME_DONE:
      return subject + (run.check() ? " passed on the sample. Nothing was charged." : " is done.");
    case v1::RUN_OUTCOME_CANCELLED:
      return absl::StrCat(subject, " was cancelled.", cost);
    case v1::RUN_OUTCOME_GIVEN_UP:
      return absl::StrCat(subject, " was given up, because no runner finished it.", cost,
                          run.charged() && !run.given_back() ? " The owner can give it back." : "");
    default:
      if (run.log_withheld() && !run.passed_trial() && !to_owner) {
        return absl::StrCat(subject, " failed: ", OutcomeInWords(run.outcome()),
                            ". Only the owner can read its log, because your earlier runs had the "
                            "features on the same runners. Try it on the sample yourself, or ask "
                            "the owner for a runner that is kept for trials.",
                            cost);
      }
      const bool may_know = !run.passed_trial() || to_owner;
      return absl::StrCat(subject, " failed: ", OutcomeInWords(run.outcome()), ". ",
                          may_know ? (run.problem().empty() ? WhatToMend(run) : run.problem())
                                   : "It had the secret features, so only the owner can see more.",
                          cost);
  }
}

}  // namespace

absl::Status Enqueue(const Context& context, Transaction& transaction, const RunRecord& record) {
  ASSIGN_OR_RETURN(const int64_t job, NextFileNumber(transaction, record.dataset_id));
  RETURN_IF_ERROR(SaveJob(transaction, record.dataset_id,
                          {.job = job, .run = record.run().number(), .deadline = context.now()}));
  return SaveRun(transaction, record);
}

absl::Status EndRun(const Context& context, Transaction& transaction, const TestSet& set,
                    v1::RunOutcome outcome, RunRecord& record) {
  v1::ModelRun& run = record.run();
  run.set_outcome(outcome);
  RETURN_IF_ERROR(RemoveJobOfRun(transaction, set.id(), run.number()));
  if (run.attempts() > 0) {
    v1::LedgerEntry entry =
        NewEntry(context, v1::EVENT_MODEL_RUN, set.facts().name, run.submitter());
    entry.set_reason(absl::StrCat("Run ", run.number(), " ended: ", OutcomeInWords(outcome), "."));
    RETURN_IF_ERROR(AppendToLedger(transaction, entry));
  } else if (run.rerun_of() == 0) {
    RETURN_IF_ERROR(DropFile(transaction, set.id(), record.stored.package_file()));
    record.stored.clear_package_file();
  }
  return SaveRun(transaction, record);
}

bool IsOverdue(const JobRecord& job, absl::Time now) {
  return now >= job.leased_until &&
         (job.attempts >= kMostAttempts || now > job.deadline + kLongestWait);
}

absl::StatusOr<TestSetPointer> OpenRuns(const Context& context, const Caller& caller,
                                        const std::string& name) {
  TestSetPointer set;
  std::vector<JobRecord> overdue;
  const auto find = [&](Transaction& transaction) {
    ASSIGN_OR_RETURN(set, RequireFeatures(context, transaction, caller, name));
    ASSIGN_OR_RETURN(overdue, JobsOfRuns(transaction, set->id()));
    std::erase_if(overdue, [&](const JobRecord& job) { return !IsOverdue(job, context.now()); });
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(context.store.Read(find));
  if (overdue.empty()) return set;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(find(transaction));
    for (const JobRecord& job : overdue) {
      ASSIGN_OR_RETURN(RunRecord record,
                       RequireRun(transaction, {.is_owner = true}, *set, job.run));
      RETURN_IF_ERROR(EndRun(context, transaction, *set, v1::RUN_OUTCOME_GIVEN_UP, record));
    }
    return absl::OkStatus();
  }));
  return set;
}

absl::StatusOr<RunRecord> RequireRun(Transaction& transaction, const Caller& caller,
                                     const TestSet& set, int64_t number) {
  ASSIGN_OR_RETURN(std::optional<RunRecord> record, FindRun(transaction, set.id(), number));
  if (record &&
      (caller.is_owner || caller.is_runner || record->analyst_id == set.facts().submitter_id))
    return *std::move(record);
  return NoSuch("run", absl::StrCat(number), "ListModelRuns:" + set.facts().name);
}

absl::StatusOr<RunQueue> RunQueue::Read(const Context& context, Transaction& transaction,
                                        const TestSet& set) {
  RunQueue queue = {.now = context.now()};
  ASSIGN_OR_RETURN(queue.jobs, JobsOfRuns(transaction, set.id()));
  ASSIGN_OR_RETURN(queue.runners, RunnersOf(transaction, set.id(), queue.now - absl::Minutes(1)));
  return queue;
}

v1::ModelRun RunQueue::Show(const RunRecord& record, bool to_owner) const {
  v1::ModelRun run = record.run();
  if (!to_owner && (run.attempts() > 0 || record.stored.trial_bits() > 0)) run.clear_seconds();
  if (!to_owner && (run.attempts() > 0 || run.log_withheld())) {
    run.clear_problem();
    run.clear_runner();
    run.clear_attempts();
  }
  run.set_state(v1::RUN_STATE_ENDED);
  int64_t place = 0;
  for (const JobRecord& job : jobs) {
    const bool waits = job.leased_until <= now;
    place += waits ? 1 : 0;
    if (job.run != run.number()) continue;
    run.set_state(waits ? v1::RUN_STATE_WAITING : v1::RUN_STATE_RUNNING);
    run.set_place(waits ? place : 0);
  }
  run.set_summary(SummaryOfRun(
      run, absl::c_any_of(runners, [](const v1::Runner& each) { return each.connected(); }),
      to_owner));
  return run;
}

v1::RunAccount AccountOf(const TestSet& set, const std::vector<RunRecord>& runs, bool to_owner) {
  v1::RunAccount account;
  int64_t waiting = 0;
  int64_t bits = 0;
  for (const RunRecord& each : runs) {
    const v1::ModelRun& run = each.run();
    account.set_submitter(run.submitter());
    account.set_runs_used(account.runs_used() + (run.charged() && !run.given_back() ? 1 : 0));
    waiting += !each.HasEnded() && !run.charged() && !run.check() && run.rerun_of() == 0 ? 1 : 0;
    bits += LeakedBits(set, each.stored);
  }
  account.set_runs_left(
      std::max<int64_t>(set.features().limits().runs() - account.runs_used() - waiting, 0));
  if (to_owner) account.set_leak_bytes(BytesFor(bits));
  return account;
}

}  // namespace holdout
