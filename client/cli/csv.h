#pragma once

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace holdout::cli {

// A cell that a program reads back as exactly `text`.
inline std::string CsvCell(absl::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == absl::string_view::npos) return std::string(text);
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

// A cell that a spreadsheet shows as text: what it would run as a formula gets a leading '.
inline std::string SpreadsheetCell(absl::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != absl::string_view::npos && absl::StrContains("=+-@", text[first]);
  return CsvCell(absl::StrCat(formula ? "'" : "", text));
}

}  // namespace holdout::cli
