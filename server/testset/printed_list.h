// A list in one cell, as JSON writes it or as Python and numpy print it.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace holdout {

struct PrintedList {
  std::vector<std::string> items;
  bool has_text = false;  // Otherwise it is empty, or holds only numbers and booleans.
};

// As in ["a", 1], ['a' 'b'] or array([1, 2]). A tuple or a set counts only if it has text, since
// (1, 2) is as likely a point.
std::optional<PrintedList> ParsePrintedList(absl::string_view cell);

}  // namespace holdout
