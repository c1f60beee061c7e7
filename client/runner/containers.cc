// Podman or Docker, with the owner's image as the environment.

#include "absl/strings/str_cat.h"
#include "client/runner/engine.h"

namespace holdout::cli {
namespace {

class ContainerEngine final : public Engine {
 public:
  ContainerEngine(std::string program, EngineOptions options)
      : program_(std::move(program)), options_(std::move(options)) {}

  absl::StatusOr<SandboxEnding> Run(const SandboxJob& job) const override {
    const std::string name = SandboxName();
    const std::string memory = absl::StrCat(job.limits.run_memory());
    const std::string scratch = absl::StrCat(ScratchBytes(job.limits));
    // With no log driver, nothing that it prints stays on this machine.
    const Words command =
        Words{program_,
              "run",
              "--rm",
              "--name",
              name,
              "--pull=never",
              "--network=none",
              "--log-driver=none",
              "--read-only",
              "--cap-drop=ALL",
              "--security-opt=no-new-privileges",
              "--user=65534:65534",

              "--memory",
              memory,
              "--memory-swap",
              memory,
              "--pids-limit",
              absl::StrCat(job.limits.run_processes()),
              "--tmpfs",
              "/tmp:exec,mode=1777,size=" + scratch,
              "--shm-size",
              scratch,
              "--volume",
              job.package.string() + ":/package:ro",
              "--volume",
              job.input.string() + ":/input:ro"} +
        (program_ == "podman"
             ? Words{"--http-proxy=false", "--image-volume=ignore", "--read-only-tmpfs=false"}
             : Words{}) +
        options_.flags +
        // This ends it even if the runner has been killed.
        Words{"--entrypoint", "timeout", options_.image,
              "-s",           "KILL",    absl::StrCat(job.limits.run_seconds() + 5)} +
        InsideTheSandbox(job);
    absl::StatusOr<SandboxEnding> ending = Supervise(job, {command});
    if (!ending.ok() || ending->outcome != v1::RUN_OUTCOME_DONE) {
      OutputOf({{program_, "kill", name}}).IgnoreError();  // It may have ended by itself.
      OutputOf({{program_, "rm", "--force", name}}).IgnoreError();
    }
    return ending;
  }

  std::string python() const override { return options_.python; }

 private:
  std::string program_;
  EngineOptions options_;
};

}  // namespace

std::unique_ptr<Engine> MakeContainerEngine(const std::string& program,
                                            const EngineOptions& options) {
  return std::make_unique<ContainerEngine>(program, options);
}

}  // namespace holdout::cli
