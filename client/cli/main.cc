#include <algorithm>
#include <exception>
#include <iostream>

#include "client/cli/command_line.h"
#include "client/cli/completion.h"
#include "client/cli/invocation.h"
#include "client/cli/json.h"
#include "client/cli/terminal.h"

namespace holdout::cli {
namespace {

absl::Status CheckHealth(const Invocation& call) {
  return call.ShowDone(call.client().CheckHealth(), "The server is serving.\n");
}

Command Root() {
  Command root = {
      .name = "holdout",
      .about = "The client of a Holdout server, which answers questions about a secret test set.",
      .example =
          "holdout benchmark create churn test.csv --metric auc\n"
          "holdout evaluate churn forest.csv --name forest\n"
          "holdout dataset add adult adult.csv --id id\n"
          "holdout analyst add team-a --dataset adult\n"
          "holdout session open adult\n"
          "holdout query $SESSION \"age > 40 and income == '>50K'\"",
      .parameters = CommonFlags(),
      .commands = {BenchmarkCommands(), EvaluateCommand(), CompareCommand(), PlanCommand(),
                   DatasetCommands(), AnalystCommands(), GrantCommands(), SessionCommands(),
                   QueryCommand(), CheckCommand(), RunCommand(), BudgetCommand(), AnswersCommand(),
                   LedgerCommand(), CompetitionCommands(), TeamCommands(), ModelRunCommands(),
                   RunnerCommands()}};
  for (const Command& command : SubmitCommands()) root.commands.push_back(command);
  for (const Command& command : LoginCommands()) root.commands.push_back(command);
  root.commands.push_back(
      {"health", "Exit with 0 if the server is serving", "holdout health", {}, CheckHealth});
  root.commands.push_back(CompletionCommand());
  return root;
}

// Sets `printed` if the command had output.
absl::Status Run(const std::vector<std::string>& words, bool& printed) {
  const Command root = Root();
  if (!words.empty() && words.front() == "__complete") {
    for (const std::string& word : Complete(root, {words.begin() + 1, words.end()}))
      std::cout << word << "\n";
    return absl::OkStatus();
  }
  absl::StatusOr<CommandLine> line = ParseCommandLine(root, words);
  if (!line.ok() || line->command == nullptr) return line.status();
  const absl::StatusOr<Invocation> call =
      Invocation::Start(std::move(line->arguments), line->command->uses_login);
  absl::Status status = call.ok() ? line->command->run(*call) : call.status();
  if (call.ok() && absl::IsUnauthenticated(status))
    status = absl::UnauthenticatedError(std::string(status.message()) + call->login_hint());
  printed = call.ok() && call->printed();
  if (!std::cout.flush()) status.Update(absl::DataLossError("The output could not be written."));
  return status;
}

int ExitCode(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk:
      return 0;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
      return 2;
    case absl::StatusCode::kResourceExhausted:
      return 3;
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return 4;
    case absl::StatusCode::kOutOfRange:  // An answer does not show its bound.
      return 5;
    default:
      return 1;
  }
}

int Main(const std::vector<std::string>& words) {
  bool printed = false;
  const absl::Status status = Run(words, printed);
  if (!status.ok()) {
    ClearProgress();
    std::cerr << PrintableLines(status.message()) << "\n";
    if (!printed && std::find(words.begin(), words.end(), "--json") != words.end())
      std::cout << ErrorJson(status);
  }
  return ExitCode(status);
}

}  // namespace
}  // namespace holdout::cli

int main(int argc, char** argv) try {
  return holdout::cli::Main({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "holdout: " << error.what() << "\n";
  return 1;
}
