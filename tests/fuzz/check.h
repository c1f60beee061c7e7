#pragma once

#include <cstdlib>

#include "absl/status/status.h"
#include "server/base/wording.h"

namespace holdout::fuzz {

// Whether it is OK. Any other outcome must be a refusal of bad input, in valid UTF-8.
inline bool Check(const absl::Status& status) {
  if (!status.ok() && (!absl::IsInvalidArgument(status) || FirstInvalidUtf8(status.message())))
    std::abort();
  return status.ok();
}

}  // namespace holdout::fuzz
