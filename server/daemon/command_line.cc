#include <CLI/CLI.hpp>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "server/daemon/daemon.h"
#include "server/daemon/maintenance.h"
#include "server/daemon/state_folder.h"
#include "server/monitor/log.h"

namespace holdout {
namespace {

void SetUpProcess() {
  constexpr rlimit kNoCore = {0, 0};  // A core dump would hold the rows.
  setrlimit(RLIMIT_CORE, &kNoCore);
  if (rlimit files = {}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65'536));
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // Otherwise each thread's own heap keeps the large blocks that it has freed.
  mallopt(M_MMAP_THRESHOLD, 3 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_ARENA_MAX, 2 * static_cast<int>(std::thread::hardware_concurrency()));
  std::signal(SIGPIPE, SIG_IGN);
  umask(S_IRWXG | S_IRWXO);       // SQLite makes files of its own.
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, as on a full disk.
  // Debian's Abseil has this on, at a price for every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

void DeclareFlags(CLI::App& app, DaemonOptions& options) {
  const auto flag = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->capture_default_str()->type_name(type);
  };
  flag("--state", options.state, "DIR", "The folder of the store, its key and owner.token");
  flag("--key-file", options.key_file, "FILE",
       "The key that encrypts the rows. Default: DIR/holdout.key");
  flag("--database", options.database, "URL",
       "postgresql://... for replicas, or an SQLite file. Default: DIR/holdout.db")
      ->envname("HOLDOUT_DATABASE");
  flag("--remember", options.remember, "FILE",
       "A file in which several servers keep the splits and purses of their benchmarks' rows");
  flag("--cache-memory", options.cache_bytes, "SIZE",
       "The memory for datasets' rows, such as 8GB. Default: half of the machine's")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->default_str("");

  flag("--listen", options.listen, "HOST:PORT", "The address to serve on; port 0 picks a free one");
  flag("--http", options.http, "HOST:PORT", "Also serve the competitions' page here");
  flag("--http-admin", options.http_admin, "HOST:PORT",
       "Also serve the host's page here. It needs TLS or a loopback address");
  flag("--trusted-proxy", options.trusted_proxies, "ADDRESS",
       "A proxy before the page, whose X-Forwarded-For names the visitor")
      ->allow_extra_args(false)
      ->default_str("");
  flag("--metrics", options.metrics, "HOST:PORT", "Also serve /metrics, /healthz and /readyz here");
  CLI::Option* certificate = flag("--tls-cert", options.tls_certificate, "FILE",
                                  "A PEM certificate chain, for TLS on every port");
  certificate->needs(flag("--tls-key", options.tls_key, "FILE", "The certificate's private key")
                         ->needs(certificate));
  app.add_flag("--plaintext", options.plaintext, "Listen beyond loopback without TLS")
      ->envname("HOLDOUT_PLAINTEXT")
      ->excludes(certificate);

  flag("--max-in-flight", options.limits.in_flight, "N",
       "The most requests that one token may have under way")
      ->check(CLI::Range(1, 1'000'000).description(""));
  flag("--max-rate", options.limits.rate, "N",
       "The most requests that one token may send in a second")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  flag("--upload-memory", options.limits.upload_bytes, "SIZE",
       "The memory for reading and scoring analysts' files. Files that do not fit wait their turn")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->default_str("4GB");
  flag("--drain-delay", options.drain_delay, "SECONDS",
       "After SIGTERM, go on serving this long, but as not ready")
      ->check(CLI::Range(0.0, 3600.0).description(""));
  flag("--drain-timeout", options.drain_timeout, "SECONDS",
       "After that delay, give the calls under way this long to finish")
      ->check(CLI::Range(0.0, 3600.0).description(""));
  app.add_flag("--stop-with-input", options.stop_with_input,
               "Also stop when standard input ends or has something to read");
  const std::map<std::string, LogLevel> levels = {{"debug", LogLevel::kDebug},
                                                  {"info", LogLevel::kInfo},
                                                  {"warning", LogLevel::kWarning},
                                                  {"error", LogLevel::kError}};
  app.add_option_function<std::string>(
         "--log-level", [levels](const std::string& name) { SetLogLevel(levels.at(name)); },
         "Default: info. At debug, each request is logged")
      ->type_name("LEVEL")
      ->check(CLI::IsMember(levels));
}

}  // namespace

int Main(int argc, char** argv, const Sources& sources) try {
  DaemonOptions options;
  std::string file;
  CLI::App app("The Holdout server: keeps a test set honest while people keep asking it questions.",
               "holdoutd");
  app.set_version_flag("--version", "holdoutd " HOLDOUT_VERSION);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  app.get_formatter()->enable_footer_formatting(false);  // A wrapped example cannot be pasted.
#endif
  app.fallthrough()->require_subcommand(0, 1);
  DeclareFlags(app, options);
  app.footer(
      "Examples:\n  holdoutd --state holdout-state --http 127.0.0.1:8080\n"
      "  holdoutd --state holdout-state --listen 0.0.0.0:50051 --tls-cert cert.pem --tls-key "
      "key.pem");
  const auto add_command = [&](const std::string& name, const char* about, const char* example) {
    return app.add_subcommand(name, about)->footer("Examples:\n  holdoutd " + name + " " + example);
  };
  const CLI::App* verify =
      add_command("verify", "Recompute every balance from the ledger. The server may be running",
                  "--state holdout-state");
  CLI::App* backup =
      add_command("backup", "Copy the store to a new file. The server may be running",
                  "--state holdout-state monday.db");
  CLI::App* restore =
      add_command("restore", "Fill an absent store from a backup, which rewinds every budget",
                  "--state new-state --key-file holdout.key monday.db");
  const CLI::App* init =
      add_command("init", "Make the key, the store and the owner's token, and exit",
                  "--state secrets --database postgresql:///holdout");
  const CLI::App* move = add_command("move", "Move the store in the state folder to --database",
                                     "--state holdout-state --database postgresql:///holdout");
  const CLI::App* replace = add_command(
      "replace-owner-token", "Write a new owner.token, and end the old one. Stop the server first",
      "--state holdout-state");
  const CLI::App* rotate =
      add_command("rotate-key", "Encrypt the store under a new key. Stop the server first",
                  "--state holdout-state");
  for (CLI::App* command : {backup, restore})
    command->add_option("FILE", file, "The backup")->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  SetUpProcess();
  absl::Status status = [&] {
    if (*init) return RunInit(options);
    if (*replace) return RunReplaceOwnerToken(options);
    if (*rotate) return RunRotateKey(options);
    if (*move) return RunMove(options);
    if (*verify) return RunVerify(options);
    if (*backup) return RunBackup(options, file);
    return *restore ? RunRestore(options, file) : RunDaemon(options, sources);
  }();
  if (!app.get_subcommands().empty() && !*init) status.Update(GiveBackToTheService(options.state));
  if (status.ok()) return 0;
  std::cerr << "holdoutd: " << status.message() << "\n";
  return absl::IsInvalidArgument(status) ? 2 : 1;
} catch (const std::exception& error) {
  std::cerr << "holdoutd: " << error.what() << "\n";
  return 1;
}

}  // namespace holdout
