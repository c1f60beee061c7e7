#include "client/cli/login.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "absl/strings/str_cat.h"

namespace holdout::cli {
namespace {

absl::StatusOr<std::optional<ClientOptions>> ReadLogin() {
  std::ifstream file(LoginFile());
  if (!file) return std::nullopt;
  try {
    const nlohmann::json saved = nlohmann::json::parse(file);
    return ClientOptions{.server = saved.at("server"),
                         .token = saved.at("token"),
                         .tls = saved.value("tls", false),
                         .tls_ca = saved.value("tls_ca", "")};
  } catch (const std::exception&) {  // Its message could quote the token.
    return absl::InvalidArgumentError(absl::StrCat(
        LoginFile().string(), " is damaged. Run `holdout login` again, or `holdout logout`."));
  }
}

}  // namespace

std::filesystem::path LoginFile() {
  const auto folder = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (folder("XDG_CONFIG_HOME").is_absolute())
    return folder("XDG_CONFIG_HOME") / "holdout/login.json";
  return folder("HOME").empty() ? "" : folder("HOME") / ".config/holdout/login.json";
}

absl::StatusOr<std::string> ApplyLogin(bool server_is_named, ClientOptions& options) {
  const absl::StatusOr<std::optional<ClientOptions>> saved = ReadLogin();
  if (!saved.ok()) return saved.status();  // It may have asked for TLS.
  if (!saved->has_value()) return "";
  const ClientOptions& login = **saved;
  if (server_is_named && options.server != login.server)
    return options.token.empty() ? absl::StrCat(" Your login is for ", login.server, ".") : "";
  options.server = login.server;
  options.tls = options.tls || login.tls;
  if (options.tls_ca.empty()) options.tls_ca = login.tls_ca;
  if (!options.token.empty()) return "";
  // A job whose secret is not set must not act as whoever is logged in.
  if (std::getenv("HOLDOUT_TOKEN") != nullptr) return " HOLDOUT_TOKEN is set, but empty.";
  options.token = login.token;
  return "";
}

absl::Status WriteLogin(const ClientOptions& options) {
  const std::filesystem::path path = LoginFile();
  if (path.empty())
    return absl::FailedPreconditionError("Set HOME, so that the login has a place.");
  const nlohmann::json saved = {
      {"server", options.server},
      {"token", options.token},
      {"tls", options.tls},
      {"tls_ca", options.tls_ca.empty() ? "" : std::filesystem::absolute(options.tls_ca).string()}};
  const std::string text = saved.dump(2) + "\n";

  std::error_code ignored;  // The next step fails with the same cause.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());  // With mode 600.
  const bool written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) &&
                       rename(draft.c_str(), path.c_str()) == 0;
  const std::error_code cause(errno, std::generic_category());
  if (file >= 0) close(file);
  if (written) return absl::OkStatus();
  std::filesystem::remove(draft, ignored);
  return absl::InternalError(
      absl::StrCat("Cannot write ", path.string(), ": ", cause.message(), "."));
}

}  // namespace holdout::cli
