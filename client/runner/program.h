// Running another program, with a bound on what is kept of its output.

#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace holdout::cli {

using Path = std::filesystem::path;
using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Launch {
  Words command;
  std::string input = {};  // At most 64 KiB.
  // It gets this process's environment without HOLDOUT_*, or else none at all.
  bool inherits_environment = true;
  // Standard output goes to this file. Without one, it is part of the log.
  Path output = {};
  int64_t most_output = 0;
  // Is asked about a hundred times a second. The program is killed once it returns false.
  std::function<bool(pid_t)> goes_on = {};
};

struct Exit {
  std::optional<int> status;  // Unset if it was killed here. A signal's is 128 and its number.
  bool wrote_too_much = false;
  std::string log;  // The end of it, a little under a mebibyte, as printable text.
};

// The program dies with the calling thread.
absl::StatusOr<Exit> RunProgram(const Launch& launch);
// Its log, or an error that quotes that unless it exits with 0.
absl::StatusOr<std::string> OutputOf(const Launch& launch);

}  // namespace holdout::cli
