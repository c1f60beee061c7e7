// A Kubernetes Job for each run, by way of kubectl. deploy/kubernetes/runner.yaml has what it
// needs.

#include <nlohmann/json.hpp>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "client/runner/engine.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

constexpr int64_t kSecondsToStart = 600;
constexpr int64_t kSecondsToLoad = 1800;

// Both of its containers only wait. The files go in through the one, and the other sees them
// read-only.
nlohmann::json JobManifest(const std::string& name, const std::string& image,
                           const v1::RunLimits& limits) {
  using nlohmann::json;
  const auto container = [&](const char* role, bool read_only, int64_t memory) {
    const json bytes = {{"memory", absl::StrCat(memory)}};
    return json{{"name", role},
                {"image", image},
                {"command", {"sleep", "infinity"}},
                {"resources", {{"limits", bytes}, {"requests", bytes}}},
                {"securityContext",
                 {{"allowPrivilegeEscalation", false},
                  {"readOnlyRootFilesystem", true},
                  {"capabilities", {{"drop", {"ALL"}}}}}},
                {"volumeMounts",
                 {{{"name", "package"}, {"mountPath", "/package"}, {"readOnly", read_only}},
                  {{"name", "input"}, {"mountPath", "/input"}, {"readOnly", read_only}},
                  {{"name", "scratch"}, {"mountPath", "/tmp"}}}}};
  };
  const int64_t user = std::stoi(SandboxUser());
  const json labels = {{"app.kubernetes.io/name", "holdout-run"}};
  const json pod = {
      {"restartPolicy", "Never"},
      {"automountServiceAccountToken", false},
      {"enableServiceLinks", false},
      {"terminationGracePeriodSeconds", 0},
      {"securityContext",
       {{"runAsNonRoot", true},
        {"runAsUser", user},
        {"runAsGroup", user},
        {"seccompProfile", {{"type", "RuntimeDefault"}}}}},
      {"containers",
       {container("run", true, limits.run_memory()), container("load", false, 128'000'000)}},
      {"volumes",
       {{{"name", "package"}, {"emptyDir", json::object()}},
        {{"name", "input"}, {"emptyDir", json::object()}},
        {{"name", "scratch"},
         {"emptyDir",
          {{"medium", "Memory"}, {"sizeLimit", absl::StrCat(ScratchBytes(limits))}}}}}}};
  return {{"apiVersion", "batch/v1"},
          {"kind", "Job"},
          {"metadata", {{"name", name}, {"labels", labels}}},
          {"spec",
           {{"backoffLimit", 0},
            {"activeDeadlineSeconds", kSecondsToStart + kSecondsToLoad + limits.run_seconds()},
            {"ttlSecondsAfterFinished", 0},
            {"template", {{"metadata", {{"labels", labels}}}, {"spec", pod}}}}}};
}

class Kubernetes final : public Engine {
 public:
  explicit Kubernetes(EngineOptions options)
      : options_(std::move(options)), kubectl_(Words{"kubectl"} + options_.flags) {}

  absl::StatusOr<SandboxEnding> Run(const SandboxJob& job) const override {
    const std::string name = SandboxName();
    const auto wanted = [&](pid_t /*program*/) { return job.is_wanted(); };
    const absl::Cleanup remove = [&] {
      OutputOf({kubectl_ + Words{"delete", "job", name, "--ignore-not-found",
                                 "--cascade=foreground", "--timeout=60s"}})
          .IgnoreError();
    };
    RETURN_IF_ERROR(OutputOf({kubectl_ + Words{"create", "--filename=-"},
                              JobManifest(name, options_.image, job.limits).dump()})
                        .status());
    RETURN_IF_ERROR(
        OutputOf(
            {.command = kubectl_ + Words{"wait", "job/" + name, "--for=jsonpath={.status.ready}=1",
                                         absl::StrCat("--timeout=", kSecondsToStart, "s")},
             .goes_on = wanted})
            .status());
    // Everything passes through the API server, so the pod needs no network and leaves no log.
    for (const auto& [from, to] :
         {std::pair(job.package, "/package"), std::pair(job.input, "/input")}) {
      const Words send = {
          "sh", "-c",
          R"(find "$0" -mindepth 1 -maxdepth 1 -printf '%P\0' | tar --create --sort=name --directory "$0" --null --files-from=- | "$@")",
          from};
      RETURN_IF_ERROR(
          OutputOf({.command = send + kubectl_ +
                               Words{"exec", "--stdin", "job/" + name, "--container=load", "--",
                                     "tar", "--extract", "--touch", "--directory", to},
                    .goes_on = wanted})
              .status());
    }
    return Supervise(job, {kubectl_ +
                           Words{"exec", "job/" + name, "--container=run", "--", "prlimit",
                                 absl::StrCat("--nproc=", job.limits.run_processes())} +
                           InsideTheSandbox(job)});
  }

  std::string python() const override { return options_.python; }

  // A pod has an address, and it is a NetworkPolicy that must keep it from the cluster's own
  // service.
  std::string ProbeOfTheNetwork() const override {
    return "command -v bash >/dev/null && [ -n \"$KUBERNETES_SERVICE_HOST\" ] && "
           "! timeout 5 bash -c 'exec "
           "3<>/dev/tcp/$KUBERNETES_SERVICE_HOST/$KUBERNETES_SERVICE_PORT' 2>/dev/null";
  }

 private:
  EngineOptions options_;
  Words kubectl_;
};

}  // namespace

std::unique_ptr<Engine> MakeKubernetes(const EngineOptions& options) {
  return std::make_unique<Kubernetes>(options);
}

}  // namespace holdout::cli
