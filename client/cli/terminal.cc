#include "client/cli/terminal.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace holdout::cli {
namespace {

bool progress_drawn = false;

// The character at `at`, which moves past it. Negative for invalid bytes.
UChar32 NextCharacter(absl::string_view text, size_t& at) {
  UChar32 character = 0;
  U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), character);
  return character;
}

size_t Characters(absl::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); ++count) NextCharacter(text, at);
  return count;
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string printable;
  for (size_t at = 0, start = 0; at < text.size(); start = at) {
    const UChar32 character = NextCharacter(text, at);
    const bool safe = character >= 0 && u_charType(character) != U_CONTROL_CHAR;
    for (const char byte : text.substr(start, at - start)) {
      printable +=
          safe ? std::string(1, byte) : absl::StrFormat("\\x%02x", static_cast<uint8_t>(byte));
    }
  }
  return printable;
}

std::string PrintableLines(absl::string_view text) {
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [](std::string* out, absl::string_view line) { *out += Printable(line); });
}

std::string Shortened(absl::string_view text, size_t most) {
  size_t at = 0;
  for (size_t kept = 0; at < text.size() && kept < most; ++kept) NextCharacter(text, at);
  return absl::StrCat(text.substr(0, at), at < text.size() ? "..." : "");
}

std::string Wrap(absl::string_view text) {
  constexpr size_t kColumns = 100;
  std::string lines;
  while (text.size() > kColumns) {
    const size_t space = text.rfind(' ', kColumns);
    if (space == absl::string_view::npos) break;
    absl::StrAppend(&lines, text.substr(0, space), "\n");
    text.remove_prefix(space + 1);
  }
  return absl::StrCat(lines, text, "\n");
}

Rows WithoutEmptyColumns(Rows rows) {
  for (size_t column = rows[0].size(); rows.size() > 1 && column-- > 0;) {
    const auto filled = [&](const std::vector<std::string>& row) { return !row[column].empty(); };
    if (std::any_of(rows.begin() + 1, rows.end(), filled)) continue;
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + static_cast<int>(column));
  }
  return rows;
}

std::string Tabulate(const Rows& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], Characters(Printable(row[i])));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      absl::StrAppend(
          &table, cell,
          i + 1 == row.size() ? "\n" : std::string(widths[i] + 2 - Characters(cell), ' '));
    }
  }
  return table;
}

void DrawProgress(absl::string_view doing, int64_t done, int64_t total) {
  static int64_t shown = -1;
  if (total == 0 || std::exchange(shown, done * 100 / total) == done * 100 / total ||
      isatty(STDERR_FILENO) == 0)
    return;
  constexpr int64_t kWidth = 30;
  std::cerr << absl::StrFormat("\r[%-*s] %3d%% %s\033[K", kWidth,
                               std::string(done * kWidth / total, '#'), done * 100 / total, doing);
  progress_drawn = true;
}

void ClearProgress() {
  if (progress_drawn) std::cerr << "\r\033[K";
  progress_drawn = false;
}

}  // namespace holdout::cli
