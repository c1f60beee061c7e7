// When two pieces of UTF-8 text count as the same.

#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace holdout {

bool IsAscii(absl::string_view text);

// Without the white space, no-break spaces and NULs at either end.
absl::string_view Trim(absl::string_view text);

// Trimmed, in Unicode form NFC, with "\n" for every line end.
std::string NormalizeText(absl::string_view text);

std::string FoldCase(absl::string_view text);

// The parts between white space of any kind, as Python's str.split() gives them.
std::vector<absl::string_view> SplitWords(absl::string_view text);

// The same for two names that differ only in case, in spacing, or in what cannot be seen.
std::string NameKey(absl::string_view name);

// A finite, normal double that stands for the normalized text. A text column holds only these, so
// a scan compares text as it does numbers, in the same time whether or not any row matches. Two
// different texts share a fingerprint with probability 2^-62. Stores hold them: never change it.
double Fingerprint(absl::string_view text);

}  // namespace holdout
