// Text for people.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout::cli {

// With control characters and invalid bytes escaped, so that no user's text can steer a terminal.
std::string Printable(absl::string_view text);

// The same, but line ends stay.
std::string PrintableLines(absl::string_view text);

// Cut after `most` characters, with "..." if it was longer.
std::string Shortened(absl::string_view text, size_t most);

// Broken into lines at spaces, and ended with one.
std::string Wrap(absl::string_view text);

// Aligned lines of printable cells. The first row is the heading.
using Rows = std::vector<std::vector<std::string>>;
std::string Tabulate(const Rows& rows);

// Without the columns that have nothing below their heading.
Rows WithoutEmptyColumns(Rows rows);

// Redraws a bar on standard error, if that is a terminal.
void DrawProgress(absl::string_view doing, int64_t done, int64_t total);

// Wipes the bar, if there is one.
void ClearProgress();

}  // namespace holdout::cli
