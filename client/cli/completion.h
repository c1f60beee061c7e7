// Shell completion. Each shell's script passes the line to `holdout __complete`.

#pragma once

#include <string>
#include <vector>

#include "client/cli/command.h"

namespace holdout::cli {

// The commands, flags or choices that the last of `words` may become. None means a file or free
// text.
std::vector<std::string> Complete(const Command& root, std::vector<std::string> words);

}  // namespace holdout::cli
