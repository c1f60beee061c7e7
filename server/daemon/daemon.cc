#include "server/daemon/daemon.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/access/tokens.h"
#include "server/base/crypto.h"
#include "server/daemon/state_folder.h"
#include "server/rpc/server.h"
#include "server/store/analysts.h"
#include "server/store/sqlite_store.h"
#include "server/web/web_server.h"

namespace holdout {
namespace {

// The file is written before the hash commits, so a crash between the two leaves a first start to
// be done again, never a store whose token no one has.
absl::Status SetUpOwner(const Context& context, const StateFolder& folder, bool replace) {
  return context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const std::string hash, OwnerTokenHash(transaction));
    if (!hash.empty() && !replace) return absl::OkStatus();
    const std::string token = NewToken(context.random);
    RETURN_IF_ERROR(folder.WriteOwnerToken(token));
    spdlog::info("The owner's token is in {}", folder.owner_token().string());
    return SetOwnerTokenHash(transaction, HashToken(token));
  });
}

void WarnIfExposed(const std::string& address) {
  for (const char* loopback : {"127.", "[::1]:", "localhost:"}) {
    if (absl::StartsWith(address, loopback)) return;
  }
  spdlog::warn("Traffic is not encrypted, and {} is open to other machines.", address);
}

}  // namespace

absl::Status RunDaemon(const DaemonOptions& options) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("holdoutd"));
  // Debian's Abseil has this on, at a price for every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  constexpr rlimit kNoCore = {0, 0};  // A core dump would hold the rows.
  setrlimit(RLIMIT_CORE, &kNoCore);
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);  // Later threads inherit this.

  ASSIGN_OR_RETURN(const std::unique_ptr<StateFolder> folder, StateFolder::Open(options.state));
  const absl::StatusOr<std::unique_ptr<Store>> store = OpenSqliteStore(folder->database());
  if (!store.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat("Cannot open ", folder->database().string(), ". ", store.status().message()));
  }
  TableCache tables(**store);
  InFlight in_flight;
  SystemRandom random;
  FreshNoise fresh(random);
  StockedNoise noise(fresh);
  const Context context = {**store, tables, in_flight, random, noise, absl::Now};
  RETURN_IF_ERROR(SetUpOwner(context, *folder, options.replace_owner_token));

  ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> server,
                   RpcServer::Start(context, options.listen));
  WarnIfExposed(server->address());
  std::string ready = absl::StrCat("listening on ", server->address(), "\n");
  std::unique_ptr<WebServer> page;
  if (!options.http.empty()) {
    ASSIGN_OR_RETURN(page, WebServer::Start(context, options.http));
    WarnIfExposed(page->address());
    absl::StrAppend(&ready, "page on http://", page->address(), "/\n");
  }
  std::cout << ready << std::flush;

  constexpr timespec kHealthInterval = {.tv_sec = 0, .tv_nsec = 250'000'000};
  while (sigtimedwait(&stop_signals, nullptr, &kHealthInterval) < 0) {
    server->SetServing(context.store.Healthy());
  }
  spdlog::info("Stopping");
  return absl::OkStatus();
}

}  // namespace holdout
