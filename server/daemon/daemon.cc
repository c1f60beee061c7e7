#include "server/daemon/daemon.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "server/benchmark/packages.h"
#include "server/competition/submissions/packages.h"
#include "server/daemon/endpoints.h"
#include "server/daemon/state.h"
#include "server/daemon/state_folder.h"
#include "server/monitor/log.h"
#include "server/rpc/server.h"
#include "server/store/drafts.h"
#include "server/web/page.h"
#include "server/web/probes.h"

namespace holdout {
namespace {

// Later threads inherit the mask, so only sigtimedwait sees these.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Waits a moment for the word to stop. A parent that holds our standard input gives it by dying.
bool IsToldToStop(const DaemonOptions& options, const sigset_t& stop_signals) {
  constexpr timespec kMoment = {.tv_sec = 0, .tv_nsec = 250'000'000};
  if (!options.stop_with_input) return sigtimedwait(&stop_signals, nullptr, &kMoment) >= 0;
  constexpr timespec kNoWait = {};
  pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  return ppoll(&input, 1, &kMoment, nullptr) > 0 ||
         sigtimedwait(&stop_signals, nullptr, &kNoWait) >= 0;
}

absl::Status ServeUntilStopped(const DaemonOptions& options, const Endpoints& endpoints,
                               const Context& context, const sigset_t& stop_signals) {
  std::atomic<bool> alive = true;
  std::atomic<bool> ready = true;
  std::unique_ptr<HttpServer> probes;
  std::unique_ptr<HttpServer> page;
  std::unique_ptr<HttpServer> hosts_page;
  ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> server,
                   RpcServer::Start(context, endpoints.rpc));
  std::string places = absl::StrCat("listening on ", server->address(), "\n");
  if (endpoints.page) {
    ASSIGN_OR_RETURN(page, StartPage(context, Page::kPublic, *endpoints.page));
    absl::StrAppend(&places, "page on ", page->url(), "\n");
  }
  if (endpoints.hosts_page) {
    ASSIGN_OR_RETURN(hosts_page, StartPage(context, Page::kHosts, *endpoints.hosts_page,
                                           page ? page->url() : ""));
    absl::StrAppend(&places, "owner's page at ", hosts_page->url(), "\n");
  }
  if (endpoints.metrics) {
    ASSIGN_OR_RETURN(probes, StartProbes(alive, ready, *endpoints.metrics));
    absl::StrAppend(&places, "metrics on ", probes->url(), "metrics\n");
  }
  Log(LogLevel::kInfo, "Serving.", {{"address", server->address()}, {"version", HOLDOUT_VERSION}});
  std::cout << places << std::flush;

  absl::Notification stopped;
  const std::jthread sweeper([&] {
    do {
      context.store.Tend();
      context.tables.DropDeleted().IgnoreError();
      SweepLooseParts(context.store).IgnoreError();
    } while (!stopped.WaitForNotificationWithTimeout(absl::Seconds(5)));
  });

  while (!IsToldToStop(options, stop_signals)) {
    alive = context.store.Healthy();
    server->SetServing(ready = context.store.Reachable() && !server->IsFull());
  }
  stopped.Notify();
  Log(LogLevel::kInfo, "Draining.");
  server->SetServing(ready = false);
  absl::SleepFor(absl::Seconds(options.drain_delay));
  // Some scans cannot be cancelled, but all can be killed.
  alarm(static_cast<unsigned>(options.drain_timeout) + 5);
  const std::jthread closer([&] {
    page.reset();
    hosts_page.reset();
  });
  server->Drain(absl::Seconds(options.drain_timeout));
  return absl::OkStatus();
}

}  // namespace

absl::Status RunDaemon(const DaemonOptions& options, const Sources& sources) {
  const sigset_t stop_signals = BlockStopSignals();
  ASSIGN_OR_RETURN(const Endpoints endpoints, EndpointsOf(options));
  ASSIGN_OR_RETURN(const std::unique_ptr<StateFolder> folder, StateFolder::Open(options.state));
  ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, OpenState(options));
  TableCache tables(*store, options.cache_bytes);
  SessionQueues queues;
  Gate gate(options.limits);
  FreshNoise fresh(sources.random_for_noise);
  StockedNoise noise(fresh);
  Context context = {*store, tables, queues, gate, sources.random, noise, sources.now};
  context.test_sets = {FindBenchmarkForRuns, FindCompetitionForRuns};
  if (!options.remember.empty()) {
    const auto remembered = RowMemory::Open(options.remember);
    if (!remembered.ok())
      return Invalid("Cannot open %s. %s", options.remember, remembered.status().message());
    context.remembered = *remembered;
  }
  RETURN_IF_ERROR(ServeUntilStopped(options, endpoints, context, stop_signals));
  Log(LogLevel::kInfo, "Stopped.");
  return absl::OkStatus();
}

}  // namespace holdout
