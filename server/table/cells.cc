#include "server/table/cells.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "server/table/text.h"

namespace holdout {
namespace {

using Words = std::initializer_list<absl::string_view>;

bool IsOneOf(absl::string_view cell, Words words) {
  return std::any_of(words.begin(), words.end(),
                     [&](absl::string_view word) { return absl::EqualsIgnoreCase(cell, word); });
}

bool ConsumeAny(absl::string_view& text, Words prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](absl::string_view prefix) { return absl::ConsumePrefix(&text, prefix); });
}

bool ConsumeCurrency(absl::string_view& text) { return ConsumeAny(text, {"$", "€", "£", "¥"}); }

bool ConsumeSpace(absl::string_view& text) { return ConsumeAny(text, {" ", "\u00a0", "\u202f"}); }

// Moves the digits at the start of `text` to the end of `plain`, and returns how many there were.
size_t MoveDigits(absl::string_view& text, std::string& plain) {
  size_t count = 0;
  while (count < text.size() && absl::ascii_isdigit(text[count])) ++count;
  plain.append(text.data(), count);
  text.remove_prefix(count);
  return count;
}

// Moves every ",ddd" at the start of `text`, without its mark.
void MoveThousands(absl::string_view& text, DecimalMark mark, std::string& plain) {
  while (true) {
    absl::string_view rest = text;
    std::string group;
    if (!ConsumeAny(rest, {mark == DecimalMark::kPoint ? "," : ".", "'", "’"}) &&
        !ConsumeSpace(rest)) {
      return;
    }
    if (MoveDigits(rest, group) != 3) return;
    plain += group;
    text = rest;
  }
}

std::optional<double> ParsePlain(absl::string_view text) {
  double value = 0;
  const auto result = fast_float::from_chars(text.begin(), text.end(), value);
  if (result.ptr != text.end() || result.ec == std::errc::invalid_argument) return std::nullopt;
  return value;
}

// Rewrites a formatted number as a plain one, so that it rounds to the very same double.
std::optional<double> ParseFormatted(absl::string_view text, DecimalMark mark) {
  std::string plain;
  const bool currency_first = ConsumeCurrency(text);
  if (currency_first) ConsumeSpace(text);
  if (ConsumeAny(text, {"-", "−"})) {
    plain = "-";
  } else {
    ConsumeAny(text, {"+"});
  }
  if (!currency_first) ConsumeCurrency(text);
  if (IsOneOf(text, {"inf", "infinity"})) return ParsePlain(plain + "inf");

  const bool leading_zero = absl::StartsWith(text, "0");
  const size_t whole_digits = MoveDigits(text, plain);
  if (whole_digits >= 1 && whole_digits <= 3 && !leading_zero) MoveThousands(text, mark, plain);
  if (ConsumeAny(text, {mark == DecimalMark::kPoint ? "." : ","})) {
    plain += '.';
    MoveDigits(text, plain);
  }
  if (ConsumeAny(text, {"e", "E"})) {
    plain += ConsumeAny(text, {"-"}) ? "e-" : "e";
    ConsumeAny(text, {"+"});
    MoveDigits(text, plain);
  }
  ConsumeSpace(text);
  if (ConsumeAny(text, {"%"})) {
    plain += "e-2";
  } else {
    ConsumeCurrency(text);
  }
  return text.empty() ? ParsePlain(plain) : std::nullopt;
}

}  // namespace

std::optional<double> ParseNumber(absl::string_view cell, DecimalMark mark) {
  if (mark == DecimalMark::kPoint || !absl::StrContains(cell, '.')) {
    if (const std::optional<double> value = ParsePlain(cell)) return value;
  }
  if (cell.empty() || absl::ascii_isalpha(cell.front())) return std::nullopt;
  return ParseFormatted(cell, mark);
}

std::optional<bool> ParseBoolean(absl::string_view cell) {
  if (IsOneOf(cell, {"true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"})) {
    return true;
  }
  if (IsOneOf(cell, {"false", "falsch", "faux", "falso", "onwaar"})) return false;
  return std::nullopt;
}

std::optional<bool> ParseDeclaredBoolean(absl::string_view cell) {
  if (cell == "0" || cell == "1") return cell == "1";
  if (IsOneOf(cell, {"yes", "y", "t", "1.0"})) return true;
  if (IsOneOf(cell, {"no", "n", "f", "0.0"})) return false;
  return ParseBoolean(cell);
}

std::vector<std::string> MissingSpellings(const ReadOptions& options) {
  std::vector<std::string> spellings;
  if (options.default_missing) {
    spellings = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "?"};
  }
  for (const std::string& extra : options.missing) spellings.push_back(NormalizeText(extra));
  return spellings;
}

bool IsPlaceholder(absl::string_view cell) {
  return IsOneOf(cell, {"none", "null", "na", "n/a", "-", ".", "\\N", "#DIV/0!", "#VALUE!", "#NUM!",
                        "#REF!", "#NAME?", "#NULL!", "#NV"});
}

}  // namespace holdout
