#include "client/runner/engine.h"

#include <unistd.h>

#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

// The wrapper's exit codes. No engine uses the first two for a failure of its own.
constexpr int kCrashed = 3;
constexpr int kWroteNothing = 4;
constexpr int kKilled = 137;

constexpr const char* kWrapper = R"sh(
export HOME=/tmp USER=nobody PYTHONUNBUFFERED=1 PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1
ulimit -c 0
output=/tmp/predictions.csv
cd "$1" || exit 1
shift
"$@" $output </dev/null >&2
status=$?
[ $status = 137 ] && exit 137
[ $status = 0 ] || { echo "It ended with the exit code $status." >&2; exit 3; }
[ -f $output ] || { echo "It wrote no file $output, which was its second argument." >&2; exit 4; }
cat $output || exit 4
)sh";

}  // namespace

Words InsideTheSandbox(const SandboxJob& job) {
  return Words{"sh", "-c", kWrapper, "sh", job.folder} + job.command;
}

absl::StatusOr<SandboxEnding> Supervise(const SandboxJob& job, Launch launch,
                                        const std::function<bool(pid_t)>& has_too_much_memory) {
  const absl::Time start = absl::Now();
  v1::RunOutcome stopped_for = v1::RUN_OUTCOME_BAD_OUTPUT;
  launch.output = job.output;
  launch.most_output = job.limits.run_output();
  launch.goes_on = [&](pid_t sandbox) {
    if (has_too_much_memory && has_too_much_memory(sandbox))
      stopped_for = v1::RUN_OUTCOME_OUT_OF_MEMORY;
    if (absl::Now() - start > absl::Seconds(job.limits.run_seconds()))
      stopped_for = v1::RUN_OUTCOME_OUT_OF_TIME;
    if (!job.is_wanted()) stopped_for = v1::RUN_OUTCOME_CANCELLED;
    return stopped_for == v1::RUN_OUTCOME_BAD_OUTPUT;
  };
  ASSIGN_OR_RETURN(Exit exit, RunProgram(launch));
  SandboxEnding ending = {stopped_for, std::move(exit.log),
                          absl::ToDoubleSeconds(absl::Now() - start)};
  if (stopped_for == v1::RUN_OUTCOME_CANCELLED) return absl::CancelledError("It was stopped.");
  if (exit.wrote_too_much)
    absl::StrAppend(&ending.log, "Its output is longer than the limit of ", job.limits.run_output(),
                    " bytes.\n");
  if (!exit.status || exit.status == kWroteNothing) return ending;
  const int code = *exit.status;
  if (code == 0 || code == kKilled) {
    ending.outcome = code == 0 ? v1::RUN_OUTCOME_DONE : v1::RUN_OUTCOME_OUT_OF_MEMORY;
  } else if (code == kCrashed || code > 128) {
    ending.outcome = v1::RUN_OUTCOME_CRASHED;
  } else {
    return absl::InternalError(
        absl::StrCat(launch.command[0], " failed: ", absl::StripAsciiWhitespace(ending.log)));
  }
  return ending;
}

std::string SandboxName() {
  std::random_device random;
  return absl::StrCat("holdout-run-", absl::Hex(random()), absl::Hex(random()));
}

std::string SandboxUser() { return absl::StrCat(60'600 + getpid() % 500); }

}  // namespace holdout::cli
