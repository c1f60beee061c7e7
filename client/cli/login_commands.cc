#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "client/cli/invocation.h"
#include "client/cli/login.h"
#include "holdout/competitions.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

// From standard input, so that it stays out of the shell's history.
std::string ReadToken(const std::string& server) {
  std::string line;
  if (isatty(STDIN_FILENO) == 0) {
    std::getline(std::cin, line);
  } else if (const char* typed = getpass(absl::StrCat("Token for ", server, ": ").c_str())) {
    line = typed;
  }
  return std::string(absl::StripAsciiWhitespace(absl::StripPrefix(line, "\xEF\xBB\xBF")));
}

// What the token reaches, in words. It fails if the server does not know the token.
absl::StatusOr<std::string> DescribeReach(const Client& client) {
  const auto datasets = client.ListDatasets();  // Denied to a team.
  if (!datasets.ok() && !absl::IsPermissionDenied(datasets.status())) return datasets.status();
  const auto competitions = Competitions(client).List();  // Denied to an analyst.
  if (!datasets.ok() && !competitions.ok()) return competitions.status();
  std::string text;
  const auto list = [&](const char* heading, const auto& items) {
    if (!items.ok() || items->empty()) return;
    const auto name = [](std::string* out, const auto& item) { *out += item.name(); };
    absl::StrAppend(&text, heading, absl::StrJoin(*items, ", ", name), ".\n");
  };
  list("Datasets: ", datasets);
  list("Competitions: ", competitions);
  return text;
}

absl::Status LogIn(const Invocation& call) {
  ClientOptions options = call.options();
  if (call.Has("SERVER")) options.server = call.Text("SERVER");
  if (!call.Has("--token")) options.token = ReadToken(options.server);
  if (options.token.empty())
    return absl::InvalidArgumentError("No token was given. Type it, or pass it on standard input.");
  // A new token for the same server keeps its TLS settings, and a damaged login is replaced.
  ApplyLogin(true, options).IgnoreError();
  const absl::StatusOr<Client> client = Client::Connect(options);
  ASSIGN_OR_RETURN(const std::string reach, client.ok() ? DescribeReach(*client) : client.status());
  if (absl::Status status = WriteLogin(options); !status.ok()) return status;

  const auto warn_if_other = [](const char* variable, const std::string& saved) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0' && value != saved)
      std::cerr << "Warning: " << variable << " overrides the login until you unset it.\n";
  };
  warn_if_other("HOLDOUT_SERVER", options.server);
  warn_if_other("HOLDOUT_TOKEN", options.token);
  return call.ShowDone(absl::OkStatus(),
                       absl::StrCat("Logged in to ", options.server, ".\n", reach));
}

absl::Status LogOut(const Invocation& call) {
  std::error_code error;
  const bool removed = std::filesystem::remove(LoginFile(), error);
  if (error) {
    return absl::InternalError(
        absl::StrCat("Cannot remove ", LoginFile().string(), ": ", error.message(), "."));
  }
  return call.ShowDone(absl::OkStatus(), removed ? "Logged out. The token itself is still valid.\n"
                                                 : "You were not logged in.\n");
}

}  // namespace

std::vector<Command> LoginCommands() {
  return {{.name = "login",
           .about = "Remember a server and a token, which it asks for or reads from standard input",
           .example = "holdout login holdout.example.org:50051 --tls\n"
                      "holdout login < holdout-state/owner.token",
           .parameters = {{"SERVER", "",
                           "HOST:PORT. Default: as for --server, but not the last login's"}},
           .run = LogIn,
           .uses_login = false},
          {.name = "logout",
           .about = "Forget the server and the token that login saved",
           .example = "holdout logout",
           .run = LogOut,
           .uses_login = false}};
}

}  // namespace holdout::cli
