#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace holdout {

// The bytes [begin, end) of an expression's text.
struct TextSpan {
  size_t begin = 0;
  size_t end = 0;
};

// INVALID_ARGUMENT, saying "character N: problem" and then showing the text with `place` marked.
absl::Status ErrorAt(absl::string_view text, TextSpan place, absl::string_view problem);

}  // namespace holdout
