// What `holdout login` remembers: a JSON file that only its user can read. Python reads it too.

#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "holdout/client.h"

namespace holdout::cli {

// holdout/login.json under XDG_CONFIG_HOME or ~/.config. Empty if neither is known.
std::filesystem::path LoginFile();

// Fills in what `options` lacks from the login, unless that is for another server than the one
// named. The result is a sentence to add if the token is then found missing, or is empty.
absl::StatusOr<std::string> ApplyLogin(bool server_is_named, ClientOptions& options);

absl::Status WriteLogin(const ClientOptions& options);

}  // namespace holdout::cli
