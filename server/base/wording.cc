#include "server/base/wording.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace holdout {
namespace {

// Insertions, deletions, replacements and swaps of neighbours.
size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    older.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::optional<size_t> FirstInvalidUtf8(absl::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);
    if (character < 0) return start;
  }
  return std::nullopt;
}

std::string Excerpt(absl::string_view text, size_t max_characters) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  std::string excerpt;
  size_t at = 0;
  for (size_t shown = 0; at < text.size() && shown < max_characters; ++shown) {
    const size_t start = at;
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);
    // Emoji and some scripts need the joiners, and flags the tags.
    const bool joins = character == 0x200c || character == 0x200d ||
                       (character >= 0xe0020 && character <= 0xe007f);
    if (character >= 0 && (u_iscntrl(character) == 0 || joins) && character != U'⟦') {
      absl::StrAppend(&excerpt, text.substr(start, at - start));
    } else {
      for (size_t i = start; i < at; ++i) absl::StrAppendFormat(&excerpt, "\\x%02x", bytes[i]);
    }
  }
  if (at < text.size()) excerpt += "...";
  return excerpt;
}

std::string Quoted(absl::string_view value) { return absl::StrCat("'", Excerpt(value), "'"); }

std::string Backquoted(absl::string_view name) { return absl::StrCat("`", Excerpt(name, 64), "`"); }

std::string Count(int64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Digits(double value, int digits, bool padded) {
  const double size = std::abs(value);
  if (size >= std::pow(10, digits - 1) - 0.5 && size < 1e15) return absl::StrFormat("%.0f", value);
  return padded ? absl::StrFormat("%#.*g", digits, value) : absl::StrFormat("%.*g", digits, value);
}

double RoundedUp(double value) {
  const double step = std::pow(10, std::floor(std::log10(value)) - 2);
  return (std::floor(value / step) + 1) * step;
}

std::string Examples::ToString() const {
  std::string list = absl::StrJoin(shown_, ", ");
  if (count_ > kShown) absl::StrAppend(&list, " and ", count_ - kShown, " more");
  return list;
}

std::string DidYouMean(absl::string_view wrong, const std::vector<std::string>& names) {
  constexpr size_t kCompared = 64;  // Bounds the work on a very long name.
  const std::string typed = absl::AsciiStrToLower(wrong.substr(0, kCompared));
  const size_t most_edits = 1 + typed.size() / 5;
  const std::string* nearest = nullptr;
  size_t least = most_edits + 2;
  for (const std::string& name : names) {
    const std::string candidate = absl::AsciiStrToLower(name.substr(0, kCompared));
    size_t distance = EditDistance(typed, candidate);
    if (distance > most_edits) {
      // A part of a name, such as "hours" of "hours_per_week", ranks after every slip of the hand.
      if (typed.size() < 3 || !absl::StrContains(candidate, typed)) continue;
      distance = most_edits + 1;
    }
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : absl::StrCat(" Did you mean ", Backquoted(*nearest), "?");
}

double RoundFigure(double value) {
  if (!(value > 0)) return 1;
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {1, 2, 5}) {
    if (digit * power >= value) return digit * power;
  }
  return 10 * power;
}

}  // namespace holdout
