// What a name or a request id may be.

#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace holdout {

// A name that passes is safe in a log, a shell, a URL and a spreadsheet.
absl::Status CheckName(absl::string_view kind, absl::string_view name);

absl::Status CheckRequestId(absl::string_view request_id);

}  // namespace holdout
