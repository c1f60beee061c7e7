#include "server/query/source.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

constexpr size_t kShown = 40;  // On either side of the place's start.

bool StartsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

size_t Characters(absl::string_view text) {
  return std::count_if(text.begin(), text.end(), StartsCharacter);
}

std::string OnOneLine(absl::string_view text) {
  return Excerpt(absl::StrReplaceAll(text, {{"\n", " "}, {"\r", " "}, {"\t", " "}}), kShown);
}

}  // namespace

absl::Status ErrorAt(absl::string_view text, TextSpan place, absl::string_view problem) {
  size_t from = place.begin > kShown ? place.begin - kShown : 0;
  while (from < place.begin && !StartsCharacter(text[from])) ++from;
  const std::string before =
      absl::StrCat(from > 0 ? "..." : "", OnOneLine(text.substr(from, place.begin - from)));
  const size_t marked = Characters(text.substr(place.begin, place.end - place.begin));
  return Invalid("character %d: %s\n    %s%s\n    %s%s",
                 Characters(text.substr(0, place.begin)) + 1, problem, before,
                 OnOneLine(text.substr(place.begin)), std::string(Characters(before), ' '),
                 std::string(std::clamp<size_t>(marked, 1, kShown), '^'));
}

}  // namespace holdout
