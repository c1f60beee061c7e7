// The commands about model runs.

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "client/cli/describe.h"
#include "client/cli/packages.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

ModelRuns RunsOf(const Invocation& call) { return {call.client(), call.Text("NAME")}; }

absl::StatusOr<int64_t> RunNumber(const Invocation& call) {
  int64_t number = 0;
  RETURN_IF_ERROR(call.WithInteger("NUMBER", [&](int64_t given) { number = given; }));
  if (call.Has("NUMBER") && number < 1)
    return BadValue("NUMBER", "a run's number", call.Text("NUMBER"));
  return number;
}

std::string SubmitterCell(const std::string& submitter) {
  return submitter.empty() ? "(owner)" : submitter;
}

std::string DescribeRuns(const std::vector<v1::ModelRun>& runs) {
  Rows rows = {{"RUN", "SENT BY", "NAME", "STAGE", "STATE", "CHARGED", "SECONDS", "SENT"}};
  for (const v1::ModelRun& run : runs) {
    std::string state = run.state() == v1::RUN_STATE_ENDED
                            ? ChoiceName(*v1::RunOutcome_descriptor(), run.outcome())
                            : ChoiceName(*v1::RunState_descriptor(), run.state());
    if (run.place() > 0) absl::StrAppend(&state, ", number ", run.place());
    rows.push_back({absl::StrCat(run.number()), SubmitterCell(run.submitter()),
                    run.name().empty() ? run.file_name() : run.name(),
                    run.rerun_of() > 0 ? absl::StrCat("rerun of ", run.rerun_of())
                                       : (run.passed_trial() && !run.check() ? "real" : "trial"),
                    state, run.given_back() ? "given back" : (run.charged() ? "yes" : "no"),
                    run.seconds() > 0 ? absl::StrFormat("%.1f", run.seconds()) : "",
                    TimeCell(run.time())});
  }
  return runs.empty() ? "There is no run.\n" : Tabulate(WithoutEmptyColumns(rows));
}

std::string DescribeRunners(const v1::ListModelRunsResponse& all) {
  Rows rows = {{"RUNNER", "ENGINE", "STATE"}};
  for (const v1::Runner& runner : all.runners())
    rows.push_back(
        {runner.name(), runner.engine(),
         runner.revoked() ? "revoked" : (runner.connected() ? "connected" : "not connected")});
  return all.runners().empty() ? "There is no runner yet.\n" : Tabulate(rows);
}

absl::Status ListRuns(const Invocation& call) {
  return call.Show(RunsOf(call).List(), [](const v1::ListModelRunsResponse& all) {
    Rows accounts = {{"SUBMITTER", "RUNS USED", "RUNS LEFT", "MAY HAVE LEARNED"}};
    for (const v1::RunAccount& each : all.accounts()) {
      const bool is_owner = each.submitter().empty() && !all.runs().empty();
      accounts.push_back({all.runs().empty() ? "you" : SubmitterCell(each.submitter()),
                          absl::StrCat(each.runs_used()),
                          is_owner ? "" : absl::StrCat(each.runs_left()),
                          each.leak_bytes() > 0 ? Count(each.leak_bytes(), "byte") : ""});
    }
    return absl::StrCat(
        DescribeRuns({all.runs().begin(), all.runs().end()}),
        all.accounts().empty() ? "" : "\n" + Tabulate(WithoutEmptyColumns(accounts)),
        all.leak_bytes() > 0 ? absl::StrCat("Together they can have learned at most ",
                                            all.leak_bytes(), " bytes of the features.\n")
                             : "",
        "\n", DescribeRunners(all));
  });
}

absl::Status ShowLimits(const Invocation& call) {
  return call.Show(RunsOf(call).List(), [](const v1::ListModelRunsResponse& all) {
    std::string text = Wrap(all.note()) + "\n" + DescribeRunners(all);
    for (const v1::Runner& runner : all.runners()) {
      if (!runner.revoked() && !runner.environment().empty())
        absl::StrAppend(&text, "\n", runner.name(), " has:\n", runner.environment());
    }
    return text;
  });
}

absl::Status ShowRun(const Invocation& call) {
  ASSIGN_OR_RETURN(const int64_t number, RunNumber(call));
  return ShowModelRun(call, call.Text("NAME"), number, 0);
}

template <v1::RunAction kAction>
absl::Status UpdateRun(const Invocation& call) {
  ASSIGN_OR_RETURN(const int64_t number, RunNumber(call));
  return call.ShowAll(RunsOf(call).Update(number, kAction),
                      &v1::UpdateModelRunResponse::mutable_runs, DescribeRuns);
}

template <v1::RunFile kPart>
absl::Status PrintRunFile(const Invocation& call) {
  ASSIGN_OR_RETURN(const int64_t number, RunNumber(call));
  if (call.Has("--json")) return Invalid("This prints a file as it is, and so has no JSON.");
  // Whoever wrote the file must not steer a terminal.
  const bool at_a_terminal = isatty(STDOUT_FILENO) != 0;
  return RunsOf(call).ReadFile(kPart, number, [&](absl::string_view bytes) {
    std::cout << (at_a_terminal ? PrintableLines(bytes) : std::string(bytes));
  });
}

}  // namespace

Command ModelRunCommands() {
  const Parameter name = Argument("NAME", "The benchmark or the competition");
  const Parameter number = Argument("NUMBER", "The run");
  return {
      .name = "runs",
      .about = "Follow the models that were sent to run on secret features",
      .commands = {
          {"list",
           "List your runs. The owner sees everyone's, the runners, and what may have leaked",
           "holdout runs list vendors",
           {name},
           ListRuns},
          {"show",
           "Show a run's place in the queue, its scores, or why it failed",
           "holdout runs show vendors 4 --wait 600",
           {name,
            number,
            {"--wait", "SECONDS", "How long to wait for it to end. Default: 0"},
            {"--log", "",
             "Print only the log: that of the trial, or for the owner that of the real run"}},
           ShowRun},
          {"limits",
           "Show the limits on a run, and the packages that the runners have installed",
           "holdout runs limits vendors",
           {name},
           ShowLimits},
          {"sample",
           "Print the public sample that a trial runs on",
           "holdout runs sample vendors > sample.csv",
           {name},
           PrintRunFile<v1::RUN_FILE_SAMPLE>},
          {"cancel",
           "Cancel a run that has not had the features yet. The owner can stop any",
           "holdout runs cancel vendors 4",
           {name, number},
           UpdateRun<v1::RUN_ACTION_CANCEL>},
          {"give-back",
           "Stop counting a run against its submitter (owner)",
           "holdout runs give-back vendors 4",
           {name, number},
           UpdateRun<v1::RUN_ACTION_GIVE_BACK>},
          {"rerun",
           "Run a stored package again, at no charge to its submitter (owner)",
           "holdout runs rerun vendors 4\nholdout runs rerun vendors",
           {name,
            {"NUMBER", "", "The run. Default: each model that has not run on the present edition"}},
           UpdateRun<v1::RUN_ACTION_RERUN>},
          {"package",
           "Print the package of a run",
           "holdout runs package vendors 4 > package.tar",
           {name, number},
           PrintRunFile<v1::RUN_FILE_PACKAGE>},
          {"output",
           "Print the predictions that a real run wrote (owner)",
           "holdout runs output vendors 4 > predictions.csv",
           {name, number},
           PrintRunFile<v1::RUN_FILE_PREDICTIONS>},
      }};
}

}  // namespace holdout::cli
