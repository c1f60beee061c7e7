// What `holdout login` remembers: a JSON file that only its user can read. Python reads it too.

#pragma once

#include <filesystem>
#include <optional>

#include "absl/status/statusor.h"
#include "holdout/client.h"

namespace holdout::cli {

// holdout/login.json under XDG_CONFIG_HOME or ~/.config. Empty if neither is known.
std::filesystem::path LoginFile();

// The server, token and TLS settings that are saved, if any are.
absl::StatusOr<std::optional<ClientOptions>> ReadLogin();
absl::Status WriteLogin(const ClientOptions& options);

}  // namespace holdout::cli
