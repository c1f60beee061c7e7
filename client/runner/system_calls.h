// The system calls that a package may not make under bubblewrap.

#pragma once

#include <string>

namespace holdout::cli {

// A seccomp program, as `bwrap --seccomp` reads it.
std::string SystemCallFilter();

}  // namespace holdout::cli
