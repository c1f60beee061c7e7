#include <algorithm>
#include <exception>
#include <iostream>

#include "client/cli/command_line.h"
#include "client/cli/invocation.h"
#include "client/cli/json.h"
#include "client/cli/terminal.h"

namespace holdout::cli {
namespace {

absl::Status CheckHealth(const Invocation& call) {
  return call.ShowDone(call.client().CheckHealth(), "The server is serving.\n");
}

// Sets `printed` if the command had output.
absl::Status Run(const std::vector<std::string>& words, bool& printed) {
  Command root = {
      .name = "holdout",
      .about = "The client of a Holdout server, which answers questions about a secret test set.",
      .example = "holdout query $SESSION \"age > 40 and income == '>50K'\"",
      .parameters = CommonFlags(),
      .commands = {
          PlanCommand(),
          DatasetCommands(),
          AnalystCommands(),
          GrantCommands(),
          SessionCommands(),
          QueryCommand(),
          CheckCommand(),
          RunCommand(),
          BudgetCommand(),
          AnswersCommand(),
          LedgerCommand(),
          CompetitionCommands(),
          TeamCommands(),
          {"health", "Exit with 0 if the server is serving", "holdout health", {}, CheckHealth}}};
  for (const Command& command : SubmitCommands())
    root.commands.insert(root.commands.end() - 1, command);
  absl::StatusOr<CommandLine> line = ParseCommandLine(root, words);
  if (!line.ok() || line->command == nullptr) return line.status();
  const absl::StatusOr<Invocation> call = Invocation::Start(std::move(line->arguments));
  absl::Status status = call.ok() ? line->command->run(*call) : call.status();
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
