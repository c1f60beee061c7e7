#include "client/cli/command_line.h"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace holdout::cli {
namespace {

// Hides the dash of a value such as "-log(p)" or "-1:1" from the parser, and the bracket of one
// that it would split as a list. -h is the only short flag.
constexpr absl::string_view kShield = "\x01";

void Declare(const Parameter& parameter, CLI::App& app) {
  const bool flag = absl::StartsWith(parameter.name, "--");
  if (flag && parameter.value.empty()) {
    app.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
    return;
  }
  const char* between = parameter.choices.empty() || parameter.help.empty() ? "" : ". ";
  CLI::Option* option = app.add_option(parameter.name)
                            ->description(absl::StrCat(parameter.choices, between, parameter.help));
  option->type_name(parameter.value);
  option->required(parameter.count == Parameter::kRequired ||
                   parameter.count == Parameter::kOneOrMore);
  if (parameter.count != Parameter::kAny && parameter.count != Parameter::kOneOrMore) return;
  option->take_all();
  if (!flag) option->expected(1, -1)->allow_extra_args();
}

std::string ExamplesOf(const Command& command) {
  if (!command.example.empty())
    return "\n  " + absl::StrReplaceAll(command.example, {{"\n", "\n  "}});
  std::string examples;
  for (const Command& child : command.commands) examples += ExamplesOf(child);
  return examples;
}

void Declare(const Command& command, CLI::App& app) {
  app.fallthrough();
  app.footer("Examples:" + ExamplesOf(command));
  for (const Parameter& parameter : command.parameters) Declare(parameter, app);
  app.require_subcommand(0, 1);
  for (const Command& child : command.commands) {
    Declare(child, *app.add_subcommand(child.name, child.about));
  }
}

void Collect(const Command& command, const CLI::App& app, CommandLine& line) {
  line.command = &command;
  for (const Parameter& parameter : command.parameters) {
    for (const std::string& value : app.get_option(parameter.name)->results()) {
      line.arguments[parameter.name].emplace_back(absl::StripPrefix(value, kShield));
    }
  }
  for (const Command& child : command.commands) {
    if (app.got_subcommand(child.name)) Collect(child, *app.get_subcommand(child.name), line);
  }
}

absl::Status Misuse(const CLI::App& root, absl::string_view problem) {
  std::string path = root.get_name();
  for (const CLI::App* app = &root; !app->get_subcommands().empty();) {
    app = app->get_subcommands().front();
    absl::StrAppend(&path, " ", app->get_name());
  }
  return absl::InvalidArgumentError(
      absl::StrCat(absl::StrReplaceAll(problem, {{kShield, ""}}), ". See `", path, " --help`."));
}

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(const Command& root, std::vector<std::string> words) {
  CLI::App app(root.about, root.name);
  app.set_version_flag("--version", root.name + " " HOLDOUT_VERSION);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  app.get_formatter()->enable_footer_formatting(false);  // A wrapped example cannot be pasted.
#endif
  Declare(root, app);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  for (std::string& word : words) {
    const bool dashed =
        absl::StartsWith(word, "-") && !absl::StartsWith(word, "--") && word != "-h";
    if (dashed || absl::StartsWith(word, "[")) {
      word = absl::StrCat(kShield, word);
    }
  }
  std::reverse(words.begin(), words.end());  // The parser takes them from the back.
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return CommandLine();
  } catch (const CLI::ExtrasError&) {  // Its own message has the words backwards.
    return Misuse(app, "Not understood: " + absl::StrJoin(app.remaining(/*recurse=*/true), " "));
  } catch (const CLI::ParseError& error) {
    return Misuse(app, error.what());
  }
  CommandLine line;
  Collect(root, app, line);
  if (line.command->run != nullptr) return line;
  return Misuse(
      app, "A command is needed: " +
               absl::StrJoin(line.command->commands, ", ",
                             [](std::string* out, const Command& child) { *out += child.name; }));
}

}  // namespace holdout::cli
