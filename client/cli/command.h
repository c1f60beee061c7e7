// Commands as data. Only command_line.cc sees the parsing library.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace holdout::cli {

class Invocation;

struct Parameter {
  enum Count { kOptional, kRequired, kAny, kOneOrMore };

  std::string name;   // "--flag", or "NAME" for a positional argument.
  std::string value;  // What help calls a flag's value. Empty for a switch or an argument.
  std::string help;
  Count count = kOptional;
  std::string choices = {};  // Between bars, for help and completion.
};

using Parameters = std::vector<Parameter>;

inline Parameter Argument(const std::string& name, const std::string& help) {
  return {name, "", help, Parameter::kRequired};
}

inline Parameter Choice(const std::string& flag, const std::string& choices,
                        const std::string& help) {
  return {flag, "NAME", help, Parameter::kOptional, choices};
}

inline Parameter YesFlag() {
  return {"--yes", "", "Do not ask at a terminal. Without a terminal, it goes ahead unasked"};
}

inline Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Command {
  std::string name;
  std::string about;
  std::string example;  // A group without one shows those of its commands.
  Parameters parameters;
  absl::Status (*run)(const Invocation&) = nullptr;  // Null for a group.
  std::vector<Command> commands;                     // A group's.
  bool uses_login = true;
};

// The values that were given, by parameter name.
using Arguments = std::map<std::string, std::vector<std::string>>;

Command PlanCommand();
Command DatasetCommands();
Command MockCommand();  // One of the former's.
Command AnalystCommands();
Command GrantCommands();
Command SessionCommands();
Command QueryCommand();
Command CheckCommand();
Command RunCommand();
Command BudgetCommand();
Command AnswersCommand();
Command LedgerCommand();
Command BenchmarkCommands();
std::vector<Command> BoardCommands();  // Some of the former's.
Command EvaluateCommand();
Command CompareCommand();
Command CompetitionCommands();
std::vector<Command> EntrantCommands();  // Some of the former's, as are the next.
std::vector<Command> HostingCommands();
Command TeamCommands();
Command ModelRunCommands();
Command RunnerCommands();
std::vector<Command> SubmitCommands();
std::vector<Command> LoginCommands();
Command CompletionCommand();

// For the analyst NAME on --benchmark, which is registered first if it is `new_analyst`.
absl::Status GrantBenchmark(const Invocation& call, bool new_analyst);
Parameters BenchmarkGrantFlags();

// For the analyst NAME or, with --competition, the team.
absl::Status RevokeToken(const Invocation& call);
absl::Status ReplaceToken(const Invocation& call);

}  // namespace holdout::cli
