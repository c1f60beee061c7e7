#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/context.h"

namespace holdout {

// The services, with reflection and the standard health service. It serves until destroyed, and
// then gives calls under way a few seconds to finish.
class RpcServer {
 public:
  // `address` is HOST:PORT, and port 0 picks a free one. `context` must outlive the server.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(const Context& context,
                                                          const std::string& address);

  virtual ~RpcServer() = default;

  // With the port that was bound.
  virtual const std::string& address() const = 0;

  // What the health service reports.
  virtual void SetServing(bool serving) = 0;
};

}  // namespace holdout
