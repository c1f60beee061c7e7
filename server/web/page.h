#pragma once

#include <memory>

#include "server/access/context.h"
#include "server/web/http_server.h"

namespace holdout {

enum class Page { kPublic, kHosts };

// Serves one of the two pages, and the routes behind it. `context` must outlive the server. The
// owner's page shows `public_url`, for the teams.
absl::StatusOr<std::unique_ptr<HttpServer>> StartPage(const Context& context, Page page,
                                                      const Endpoint& endpoint,
                                                      const std::string& public_url = "");

}  // namespace holdout
