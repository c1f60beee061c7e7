#include <CLI/CLI.hpp>

#include <iostream>

#include "server/daemon/daemon.h"

int main(int argc, char** argv) try {
  holdout::DaemonOptions options;
  CLI::App app("The Holdout server: keeps a test set honest while people keep asking it questions.",
               "holdoutd");
  app.set_version_flag("--version", "holdoutd " HOLDOUT_VERSION);
  app.add_option("--state", options.state, "The folder of the store and owner.token")
      ->type_name("DIR")
      ->capture_default_str();
  app.add_option("--listen", options.listen, "The address to serve on; port 0 picks a free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--http", options.http, "Also serve the competitions' page here")
      ->type_name("HOST:PORT");
  app.add_flag("--replace-owner-token", options.replace_owner_token,
               "Write a new owner.token, and end the old one");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const absl::Status status = holdout::RunDaemon(options);
  if (status.ok()) return 0;
  std::cerr << "holdoutd: " << status.message() << "\n";
  return absl::IsInvalidArgument(status) ? 2 : 1;
} catch (const std::exception& error) {
  std::cerr << "holdoutd: " << error.what() << "\n";
  return 1;
}
