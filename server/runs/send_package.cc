// Receiving a package, and deciding whether it may join the queue.

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/runs/leakage.h"
#include "server/runs/model_runs.h"
#include "server/runs/run_states.h"
#include "server/store/datasets.h"
#include "server/store/drafts.h"
#include "server/system/crypto.h"
#include "server/testset/packages.h"

namespace holdout {
namespace {

// For each submitter.
constexpr int64_t kMostUnfinishedRuns = 10;
constexpr int64_t kTrialsKept = 50;

// Checks and keeps it as it arrives, and returns its digest.
absl::StatusOr<std::string> ReceivePackage(const TestSet& set, const std::string& name,
                                           Pieces bytes, Draft& draft) {
  std::string digest;
  const Pieces hashed = [&, parts = Evenly(std::move(bytes), kPartBytes)] {
    absl::StatusOr<std::string> part = parts();
    if (part.ok() && !part->empty()) digest = Digest(digest + Digest(*part));
    return part;
  };
  RETURN_IF_ERROR(draft.AddWhileReading(hashed, [&](const Pieces& content) {
    const absl::StatusOr<std::string> entry = UnpackPackage(
        name, content,
        [](const std::string& /*path*/, const Pieces& /*file*/) { return absl::OkStatus(); });
    if (!entry.ok()) {
      return Invalid(
          "%s: %s The features of %s are secret, so it runs models and takes no predictions. "
          "Nothing was charged.",
          name.empty() ? "The file" : name, entry.status().message(), set.facts().name);
    }
    if (!set.features().is_archive() || !absl::EndsWithIgnoreCase(*entry, ".onnx"))
      return absl::OkStatus();
    return Invalid(
        "The features are files, so an .onnx model needs a predict.py beside it that reads them.");
  }));
  return digest;
}

// The number of the run that `sent` would only repeat, or 0. It compares packages, and never what
// they wrote.
absl::StatusOr<int64_t> RepeatedRun(const TestSet& set, const std::vector<RunRecord>& own,
                                    const RunRecord& sent) {
  for (size_t i = own.size(); i-- > 0;) {
    const RunRecord& each = own[i];
    const v1::ModelRun& run = each.run();
    const bool same = each.stored.package_digest() == sent.stored.package_digest() &&
                      run.name() == sent.run().name() && run.check() == sent.run().check();
    if (!sent.stored.request_id().empty() && each.stored.request_id() == sent.stored.request_id()) {
      if (same) return run.number();
      return RequestIdReused(sent.stored.request_id());
    }
    const bool scored = run.outcome() == v1::RUN_OUTCOME_DONE && !run.check() &&
                        run.edition() == set.facts().edition && !sent.stored.replace();
    if (same && (scored || !each.HasEnded())) return run.number();
  }
  return 0;
}

absl::Status AdmitPackage(const Context& context, Transaction& transaction, const Caller& caller,
                          const TestSet& set, const v1::SendPackageRequest& request,
                          const std::vector<RunRecord>& own) {
  const auto is_real = [](const RunRecord& each) {
    return !each.HasEnded() && !each.run().check();
  };
  RETURN_IF_ERROR(set.Admit(context, transaction, request, absl::c_count_if(own, is_real)));
  ASSIGN_OR_RETURN(const auto jobs, JobsOfRuns(transaction, set.id()));
  for (size_t i = 0; !request.check() && !request.name().empty() && i < jobs.size(); ++i) {
    ASSIGN_OR_RETURN(const RunRecord other,
                     RequireRun(transaction, {.is_owner = true}, set, jobs[i].run));
    if (is_real(other) && other.run().name() == request.name())
      return NameTaken(request.name(),
                       absl::StrCat("A run under the name ", Quoted(request.name()),
                                    " has not ended. Choose another name, or wait."));
  }
  if (caller.is_owner) return absl::OkStatus();
  const v1::RunAccount account = AccountOf(set, own, /*to_owner=*/false);
  if (!request.check() && account.runs_left() == 0) {
    return Refusal(absl::StrCat("You have used or queued all ",
                                Count(set.features().limits().runs(), "real run"),
                                ". Trials are still free, and the owner can raise ⟦runs⟧."),
                   account);
  }
  int64_t withheld = 0;
  for (const RunRecord& each : own)
    withheld += std::max<int64_t>(each.stored.withheld_trials(), each.HasEnded() ? 0 : 1);
  if (withheld >= MostWithheldTrials(set) && set.features().trial_runners().empty()) {
    return Refusal(absl::StrCat("You have had all ", MostWithheldTrials(set),
                                " trials that can follow a real run on the same runners. Ask the "
                                "owner for a runner that is kept for trials."),
                   account);
  }
  if (absl::c_count_if(own, [](const RunRecord& each) { return !each.HasEnded(); }) <
      kMostUnfinishedRuns)
    return absl::OkStatus();
  return Refusal(absl::StrCat("You have ", kMostUnfinishedRuns,
                              " runs in the queue. Wait for one to end, or cancel one."),
                 account);
}

// Trials are free, so they must not fill the disk. `heir` takes over what they count for.
absl::Status ForgetOldTrials(Transaction& transaction, const std::vector<RunRecord>& own,
                             v1::StoredRun& heir) {
  int64_t trials = 0;
  for (auto each = own.rbegin(); each != own.rend(); ++each) {
    if (!each->HasEnded() || each->run().attempts() > 0 || ++trials < kTrialsKept) continue;
    if (const int64_t log = each->stored.trial_log_file(); log != 0)
      RETURN_IF_ERROR(DropFile(transaction, each->dataset_id, log));
    heir.set_trial_bits(heir.trial_bits() + each->stored.trial_bits());
    heir.set_withheld_trials(heir.withheld_trials() + each->stored.withheld_trials());
    RETURN_IF_ERROR(EraseRun(transaction, *each));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::SendPackageResponse> SendPackage(const Context& context, const Caller& caller,
                                                    const v1::SendPackageRequest& request,
                                                    Pieces bytes) {
  RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  if (request.description().size() > 500 || request.name().size() > 200)
    return Invalid("A name is at most 200 bytes, and a description at most 500.");
  RETURN_IF_ERROR(CheckFileSize(request.file().size(), kMaxPackageBytes));
  ASSIGN_OR_RETURN(const TestSetPointer first_seen, OpenRuns(context, caller, request.test_set()));
  RETURN_IF_ERROR(RequireRunnable(*first_seen));

  RunRecord record = {first_seen->id()};
  v1::ModelRun& run = record.run();
  run.set_name(request.name());
  run.set_description(request.description());
  run.set_file_name(Excerpt(request.file().name(), 200));
  run.set_check(request.check());
  run.set_outcome(v1::RUN_OUTCOME_PENDING);
  record.stored.set_request_id(request.request_id());
  record.stored.set_replace(request.replace());
  Draft draft(context.store, first_seen->id());
  ASSIGN_OR_RETURN(*record.stored.mutable_package_digest(),
                   ReceivePackage(*first_seen, run.file_name(), std::move(bytes), draft));

  v1::SendPackageResponse response;
  const absl::Status queued = context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(Authenticate(transaction, caller.token_hash).status());
    ASSIGN_OR_RETURN(const TestSetPointer set,
                     RequireFeatures(context, transaction, caller, request.test_set()));
    if (set->id() != first_seen->id()) return DatasetDeleted();
    record.analyst_id = set->facts().submitter_id;
    ASSIGN_OR_RETURN(const auto own, RunsOf(transaction, set->id(), record.analyst_id));
    ASSIGN_OR_RETURN(int64_t number, RepeatedRun(*set, own, record));
    if (number == 0) {
      RETURN_IF_ERROR(AdmitPackage(context, transaction, caller, *set, request, own));
      RETURN_IF_ERROR(ForgetOldTrials(transaction, own, record.stored));
      ASSIGN_OR_RETURN(number, NextRunNumber(transaction, set->id()));
      run.set_number(number);
      run.set_edition(set->facts().edition);
      *run.mutable_time() = ToTimestamp(context.now());
      ASSIGN_OR_RETURN(const int64_t file, draft.Publish(transaction));
      record.stored.set_package_file(file);
      RETURN_IF_ERROR(Enqueue(context, transaction, record));
    }
    ASSIGN_OR_RETURN(const RunRecord stored, RequireRun(transaction, caller, *set, number));
    ASSIGN_OR_RETURN(const RunQueue queue, RunQueue::Read(context, transaction, *set));
    *response.mutable_run() = queue.Show(stored, caller.is_owner);
    return absl::OkStatus();
  });
  RETURN_IF_ERROR(RecordIfRefused(
      context, NewEntry(context, v1::EVENT_REFUSED, request.test_set(), caller.name), queued));
  return response;
}

}  // namespace holdout
