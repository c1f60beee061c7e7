// Cells of the CSV files that the server and the CLI write.

#pragma once

#include <array>
#include <charconv>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/table/records.h"

namespace holdout {

// The shortest digits that read back as the same number, or an empty cell.
template <typename Number>
std::string NumberCell(bool present, Number number) {
  std::array<char, 32> digits = {};
  if (!present) return "";
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

// Leading apostrophes are passed over, so that SpreadsheetText undoes SpreadsheetCell for any text.
inline bool LooksLikeAFormula(absl::string_view text) {
  const size_t first = text.find_first_not_of("' \t\r\n");
  return first != absl::string_view::npos && absl::StrContains("=+-@", text[first]);
}

// A cell that a spreadsheet shows as text: what it would run as a formula gets a leading '.
inline std::string SpreadsheetCell(absl::string_view text) {
  return CsvCell(absl::StrCat(LooksLikeAFormula(text) ? "'" : "", text));
}

// The text of a cell that has been read, without that apostrophe.
inline absl::string_view SpreadsheetText(absl::string_view cell) {
  return LooksLikeAFormula(cell) ? absl::StripPrefix(cell, "'") : cell;
}

}  // namespace holdout
