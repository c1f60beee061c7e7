#include "server/testset/printed_list.h"

#include <unicode/unistr.h>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "server/table/cells.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// Takes the quoted text at the start of `rest`.
std::optional<std::string> TakeText(absl::string_view& rest) {
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
  if (end >= rest.size()) return std::nullopt;
  const icu::UnicodeString written =
      icu::UnicodeString::fromUTF8({rest.data() + 1, static_cast<int32_t>(end - 1)});
  rest.remove_prefix(end + 1);
  std::string text;
  return NormalizeText(written.unescape().toUTF8String(text));
}

std::optional<std::string> TakeNumber(absl::string_view& rest) {
  const absl::string_view number = rest.substr(0, rest.find_first_of(" \t\n,)"));
  rest.remove_prefix(number.size());
  if (!ParseNumber(number, DecimalMark::kPoint) && !ParseBoolean(number)) return std::nullopt;
  return std::string(absl::StripSuffix(number, "."));  // numpy prints 1.0 as "1.".
}

}  // namespace

std::optional<PrintedList> ParsePrintedList(absl::string_view cell) {
  if (absl::ConsumePrefix(&cell, "array(")) cell = cell.substr(0, cell.rfind(']') + 1);
  if (cell.size() < 2) return std::nullopt;
  const std::string ends = {cell.front(), cell.back()};
  if (ends != "[]" && ends != "()" && ends != "{}") return std::nullopt;
  PrintedList list;
  for (absl::string_view rest = Trim(cell.substr(1, cell.size() - 2)); !rest.empty();) {
    const bool typed = absl::StartsWith(rest, "np.");  // As in np.str_('a').
    if (typed) rest.remove_prefix(rest.find('(') + 1);
    const bool quoted = absl::StartsWith(rest, "'") || absl::StartsWith(rest, "\"");
    const std::optional<std::string> item = quoted ? TakeText(rest) : TakeNumber(rest);
    if (!item || (typed && !absl::ConsumePrefix(&rest, ")"))) return std::nullopt;
    list.items.push_back(*item);
    list.has_text = list.has_text || quoted;
    rest = Trim(absl::StripPrefix(Trim(rest), ","));
  }
  return ends == "[]" || list.has_text ? std::optional(list) : std::nullopt;
}

}  // namespace holdout
