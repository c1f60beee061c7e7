#pragma once

#include <cstddef>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/query/builder.h"
#include "server/query/program.h"

namespace holdout {

inline constexpr size_t kMaxExpressionBytes = 256 << 10;
inline constexpr int kMaxNesting = 200;

// Parses and checks an expression of the language in docs/query-language.md. An error is
// INVALID_ARGUMENT and points at the place. A program that compiles cannot fail on any row.
absl::StatusOr<Program> Compile(absl::string_view text, const Scope& scope);

}  // namespace holdout
