#pragma once

#include <memory>

#include "server/access/context.h"
#include "server/web/http_server.h"

namespace holdout {

// The competitions' page and the routes behind it, which docs/competitions.md lists. `context` must
// outlive the server.
absl::StatusOr<std::unique_ptr<HttpServer>> StartPage(const Context& context,
                                                      const Endpoint& endpoint);

}  // namespace holdout
