#include "server/access/names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {

absl::Status CheckName(absl::string_view kind, absl::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("._-@", c);
  };
  if (!name.empty() && name.size() <= 64 && absl::ascii_isalnum(name[0]) &&
      std::all_of(name.begin(), name.end(), allowed)) {
    return absl::OkStatus();
  }
  return Invalid(
      "%s cannot name %s. Use 1 to 64 ASCII letters, digits and . _ - @, and start with a letter "
      "or a digit.",
      Quoted(name), kind);
}

absl::Status CheckRequestId(absl::string_view request_id) {
  if (request_id.size() <= 128 &&
      std::all_of(request_id.begin(), request_id.end(), absl::ascii_isprint)) {
    return absl::OkStatus();
  }
  return Invalid("A request id has at most 128 printable ASCII characters, unlike %s.",
                 Quoted(request_id));
}

}  // namespace holdout
