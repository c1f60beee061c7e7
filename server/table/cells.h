// How people and their programs spell numbers, booleans and missing values. Cells come trimmed.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "server/table/read_options.h"

namespace holdout {

// Takes exponents, infinities, thousands in groups of three, the typographic minus, a currency
// sign, and a percent sign, which divides by 100.
std::optional<double> ParseNumber(absl::string_view cell, DecimalMark mark);

// True or false in any letter case, in English or as a localized spreadsheet writes it.
std::optional<bool> ParseBoolean(absl::string_view cell);

// The same, and also yes/no, y/n, t/f and 1/0, for a column that is declared boolean.
std::optional<bool> ParseDeclaredBoolean(absl::string_view cell);

// The spellings of a missing cell in a column of any type, besides the empty one.
std::vector<std::string> MissingSpellings(const ReadOptions& options);

// Whether a cell means "missing" among numbers or booleans, although it could be a real text:
// "None", "-", a spreadsheet's error.
bool IsPlaceholder(absl::string_view cell);

}  // namespace holdout
