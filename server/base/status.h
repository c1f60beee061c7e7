// Passing errors up, and making the commonest kind.

#pragma once

#include <new>
#include <typeinfo>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"

#define RETURN_IF_ERROR(...) \
  HOLDOUT_RETURN_IF_ERROR(HOLDOUT_JOIN(macro_status_, __COUNTER__), __VA_ARGS__)

// ASSIGN_OR_RETURN(const int x, Parse(text)) declares or assigns x, or returns the error.
#define ASSIGN_OR_RETURN(target, ...) \
  HOLDOUT_ASSIGN_OR_RETURN(HOLDOUT_JOIN(macro_result_, __COUNTER__), target, __VA_ARGS__)

#define HOLDOUT_JOIN_EXPANDED(a, b) a##b
#define HOLDOUT_JOIN(a, b) HOLDOUT_JOIN_EXPANDED(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define HOLDOUT_RETURN_IF_ERROR(status, ...)                              \
  do {                                                                    \
    if (absl::Status status = (__VA_ARGS__); !status.ok()) return status; \
  } while (false)

#define HOLDOUT_ASSIGN_OR_RETURN(result, target, ...)  \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

namespace holdout {

// INVALID_ARGUMENT with a printf-style message, checked at compile time.
template <typename... Args>
absl::Status Invalid(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

// What `work` returns, which is a Status or a StatusOr, or INTERNAL if it throws. Only libraries
// do, and their messages may quote anything.
template <typename Work>
auto Caught(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::InternalError("The server ran out of memory.");
  } catch (const std::exception& error) {
    return absl::InternalError(absl::StrFormat("The server failed with %s.", typeid(error).name()));
  }
}

}  // namespace holdout
