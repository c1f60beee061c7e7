#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/context.h"

namespace holdout {

// The competitions' page and the routes behind it, which docs/competitions.md lists. It serves
// until destroyed.
class WebServer {
 public:
  // `address` is HOST:PORT, and port 0 picks a free one. `context` must outlive the server.
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(const Context& context,
                                                          const std::string& address);

  virtual ~WebServer() = default;

  // With the port that was bound.
  virtual const std::string& address() const = 0;
};

}  // namespace holdout
