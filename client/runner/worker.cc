#include "client/runner/worker.h"

#include <google/protobuf/util/json_util.h>

#include <iostream>
#include <map>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "client/cli/folders.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "client/runner/self_test.h"
#include "holdout/competitions.h"
#include "holdout/model_runs.h"
#include "sandboxed_scripts.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

void Say(absl::string_view text) {
  std::cerr << absl::FormatTime("%Y-%m-%dT%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone()) +
                   PrintableLines(text) + "\n";
}

// Anything but a revoked token or a deleted test set may mend itself.
bool IsPassing(const absl::Status& status) {
  return !absl::IsUnauthenticated(status) && ProblemIn(status).reason() != "DATASET_DELETED";
}

// Tells the server every few seconds that the worker is alive, and which job it holds.
class Heartbeat {
 public:
  explicit Heartbeat(const ModelRuns& runs) : thread_([this, &runs] { Beat(runs); }) {}
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat() {
    ended_.Notify();
    thread_.join();
  }

  void Hold(const v1::Lease& lease) {
    const absl::MutexLock lock(&mutex_);
    lease_ = lease;
    lost_ = false;
  }
  bool lost() const { return lost_; }

 private:
  void Beat(const ModelRuns& runs) {
    while (!ended_.WaitForNotificationWithTimeout(absl::Seconds(4))) {
      v1::CheckInRequest request;
      {
        const absl::MutexLock lock(&mutex_);
        *request.mutable_lease() = lease_;
      }
      const absl::StatusOr<v1::CheckInResponse> reply = runs.CheckIn(request);
      const absl::MutexLock lock(&mutex_);
      const bool same =
          lease_.job() == request.lease().job() && lease_.attempt() == request.lease().attempt();
      if (same && (reply.ok() ? !reply->held() : !IsPassing(reply.status()))) lost_ = true;
    }
  }

  absl::Mutex mutex_;
  v1::Lease lease_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> lost_ = false;
  absl::Notification ended_;
  std::thread thread_;
};

class Worker {
 public:
  Worker(const Client& client, const std::string& test_set, const Engine& engine,
         const WorkerOptions& options, const Workspace& workspace, const std::atomic<bool>& stop)
      : runs_(client, test_set),
        competitions_(client),
        test_set_(test_set),
        engine_(engine),
        options_(options),
        workspace_(workspace),
        stop_(stop) {}

  // This and ScoreNext return whether there was a job.
  absl::StatusOr<bool> RunNext() {
    ASSIGN_OR_RETURN(const v1::TakeRunResponse taken, runs_.Take());
    if (!taken.has_lease()) return false;
    heartbeat_.Hold(taken.lease());
    const absl::Cleanup release = [&] { heartbeat_.Hold({}); };
    const absl::StatusOr<SandboxEnding> ending = Caught([&] { return RunPackage(taken); });
    v1::ReportRunRequest report;
    *report.mutable_lease() = taken.lease();
    report.set_outcome(ending.ok() ? ending->outcome : v1::RUN_OUTCOME_GIVEN_UP);
    report.set_log(ending.ok()
                       ? ending->log
                       : "The runner failed: " +
                             Shortened(PrintableLines(ending.status().message()), 10'000) + "\n");
    if (ending.ok()) report.set_seconds(ending->seconds);
    ASSIGN_OR_RETURN(const File output, report.outcome() == v1::RUN_OUTCOME_DONE
                                            ? File::Open(workspace_ / "output")
                                            : File::FromBytes("", ""));
    // What it left behind goes first, so that the next job starts when this one is seen to end.
    workspace_.Emptied("package");
    RETURN_IF_ERROR(Insist([&] { return runs_.Report(report, output).status(); }));
    // It never quotes a log, which may hold features.
    Say(absl::StrCat(taken.run().passed_trial() ? "Run " : "The trial of run ",
                     taken.run().number(), ": ",
                     ending.ok() ? ChoiceName(*v1::RunOutcome_descriptor(), ending->outcome)
                                 : "the runner could not finish it",
                     "."));
    // A broken runner must leave the run to the others, and not use up its attempts.
    if (!ending.ok() && IsWanted()) absl::SleepFor(absl::Seconds(2));
    return true;
  }

  // A file that cannot even be loaded must not fail the teams' submissions.
  absl::Status TryScorer() const {
    ASSIGN_OR_RETURN(const SandboxEnding ending, RunScoring(workspace_.Emptied("scored"), "load"));
    if (ending.outcome == v1::RUN_OUTCOME_DONE) return absl::OkStatus();
    return Invalid("%s cannot be loaded in the sandbox.\n%s", options_.scorer.string(), ending.log);
  }

  absl::StatusOr<bool> ScoreNext() {
    ASSIGN_OR_RETURN(const v1::TakeJobResponse taken, competitions_.TakeJob(test_set_));
    if (taken.job() == 0) return false;
    v1::Lease lease;
    lease.set_job(taken.job());
    lease.set_attempt(taken.attempt());
    heartbeat_.Hold(lease);
    const absl::Cleanup release = [&] { heartbeat_.Hold({}); };
    ASSIGN_OR_RETURN(const SandboxEnding ending, RunScorer(taken));
    ASSIGN_OR_RETURN(const File values, File::Open(workspace_ / "output"));
    ASSIGN_OR_RETURN(const std::string head, values.Read(0, 65'536));
    v1::ReportJobRequest report;
    if (ending.outcome != v1::RUN_OUTCOME_DONE ||
        (absl::StartsWith(head, "{") &&
         !google::protobuf::util::JsonStringToMessage(head, &report).ok())) {
      report.set_owner_error(absl::StrCat(
          ChoiceName(*v1::RunOutcome_descriptor(), ending.outcome), ": ",
          PrintableLines(absl::ClippedSubstr(
              ending.log, ending.log.size() - std::min<size_t>(ending.log.size(), 1000)))));
    }
    report.set_competition(test_set_);
    report.set_job(taken.job());
    report.set_solution_version(taken.solution_version());
    RETURN_IF_ERROR(Insist([&] { return competitions_.ReportJob(report, values); }));
    Say(absl::StrCat("Job ", taken.job(),
                     report.owner_error().empty() ? " was scored." : " failed."));
    return true;
  }

 private:
  bool IsWanted() const { return !stop_ && !heartbeat_.lost(); }

  // A result is worth more tries than a call gets, since its work would have to be done again.
  absl::Status Insist(absl::FunctionRef<absl::Status()> send) const {
    absl::Status status = send();
    for (int tries = 0; tries < 100 && absl::IsUnavailable(status) && IsWanted(); ++tries) {
      absl::SleepFor(absl::Seconds(1));
      status = send();
    }
    return status;
  }

  SandboxJob JobOn(const Path& input, const v1::RunLimits& limits) const {
    return {workspace_.Emptied("package"), input, workspace_ / "output", "/package", {}, limits,
            [this] { return IsWanted(); }};
  }

  absl::StatusOr<SandboxEnding> RunPackage(const v1::TakeRunResponse& taken) {
    const auto fetch = [&](v1::RunFile part, const Path& to) {
      return SaveTo(
          to, [&](const auto& write) { return runs_.ReadFile(part, taken.run().number(), write); });
    };
    const v1::Features& features = taken.features();
    const bool is_real = taken.run().passed_trial();
    const std::string kept = is_real ? "features" : "sample";
    const std::string input = features.is_archive() ? "features" : "features.csv";
    if (const int64_t file = is_real ? features.file() : features.sample_file();
        fetched_[kept] != file) {
      fetched_.erase(kept);
      const Path to = workspace_.Emptied(kept) / input;
      RETURN_IF_ERROR(fetch(is_real ? v1::RUN_FILE_FEATURES : v1::RUN_FILE_SAMPLE,
                            features.is_archive() ? workspace_ / "packed" : to));
      if (features.is_archive())
        RETURN_IF_ERROR(
            UnpackFeaturesInto(to, workspace_.Emptied("staging"), workspace_ / "packed"));
      fetched_[kept] = file;
    }
    SandboxJob job = JobOn(workspace_ / kept, features.limits());
    RETURN_IF_ERROR(fetch(v1::RUN_FILE_PACKAGE, workspace_ / "packed"));
    ASSIGN_OR_RETURN(
        const std::string entry,
        UnpackPackageInto(job.package, taken.run().file_name(), workspace_ / "packed"));
    const Path program = Path("/package") / entry;
    job.folder = program.parent_path();
    if (program.filename() == "predict") {
      job.command = {program};
    } else if (program.filename() == "predict.py") {
      job.command = {engine_.python(), program};
    } else {
      job.command = Words{engine_.python(), "-c", kOnnxScript, program} +
                    Words(taken.labels().begin(), taken.labels().end());
    }
    job.command.push_back("/input/" + input);
    return engine_.Run(job);
  }

  absl::StatusOr<SandboxEnding> RunScorer(const v1::TakeJobResponse& taken) {
    ASSIGN_OR_RETURN(const v1::Competition competition, competitions_.Get(test_set_));
    v1::ReadFileRequest request;
    request.set_competition(test_set_);
    const Fetch download = [&](const auto& write) {
      return competitions_.ReadFile(request, write);
    };
    const Path input = workspace_ / "scored";
    request.set_job(taken.job());
    RETURN_IF_ERROR(SaveTo(input / "submission.csv", download));
    if (!fetched_.contains("solution") || fetched_["solution"] != taken.solution_version()) {
      fetched_.erase("solution");
      request.set_solution_version(taken.solution_version());
      RETURN_IF_ERROR(SaveTo(input / "solution.csv", download));
      fetched_["solution"] = taken.solution_version();
    }
    return RunScoring(input, competition.rules().has_range() ? "rows" : "whole");
  }

  absl::StatusOr<SandboxEnding> RunScoring(const Path& input, const std::string& form) const {
    SandboxJob job = JobOn(input, options_.limits);
    const Path folder = options_.scorer.parent_path();
    ASSIGN_OR_RETURN(const std::vector<Path> files, FilesIn(folder));
    for (const Path& file : files) {
      std::filesystem::create_directories((job.package / file).parent_path());
      std::filesystem::copy_file(folder / file, job.package / file);
      std::filesystem::permissions(job.package / file, static_cast<std::filesystem::perms>(0755));
    }
    job.command = {
        engine_.python(), "-c", kScoringScript, Path("/package") / options_.scorer.filename(), form,
        "/input"};
    return engine_.Run(job);
  }

  const ModelRuns runs_;
  const Competitions competitions_;
  const std::string test_set_;
  const Engine& engine_;
  const WorkerOptions& options_;
  const Workspace& workspace_;
  const std::atomic<bool>& stop_;
  std::map<std::string, int64_t> fetched_;  // The number of each file that is kept between jobs.
  Heartbeat heartbeat_{runs_};
};

}  // namespace

absl::Status Work(const Client& client, const Engine& engine, const WorkerOptions& options,
                  const std::atomic<bool>& stop) {
  const ModelRuns runs(client, "");
  ASSIGN_OR_RETURN(const v1::CheckInResponse role, runs.CheckIn({}));
  if (role.is_scorer() == options.scorer.empty()) {
    return absl::InvalidArgumentError(
        role.is_scorer()
            ? "This is a scorer's token, so --scorer must name the file that defines `score`."
            : "--scorer needs a scorer's token, which `holdout competition add-scorer` makes.");
  }
  ASSIGN_OR_RETURN(const auto workspace, Workspace::Make());
  v1::CheckInRequest greeting;
  greeting.set_engine(options.engine);
  ASSIGN_OR_RETURN(*greeting.mutable_environment(),
                   TestSandbox(engine, *workspace, [&] { return !stop; }));
  RETURN_IF_ERROR(runs.CheckIn(greeting).status());
  Worker worker(client, role.test_set(), engine, options, *workspace, stop);
  if (role.is_scorer()) RETURN_IF_ERROR(worker.TryScorer());
  Say(absl::StrCat("The sandbox passed its test. Working for ", role.test_set(), ", with ",
                   engine.python(), "."));
  while (!stop) {
    const absl::StatusOr<bool> worked = role.is_scorer() ? worker.ScoreNext() : worker.RunNext();
    if (!worked.ok() && !IsPassing(worked.status())) return worked.status();
    if (!worked.ok()) Say(worked.status().message());
    if (worked.ok() && !*worked && options.once) break;
    if (!worked.value_or(false)) absl::SleepFor(absl::Milliseconds(worked.ok() ? 100 : 1000));
  }
  return absl::OkStatus();
}

}  // namespace holdout::cli
