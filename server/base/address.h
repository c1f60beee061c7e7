#pragma once

#include <string>

#include "absl/strings/numbers.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {

struct Address {
  std::string host;
  int port = 0;
};

inline absl::StatusOr<Address> ParseAddress(absl::string_view flag, const std::string& text) {
  const size_t colon = text.rfind(':');
  Address address = {text.substr(0, colon)};
  if (colon == 0 || colon == std::string::npos ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return Invalid("%s takes HOST:PORT, such as 127.0.0.1:50051, not %s.", flag, Quoted(text));
  }
  return address;
}

inline absl::Status CannotListen(absl::string_view flag, absl::string_view address) {
  return absl::UnavailableError(
      absl::StrFormat("Cannot listen on %s: the port is in use, or the address is not this "
                      "machine's. Choose another with %s.",
                      address, flag));
}

}  // namespace holdout
