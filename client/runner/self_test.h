// What a runner finds out about its sandbox before it takes any work.

#pragma once

#include "client/runner/workspace.h"

namespace holdout::cli {

// Tries each wall and each limit with a small program, and is FAILED_PRECONDITION if one does not
// hold. It returns the version of the sandbox's Python and its installed packages.
absl::StatusOr<std::string> TestSandbox(const Engine& engine, const Workspace& workspace,
                                        const std::function<bool()>& is_wanted);

}  // namespace holdout::cli
