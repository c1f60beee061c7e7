#include "client/cli/packages.h"

#include <cmath>
#include <filesystem>
#include <iostream>
#include <regex>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/cli/folders.h"
#include "client/cli/terminal.h"
#include "holdout/competitions.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

absl::StatusOr<File> OpenPackage(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return File::Open(path);
  const std::filesystem::path folder = std::filesystem::canonical(path);
  ASSIGN_OR_RETURN(std::string packed, PackFolder(folder));
  return File::FromBytes(folder.filename().string() + "/", std::move(packed));
}

}  // namespace

absl::StatusOr<bool> IsPackage(const std::string& path,
                               absl::FunctionRef<absl::StatusOr<bool>()> has_features) {
  static const std::regex model(R"(.*\.(onnx|py))", std::regex::icase);
  static const std::regex archive(R"((?!.*\.[ct]sv\.[^/]*$).*\.(zip|tgz|tar(\.\w+)?))",
                                  std::regex::icase);
  std::error_code unreadable;
  if (std::filesystem::is_directory(path, unreadable) || std::regex_match(path, model)) return true;
  return std::regex_match(path, archive) ? has_features() : false;
}

absl::Status SendPackage(const Invocation& call, const std::string& test_set,
                         const Parameters& for_files) {
  if (const Parameter* flag = call.AnyOf(for_files))
    return Invalid(
        "%s is for a file of predictions. A package is scored by the owner's rules alone.",
        flag->name);
  v1::SendPackageRequest request;
  RETURN_IF_ERROR(call.Fill(request));
  RETURN_IF_ERROR(call.WithNumber("--wait", [](double /*seconds*/) {}));
  ASSIGN_OR_RETURN(File package, OpenPackage(call.Text("FILE")));
  package.options.set_name(Printable(package.options.name()));
  package.progress = [](int64_t sent, int64_t total) {
    DrawProgress("of the package", sent, total);
  };
  ASSIGN_OR_RETURN(const v1::ModelRun run,
                   ModelRuns(call.client(), test_set).Send(request, package));
  return ShowModelRun(call, test_set, run.number(), INFINITY);
}

absl::Status ShowModelRun(const Invocation& call, const std::string& test_set, int64_t number,
                          double seconds) {
  RETURN_IF_ERROR(call.WithNumber("--wait", [&](double given) { seconds = given; }));
  const std::string come_back =
      absl::StrCat("`holdout runs show ", test_set, " ", number, "` shows it later.");
  std::string said;
  const auto watch = [&, start = absl::Now()](const v1::ModelRun& run) {
    if (absl::Now() - start < absl::Seconds(3) || run.summary() == said) return;
    ClearProgress();
    std::cerr << Printable(run.summary())
              << (said.empty() ? " You may leave: " + Printable(come_back) : "") << "\n";
    said = run.summary();
  };
  ASSIGN_OR_RETURN(v1::GetModelRunResponse reply,
                   ModelRuns(call.client(), test_set).Await(number, absl::Seconds(seconds), watch));
  const v1::ModelRun& run = reply.run();
  if (call.Has("--log")) {
    call.Print(reply, run.log());
    return absl::OkStatus();
  }
  if (reply.has_evaluation()) {
    *reply.mutable_evaluation()->mutable_run() = run;
    return PrintEvaluation(call, reply.evaluation());
  }
  if (reply.has_submitted()) {
    *reply.mutable_submitted()->mutable_run() = run;
    Competitions(call.client())
        .AwaitScore(test_set, absl::Seconds(std::min(seconds, 60.0)), *reply.mutable_submitted());
    return PrintSubmission(call, reply.submitted());
  }
  if (run.state() != v1::RUN_STATE_ENDED) {
    call.Print(reply, Wrap(absl::StrCat(run.summary(), " ", come_back)));
    return absl::OkStatus();
  }
  // A trial's log would be taken for that of the real run, which only the owner has.
  const bool has_its_log = run.check() || !run.passed_trial() || run.attempts() > 0;
  const bool done = run.outcome() == v1::RUN_OUTCOME_DONE;
  call.Print(reply, (has_its_log ? run.log() : "") + (done ? Wrap(run.summary()) : ""));
  return done ? absl::OkStatus() : absl::InvalidArgumentError(run.summary());
}

}  // namespace holdout::cli
