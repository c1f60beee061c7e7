#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "server/table/read_options.h"

namespace holdout {

// The text as valid UTF-8 with no byte-order mark. With no `encoding`, it recognizes UTF-8, UTF-16
// and UTF-32, and takes anything else for Windows-1252, with a warning.
absl::StatusOr<std::string> ToUtf8(std::string bytes, const std::string& encoding,
                                   Warnings& warnings);

}  // namespace holdout
