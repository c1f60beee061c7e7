#include "server/web/probes.h"

#include <httplib.h>

#include "server/monitor/metrics.h"

namespace holdout {

absl::StatusOr<std::unique_ptr<HttpServer>> StartProbes(const std::atomic<bool>& alive,
                                                        const std::atomic<bool>& ready,
                                                        const Endpoint& endpoint) {
  auto server = std::make_unique<HttpServer>(endpoint, 4);
  const auto add_probe = [&](const char* path, const std::atomic<bool>& good) {
    server->Get(path, [&good](const httplib::Request& /*request*/, httplib::Response& response) {
      response.status = good ? 200 : 503;
      response.set_content(response.status == 200 ? "yes\n" : "no\n", "text/plain");
    });
  };
  add_probe("/healthz", alive);
  add_probe("/readyz", ready);
  server->Get("/metrics",
              [&ready](const httplib::Request& /*request*/, httplib::Response& response) {
                response.set_content(MetricsText(ready), "text/plain; version=0.0.4");
              });
  RETURN_IF_ERROR(server->Start());
  return server;
}

}  // namespace holdout
