#include "client/runner/self_test.h"

#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/values.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

constexpr const char* kWalls = R"sh(
[ -e "$0" ] && fail "It shows the runner's own files."
cat /proc/[0-9]*/environ 2>/dev/null | grep -q HOLDOUT_TOKEN && fail "It shows the runner's token."
grep -q '^CapEff:[[:space:]]*0*$' /proc/self/status || fail 'It leaves a package with privileges.'
for folder in / /usr /package /input; do
  touch $folder/written 2>/dev/null && fail "It lets a package write in $folder."
done
head -c 40M /dev/zero >/tmp/full 2>/dev/null && fail 'It cannot limit the size of /tmp.'
rm /tmp/full)sh";

constexpr const char* kListPackages = R"python(
import importlib.metadata, platform, sys
print("Python", platform.python_version())
names = {f"{each.metadata['Name']} {each.version}" for each in importlib.metadata.distributions()}
print(*sorted(names, key=str.lower), sep="\n")
open(sys.argv[1], "w").close()
)python";

absl::Status Unfit(const std::string& why) {
  return absl::FailedPreconditionError("The runner will not work with this sandbox, because " +
                                       why);
}

}  // namespace

absl::StatusOr<std::string> TestSandbox(const Engine& engine, const Workspace& workspace,
                                        const std::function<bool()>& is_wanted) {
  SandboxJob job = {workspace.Emptied("package"), workspace.Emptied("probe"), workspace / "output",
                    "/package"};
  job.is_wanted = is_wanted;
  job.limits.set_run_seconds(60);
  job.limits.set_run_memory(64'000'000);
  job.limits.set_run_processes(16);
  job.limits.set_run_output(1000);
  // Anyone may write here, so that only the sandbox can be what prevents it.
  for (const Path& folder : {job.package, job.input})
    std::filesystem::permissions(folder, std::filesystem::perms::all);
  const auto run = [&](const std::string& script) -> absl::StatusOr<SandboxEnding> {
    job.command = {"sh", "-c", script + " && : >\"$1\"", workspace / ""};
    absl::StatusOr<SandboxEnding> ending = engine.Run(job);
    if (ending.ok() || !is_wanted()) return ending;
    return Unfit(absl::StrCat("it does not start. ", ending.status().message()));
  };
  const std::string walls =
      absl::StrCat("fail() { echo \"$1\"; exit 1; }\n{ ", engine.ProbeOfTheNetwork(),
                   "; } || fail 'It has a network.'", kWalls);
  ASSIGN_OR_RETURN(const SandboxEnding walled, run(walls));
  if (walled.outcome != v1::RUN_OUTCOME_DONE)
    return Unfit(absl::StrCat("its test ended as ",
                              ChoiceName(*v1::RunOutcome_descriptor(), walled.outcome), ". ",
                              absl::StripAsciiWhitespace(walled.log)));
  ASSIGN_OR_RETURN(const SandboxEnding forked, run("for i in $(seq 40); do sleep 2 & done"));
  if (forked.outcome != v1::RUN_OUTCOME_CRASHED)
    return Unfit("it cannot limit the number of processes.");
  ASSIGN_OR_RETURN(const SandboxEnding filled,
                   run("{ head -c 200M /dev/zero; sleep 1; } | tail -n 1 >/dev/null"));
  if (filled.outcome != v1::RUN_OUTCOME_OUT_OF_MEMORY) return Unfit("it cannot limit memory.");

  job.limits.set_run_memory(1'000'000'000);
  job.command = {engine.python(), "-c", kListPackages};
  ASSIGN_OR_RETURN(const SandboxEnding listed, engine.Run(job));
  if (listed.outcome != v1::RUN_OUTCOME_DONE) return "It has no Python that works.\n";
  return listed.log.substr(0, listed.log.rfind('\n', 60'000) + 1);
}

}  // namespace holdout::cli
