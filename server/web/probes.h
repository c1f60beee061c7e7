#pragma once

#include <atomic>
#include <memory>

#include "server/web/http_server.h"

namespace holdout {

// Serves /metrics, /healthz and /readyz. Both flags must outlive the server.
absl::StatusOr<std::unique_ptr<HttpServer>> StartProbes(const std::atomic<bool>& alive,
                                                        const std::atomic<bool>& ready,
                                                        const Endpoint& endpoint);

}  // namespace holdout
