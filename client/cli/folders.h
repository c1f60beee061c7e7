// A folder as a package.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace holdout::cli {

// Sorted, and relative to the folder. It leaves out hidden files and folders, such as .git, and
// __pycache__. It refuses more than a package may hold.
absl::StatusOr<std::vector<std::filesystem::path>> FilesIn(const std::filesystem::path& folder);

// A tar archive of those. The same files always give the same bytes.
absl::StatusOr<std::string> PackFolder(const std::filesystem::path& folder);

}  // namespace holdout::cli
