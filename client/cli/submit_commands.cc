// The commands of a team.

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/describe.h"
#include "client/cli/describe_competition.h"
#include "client/cli/file_flags.h"
#include "client/cli/packages.h"
#include "client/cli/values.h"
#include "holdout/competitions.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

absl::Status Submit(const Invocation& call) {
  const Competitions competitions(call.client());
  const std::string name = call.Text("COMPETITION");
  ASSIGN_OR_RETURN(const bool is_package,
                   IsPackage(call.Text("FILE"), [&]() -> absl::StatusOr<bool> {
                     ASSIGN_OR_RETURN(const v1::Competition competition, competitions.Get(name));
                     return competition.has_features();
                   }));
  if (is_package) return SendPackage(call, name, FileFlags(""));
  if (const Parameters flags = {{"--check"}, {"--name"}}; const Parameter* flag = call.AnyOf(flags))
    return Invalid("%s is for a package, and this is a file of predictions. Nothing was sent.",
                   flag->name);
  ASSIGN_OR_RETURN(const File file, OpenFile(call, call.Text("FILE")));
  double wait = 60;
  RETURN_IF_ERROR(call.WithNumber("--wait", [&](double seconds) { wait = seconds; }));
  auto reply =
      competitions.Submit(name, file, call.Text("--description"), call.Text("--request-id"));
  RETURN_IF_ERROR(reply.status());
  competitions.AwaitScore(name, absl::Seconds(wait), *reply);
  return PrintSubmission(call, *reply);
}

absl::Status ListSubmissions(const Invocation& call) {
  return call.Show(
      Competitions(call.client()).ListSubmissions(call.Text("COMPETITION")),
      [](const v1::ListSubmissionsResponse& all) {
        return DescribeSubmissions({all.submissions().begin(), all.submissions().end()}) +
               (all.disqualified().empty()
                    ? ""
                    : "The team is disqualified: " + all.disqualified() + "\n") +
               (all.has_allowance() ? DescribeAllowance(all.allowance()) : "");
      });
}

absl::Status Choose(const Invocation& call) {
  std::vector<int64_t> numbers;
  for (const std::string& text : call.Texts("NUMBER")) {
    if (!absl::SimpleAtoi(text, &numbers.emplace_back()))
      return BadValue("NUMBER", "a submission's number", text);
  }
  return call.ShowAll(Competitions(call.client()).ChooseFinals(call.Text("COMPETITION"), numbers),
                      &v1::ChooseFinalsResponse::mutable_submissions, DescribeSubmissions);
}

absl::Status ShowLeaderboard(const Invocation& call) {
  return call.Show(Competitions(call.client()).GetLeaderboard(call.Text("COMPETITION")),
                   DescribeLeaderboard);
}

}  // namespace

absl::Status PrintSubmission(const Invocation& call, const v1::SubmitResponse& reply) {
  const v1::Submission& submission = reply.submission();
  if (submission.state() == v1::SUBMISSION_STATE_FAILED)
    return Invalid("Submission %d was not scored: %s", submission.number(), submission.error());
  if (submission.state() == v1::SUBMISSION_STATE_PENDING) {
    call.Print(reply,
               absl::StrCat("Submission ", submission.number(),
                            " is stored, and waits for the owner's scorer. "
                            "`holdout submissions` will show its score.\n",
                            DescribeAllowance(reply.allowance())),
               &reply.warnings(), /*flatten=*/"submission");
    return absl::OkStatus();
  }
  std::string also;
  const std::vector<std::string> cells = AlsoCells(submission.also());
  for (int i = 0; i < submission.also_size(); ++i) {
    if (!cells[i].empty())
      absl::StrAppend(&also, "Its ", submission.also(i).metric(), " is ", cells[i], ".\n");
  }
  const std::string& bound = submission.bound();
  const std::string text = absl::StrCat(
      reply.replayed() ? "You have sent this before, so it is free. " : "", "Submission ",
      submission.number(),
      !submission.no_improvement() ? " scores "
      : reply.replayed()           ? " was no significant improvement on what was then your best, "
                                   : ": no significant improvement on ",
      ScoreCell(submission.score(), submission.noise()), bound.empty() ? "" : " (" + bound + ")",
      submission.noise() > 0 ? absl::StrFormat(", with noise of %.2g", submission.noise()) : "",
      ".\n",
      submission.has_lower()
          ? absl::StrCat(
                submission.no_improvement() ? "Your best submission's" : "Its",
                submission.guarantee() == v1::GUARANTEE_ASSUMED ? " ASSUMED" : " CERTIFIED",
                " interval", bound.empty() ? "" : ", for the " + bound + " score,", " is ",
                IntervalCell(submission.lower(), submission.upper()),
                ". `holdout competition show` says what that means.\n")
          : "",
      also, DescribeAllowance(reply.allowance()));
  call.Print(reply, text, &reply.warnings(), /*flatten=*/"submission");
  return absl::OkStatus();
}

std::vector<Command> SubmitCommands() {
  const Parameter competition = Argument("COMPETITION", "The competition");
  return {
      {"submit", "Score a file of predictions, or a model, in a competition",
       "holdout submit churn predictions.csv --description 'deeper trees'",
       Parameters{
           competition,
           Argument("FILE",
                    "A CSV file, plain or compressed, or a package where the features are secret"),
           {"--check", "", "Only run a package's free trial"},
           {"--name", "BASELINE",
            "For the owner: put a package on the leaderboard as this baseline"},
           {"--description", "TEXT", "A note for yourself and the owner"},
           {"--wait", "SECONDS",
            "How long to wait for the owner's scorer, by default 60, or for a package's run, by "
            "default until it ends"},
           {"--request-id", "ID", "A repeat with this id gets the same score"}} +
           FileFlags("Your file's column of ids. Default: as in the sample"),
       Submit},
      {"submissions",
       "List your submissions",
       "holdout submissions churn",
       {competition},
       ListSubmissions},
      {"choose",
       "Choose your final submissions. `holdout submissions` marks those that count by default",
       "holdout choose churn 4 9",
       {competition, {"NUMBER", "", "Each submission", Parameter::kAny}},
       Choose},
      {"leaderboard",
       "Show a competition's ranking",
       "holdout leaderboard churn",
       {competition},
       ShowLeaderboard},
  };
}

}  // namespace holdout::cli
