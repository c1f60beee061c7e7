#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/analyst_file.h"
#include "client/cli/describe.h"
#include "client/cli/file_flags.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C cancels the run and says how to go on. A second ends the program.
void CatchOneInterrupt() {
  std::signal(SIGINT, [](int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
  });
}

std::string DescribeRunPlan(const v1::RunPlan& plan) {
  return Wrap(absl::StrFormat(
      "The analyst is %s, with a depth of %d. Rounds %d to %d are answered, for %s in all. %s",
      ChoiceName(*v1::ModelKind_descriptor(), plan.model().kind()), plan.model().depth(),
      plan.first_round(), plan.last_round(), Count(plan.price(), "answer"), plan.distance_note()));
}

std::string DescribeRun(const v1::HostedAnalyst& analyst, const v1::RunResult& result) {
  Rows state = {
      {"STATE", analyst.has_regression() ? "ON A SCALE OF -1:1" : "VALUE", "PER UNIT", "FEATURE"}};
  for (int j = 0; j < result.state_size(); ++j) {
    std::string feature;
    if (analyst.has_regression())
      feature = j == 0 ? "(intercept)" : analyst.regression().features(j - 1).text();
    state.push_back(
        {absl::StrCat("h[", j, "]"), absl::StrFormat("%.6g", result.state(j)),
         j < result.coefficients_size() ? absl::StrFormat("%.6g", result.coefficients(j)) : "",
         feature});
  }
  const bool scored = !result.scores().empty();
  Rows answers = {{scored ? "SCORE" : "LAST ANSWER", "INTERVAL", "NOISE", "EXPRESSION"}};
  for (const v1::Answer& answer : scored ? result.scores() : result.answers()) {
    const bool derived = !scored && analyst.has_regression();
    answers.push_back({ValueCell(answer), IntervalCell(answer), NoiseCell(answer),
                       derived ? absl::StrCat("(the loss's slope in h[", answers.size() - 1, "])")
                               : answer.expression()});
  }
  const int64_t replayed = result.plan().price() - result.charged();
  return absl::StrCat(DescribeRunPlan(result.plan()), "\n", Tabulate(WithoutEmptyColumns(state)),
                      "\n", Tabulate(WithoutEmptyColumns(answers)),
                      DescribeGuarantee(result.guarantee(), result.note()),
                      replayed > 0 ? absl::StrCat("This request id had ", Count(replayed, "answer"),
                                                  " already, which came for free.\n")
                                   : "",
                      DescribeBudget(result.budget()));
}

std::string DescribeCheck(const v1::RunResult& result) {
  const v1::RunPlan& plan = result.plan();
  return absl::StrFormat(
      "%s%sThe run is valid, and %s left. Its half-width would be %s.\n", DescribeRunPlan(plan),
      plan.paid() > 0
          ? absl::StrFormat("This request id has paid for %s, which leaves %d to pay.\n",
                            Count(plan.paid(), "answer"), plan.price() - plan.paid())
          : "",
      "the session has " + Count(result.budget().answers_left(), "answer"),
      FigureCell(result.plan().has_half_width(), result.plan().half_width()));
}

absl::Status RunFile(const Invocation& call) {
  ASSIGN_OR_RETURN(const v1::HostedAnalyst analyst, ReadAnalystFile(call.Text("FILE")));
  ASSIGN_OR_RETURN(const std::optional<File> with, OpenOwnFile(call));
  HostedRun run = {analyst, with, call.Text("--request-id")};
  absl::Status status =
      call.WithInteger("--rounds", [&](int64_t rounds) { run.analyst.set_rounds(rounds); });
  if (!status.ok()) return status;
  run.on_round = [](const v1::RunPlan& plan, const v1::Round& round) {
    if (round.number() == plan.first_round()) CatchOneInterrupt();
    DrawProgress("of the rounds", round.number() - plan.first_round() + 1,
                 plan.last_round() - plan.first_round() + 1);
    return interrupted == 0;
  };
  const bool check = call.Has("--check");
  ASSIGN_OR_RETURN(const v1::RunResult result,
                   check ? call.client().CheckRun(call.Text("SESSION"), run)
                         : call.client().Run(call.Text("SESSION"), run));
  call.Print(result, check ? DescribeCheck(result) : DescribeRun(run.analyst, result),
             &result.plan().warnings());
  return absl::OkStatus();
}

}  // namespace

Command RunCommand() {
  return {
      "run",
      "Have the server fit a model, such as a regression, and pay only for the rounds that matter",
      "holdout run $SESSION blend.json --with predictions.csv",
      Parameters{Argument("SESSION", "The session"),
                 Argument("FILE",
                          "The analyst, as JSON: a system or a regression, with rounds and scores"),
                 {"--rounds", "T", "The number of rounds, in place of the one in the file"},
                 {"--check", "", "Only check the run and show its price, for free"},
                 {"--request-id", "ID", "A repeat with this id goes on where the run stopped"}} +
          OwnFileFlags(),
      RunFile};
}

}  // namespace holdout::cli
