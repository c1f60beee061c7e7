// The log: one JSON object a line, on standard error. It must never hold a row, a query, a token or
// a message that may quote one.

#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <variant>

#include "absl/strings/string_view.h"

namespace holdout {

enum class LogLevel { kDebug, kInfo, kWarning, kError };

// Less than this is dropped. It is kInfo at first.
void SetLogLevel(LogLevel least);

using LogField = std::pair<const char*, std::variant<absl::string_view, double>>;

void Log(LogLevel level, absl::string_view message, std::initializer_list<LogField> fields = {});

}  // namespace holdout
