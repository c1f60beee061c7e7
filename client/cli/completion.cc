#include "client/cli/completion.h"

#include <algorithm>
#include <iostream>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/cli/invocation.h"
#include "client/cli/values.h"
#include "completion_scripts.h"

namespace holdout::cli {
namespace {

template <typename Item>
const Item* Named(const std::vector<Item>& items, const std::string& name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

std::vector<std::string> ChoicesOf(const Parameter& parameter) {
  return absl::StrSplit(parameter.choices, '|', absl::SkipEmpty());
}

absl::Status PrintScript(const Invocation& call) {
  const std::map<std::string, const char*> scripts = {
      {"bash", kBashCompletion}, {"fish", kFishCompletion}, {"zsh", kZshCompletion}};
  const auto script = scripts.find(call.Text("SHELL"));
  if (script == scripts.end()) return BadValue("SHELL", "bash|fish|zsh", call.Text("SHELL"));
  std::cout << script->second;
  return absl::OkStatus();
}

}  // namespace

std::vector<std::string> Complete(const Command& root, std::vector<std::string> words) {
  if (words.empty()) words.emplace_back();
  const std::string typed = words.back();
  words.pop_back();

  const Command* command = &root;
  Parameters parameters = root.parameters;
  std::optional<Parameter> awaiting;  // The flag whose value comes next.
  for (const std::string& word : words) {
    if (word == "=" || word == ":") {  // Bash cuts words at these.
      if (!awaiting) awaiting.emplace();
    } else if (awaiting) {
      awaiting.reset();
    } else if (const Command* child = Named(command->commands, word)) {
      command = child;
      parameters = parameters + child->parameters;
    } else if (const Parameter* flag = Named(parameters, word); flag && !flag->value.empty()) {
      awaiting = *flag;
    }
  }

  std::vector<std::string> found;
  if (awaiting) {
    found = ChoicesOf(*awaiting);
  } else if (absl::StartsWith(typed, "-")) {
    for (const Parameter& parameter : parameters) found.push_back(parameter.name);
    found.emplace_back("--help");
    if (command == &root) found.emplace_back("--version");
  } else if (!command->commands.empty()) {
    for (const Command& child : command->commands) found.push_back(child.name);
  } else if (!command->parameters.empty() && command->parameters[0].value.empty()) {
    found = ChoicesOf(command->parameters[0]);
  }
  std::erase_if(found, [&](const std::string& word) { return !absl::StartsWith(word, typed); });
  return found;
}

Command CompletionCommand() {
  return {"completion",
          "Print the script with which a shell completes commands and flags",
          "source <(holdout completion bash)",
          {{"SHELL", "", "", Parameter::kRequired, "bash|fish|zsh"}},
          PrintScript,
          {},
          /*uses_login=*/false};
}

}  // namespace holdout::cli
