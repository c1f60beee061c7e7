// The commands that set a runner up and start it.

#include <csignal>

#include "absl/strings/str_cat.h"
#include "client/cli/describe.h"
#include "client/cli/feature_flags.h"
#include "client/cli/values.h"
#include "client/runner/worker.h"
#include "server/base/status.h"
#include "server/wire/run_limits.h"

namespace holdout::cli {
namespace {

constexpr const char* kEngines = "bubblewrap|podman|docker|kubernetes";

absl::StatusOr<ModelRuns> TestSetOfRunner(const Invocation& call) {
  if (call.Has("--benchmark") == call.Has("--competition"))
    return Invalid("Give either --benchmark or --competition.");
  return ModelRuns(call.client(), call.Text("--benchmark") + call.Text("--competition"));
}

absl::Status AddRunner(const Invocation& call) {
  ASSIGN_OR_RETURN(const ModelRuns runs, TestSetOfRunner(call));
  v1::SetRunnerResponse added;
  ASSIGN_OR_RETURN(*added.mutable_token(),
                   runs.AddRunner(call.Text("NAME"), call.Has("--trials-only")));
  call.Print(added, DescribeToken(call.Text("NAME"), added.token()) +
                        "Next, with that token: holdout runner work\n");
  return absl::OkStatus();
}

absl::Status RevokeRunner(const Invocation& call) {
  ASSIGN_OR_RETURN(const ModelRuns runs, TestSetOfRunner(call));
  return call.ShowDone(runs.RevokeRunner(call.Text("NAME")),
                       "The token of " + call.Text("NAME") + " no longer works.\n");
}

absl::StatusOr<std::unique_ptr<Engine>> MakeEngine(const Invocation& call,
                                                   const std::string& name) {
  const EngineOptions options = {call.Has("--python") ? call.Text("--python") : "python3",
                                 call.Text("--image"), call.Texts("--mount"),
                                 call.Texts("--engine-flag")};
  if (name == "bubblewrap") {
    if (!options.image.empty())
      return Invalid("--image needs --engine podman, docker or kubernetes.");
    return MakeBubblewrap(options);
  }
  if (name != "podman" && name != "docker" && name != "kubernetes")
    return BadValue("--engine", kEngines, name);
  if (options.image.empty() || !options.mounts.empty())
    return Invalid("--engine %s needs --image, and takes no --mount.", name);
  return name == "kubernetes" ? MakeKubernetes(options) : MakeContainerEngine(name, options);
}

absl::Status WorkAsARunner(const Invocation& call) {
  WorkerOptions options = {call.Has("--engine") ? call.Text("--engine") : "bubblewrap",
                           call.Has("--once")};
  if (call.Has("--scorer")) {
    options.scorer = std::filesystem::absolute(call.Text("--scorer"));
    RETURN_IF_ERROR(File::Open(options.scorer).status());
  } else if (const Parameters limits = RunLimitFlags();
             const Parameter* flag = call.AnyOf(limits)) {
    return Invalid(
        "Here %s is for --scorer. The owner sets the limits of a model run, with `update`.",
        flag->name);
  }
  options.limits = DefaultRunLimits();
  RETURN_IF_ERROR(ReadRunLimits(call, options.limits));
  ASSIGN_OR_RETURN(const auto engine, MakeEngine(call, options.engine));
  static std::atomic<bool> stop = false;
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::ignore = std::signal(number, [](int /*number*/) { stop = true; });
  return call.ShowDone(Work(call.client(), *engine, options, stop), "");
}

}  // namespace

Command RunnerCommands() {
  const Parameters runner = {Argument("NAME", "The runner"),
                             {"--benchmark", "BENCHMARK", "The benchmark that it works for"},
                             {"--competition", "COMPETITION", "Or the competition"}};
  return {
      .name = "runner",
      .about = "Run the models that are sent, in a sandbox",
      .commands = {
          {"add", "Make a runner's token, which reads the features and never the labels (owner)",
           "holdout runner add lab --benchmark vendors",
           runner + Parameters{{"--trials-only", "",
                                "It takes all trials and never gets the features. Start it on a "
                                "machine of its own"}},
           AddRunner},
          {"revoke", "End a runner's token (owner)",
           "holdout runner revoke lab --benchmark vendors", runner, RevokeRunner},
          {"work", "Test the sandbox, and then take runs from the queue until it is stopped",
           "holdout runner work\nholdout runner work --engine podman --image models:1\nholdout "
           "runner work --scorer metric.py",
           Parameters{
               Choice("--engine", kEngines, "The sandbox. Default: bubblewrap"),
               {"--python", "PROGRAM",
                "The Python that packages get, with all that it has installed. Default: python3"},
               {"--mount", "FOLDER", "Under bubblewrap, another folder that packages may read",
                Parameter::kAny},
               {"--image", "IMAGE", "The environment, for any engine but bubblewrap"},
               {"--engine-flag", "FLAG",
                "A flag for the engine's own program, as in --engine-flag=--gpus=all",
                Parameter::kAny},
               {"--once", "", "Stop when nothing waits"},
               {"--scorer", "FILE",
                "With a scorer's token: the Python that defines `score`. The limits below are for "
                "that"}} +
               RunLimitFlags(),
           WorkAsARunner}}};
}

}  // namespace holdout::cli
