// A sandbox. Whatever the engine, a program finds its package in /package and its input in /input,
// can write only in /tmp, and has no network.

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "client/runner/program.h"
#include "holdout/v1/model_run.pb.h"

namespace holdout::cli {

struct SandboxJob {
  Path package;  // Both are folders that anyone may read.
  Path input;
  Path output;         // Where the file that it writes is saved.
  std::string folder;  // In which it starts.
  Words command;       // It gets the path of its output as one more argument.
  v1::RunLimits limits;
  std::function<bool()> is_wanted = [] { return true; };
};

struct SandboxEnding {
  v1::RunOutcome outcome;
  std::string log;
  double seconds;
};

struct EngineOptions {
  std::string
      python;  // For bubblewrap it is a program on this machine, and otherwise one in the image.
  std::string image;
  Words mounts;  // Folders that bubblewrap shows too, read-only.
  Words flags;   // For the engine's own program.
};

class Engine {
 public:
  virtual ~Engine() = default;

  // An error is the engine's own fault, and never the package's. It is CANCELLED if the job is no
  // longer wanted. No process of the job outlives the call.
  virtual absl::StatusOr<SandboxEnding> Run(const SandboxJob& job) const = 0;
  virtual std::string python() const = 0;
  // A shell command that succeeds only if there is no network.
  virtual std::string ProbeOfTheNetwork() const { return "[ $(wc -l </proc/net/route) -le 1 ]"; }
};

absl::StatusOr<std::unique_ptr<Engine>> MakeBubblewrap(const EngineOptions& options);
// `program` is podman or docker.
std::unique_ptr<Engine> MakeContainerEngine(const std::string& program,
                                            const EngineOptions& options);
std::unique_ptr<Engine> MakeKubernetes(const EngineOptions& options);

// For the engines' own files.

// What a sandbox runs. It prints the job's output, and has everything else in its standard error.
Words InsideTheSandbox(const SandboxJob& job);
// Runs the command that starts the sandbox, until the job's time is up or `has_too_much_memory`.
absl::StatusOr<SandboxEnding> Supervise(const SandboxJob& job, Launch launch,
                                        const std::function<bool(pid_t)>& has_too_much_memory = {});
inline int64_t ScratchBytes(const v1::RunLimits& limits) { return limits.run_memory() / 2; }
// It belongs to no account, and to few other runners, as the kernel counts processes by user.
std::string SandboxUser();
// For a container or a Kubernetes Job. No other has it.
std::string SandboxName();

}  // namespace holdout::cli
