#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/command.h"

namespace holdout::cli {

struct CommandLine {
  const Command* command = nullptr;  // Null if help or the version was asked for, and printed.
  Arguments arguments;
};

// The parameters of `root` are accepted anywhere on the line. The result points into `root`.
absl::StatusOr<CommandLine> ParseCommandLine(const Command& root, std::vector<std::string> words);

}  // namespace holdout::cli
