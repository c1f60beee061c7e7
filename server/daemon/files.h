// The daemon's small files.

#pragma once

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

#include "absl/status/statusor.h"

namespace holdout {

// FAILED_PRECONDITION: "Cannot ACTION PATH: CAUSE."
absl::Status Failure(absl::string_view action, const std::filesystem::path& path,
                     std::error_code error = {errno, std::generic_category()});

absl::StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path);

// Syncs `draft`, and renames it in one step that is synced too. A file that it replaces keeps its
// owner.
absl::Status RenameDurably(const std::filesystem::path& draft, const std::filesystem::path& path);

// The same for a new private file of one line.
absl::Status WriteSecret(const std::filesystem::path& path, const std::string& line);

}  // namespace holdout
