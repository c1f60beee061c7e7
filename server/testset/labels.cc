#include "server/testset/labels.h"

#include <algorithm>
#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "server/testset/printed_list.h"

namespace holdout {
namespace {

std::optional<double> IfDistinct(std::optional<double> number) {
  return number && std::abs(*number) < 1e15 ? std::optional(*number + 0.0) : std::nullopt;
}

// The rule of the competitions that the first release made, whose solutions are stored under it.
std::optional<double> FirstReleasesNumber(absl::string_view cell) {
  if (const std::optional<bool> truth = ParseBoolean(cell)) return *truth ? 1 : 0;
  if (cell.find_first_not_of("0123456789+-.,eE") != absl::string_view::npos) return std::nullopt;
  if (cell.size() > 1 && cell[0] == '0' && absl::ascii_isdigit(cell[1])) return std::nullopt;
  const std::optional<double> number = ParseNumber(cell, DecimalMark::kPoint);
  return IfDistinct(number ? number : ParseNumber(cell, DecimalMark::kComma));
}

}  // namespace

std::optional<double> LabelNumber(absl::string_view cell) {
  if (const std::optional<bool> truth = ParseBoolean(cell)) return *truth ? 1 : 0;
  for (size_t i = 1; i + 1 < cell.size(); ++i) {  // "1 200" is as likely two numbers.
    if (cell[i] == ' ' && absl::ascii_isdigit(cell[i - 1]) && absl::ascii_isdigit(cell[i + 1]))
      return std::nullopt;
  }
  return IfDistinct(ParseNumber(cell, DecimalMark::kPoint));
}

std::string LabelKey(absl::string_view cell, Match match) {
  if (match == Match::kText || match == Match::kTextAsInTheSecondRelease) return std::string(cell);
  const std::optional<double> number =
      match == Match::kAsInTheFirstRelease ? FirstReleasesNumber(cell) : LabelNumber(cell);
  if (!number) return std::string(cell);
  // As answers, "wahr" and "vrai" are two words.
  const bool foreign = match == Match::kValue && ParseBoolean(cell) &&
                       !absl::EqualsIgnoreCase(cell, *number == 1 ? "true" : "false");
  return foreign ? absl::AsciiStrToLower(cell) : absl::StrFormat("%.15g", *number);
}

std::vector<std::string> ItemsOfList(absl::string_view cell, Match match) {
  const auto within = [&](char first, char last) {
    return match != Match::kAsInTheFirstRelease && cell.size() > 1 && cell.front() == first &&
           cell.back() == last;
  };
  const bool bracketed = within('(', ')') || within('{', '}');
  const bool quoted = within('\'', '\'') || within('"', '"');
  if (match == Match::kValue || match == Match::kText) {
    std::optional<PrintedList> list =
        ParsePrintedList(quoted ? absl::StrCat("[", cell, "]") : cell);
    if (list) return std::move(list->items);
  }
  const bool printed = absl::StartsWith(cell, "[") || bracketed || quoted;
  if (bracketed) cell = cell.substr(1, cell.size() - 2);
  const char* plain = match == Match::kAsInTheFirstRelease ? " \t," : " \t\n,";
  return absl::StrSplit(cell, absl::ByAnyChar(printed ? " \t\n,[]'\"" : plain), absl::SkipEmpty());
}

std::string ListedKey(absl::string_view label, Match match) {
  return absl::StrReplaceAll(LabelKey(label, match), {{" ", "\x01"}});
}

std::vector<std::string> SplitLabels(absl::string_view cell, Match match) {
  std::vector<std::string> keys = ItemsOfList(cell, match);
  for (std::string& item : keys) item = ListedKey(item, match);
  return keys;
}

Labels::Labels(const Task& task, char separator)
    : match_(task.match), separator_(separator), accepts_others_(task.accepts_other_labels) {
  // The two classes of a spreadsheet are the same in each of its languages.
  const auto is_bit = [](const std::string& label) {
    return LabelNumber(label) == 0 || LabelNumber(label) == 1;
  };
  if (match_ == Match::kValue && task.labels.size() == 2 && absl::c_all_of(task.labels, is_bit))
    match_ = Match::kValueAsInTheSecondRelease;
  Examples examples;
  for (const std::string& label : task.labels) {
    const std::string text = NormalizeText(label);
    const auto place = static_cast<double>(places_.size());
    places_.try_emplace(text, place);
    const auto [entry, fresh] =
        by_key_.try_emplace(LabelKey(WithPoint(text, ',').value_or(text), match_), place);
    if (!fresh) entry->second.reset();
    examples.Add([&] { return Quoted(label); });
  }
  // Of the classes "8" and "008", a third spelling means the plain one.
  for (auto& entry : by_key_) {
    if (const auto plain = places_.find(entry.first); plain != places_.end())
      entry.second = plain->second;
  }
  if (!examples.empty()) expected_ = "one of the labels " + examples.ToString();
}

std::optional<double> Labels::Value(absl::string_view cell) const {
  if (cell.empty()) return std::nullopt;
  if (places_.empty()) return Fingerprint(LabelKey(cell, match_));
  if (const auto exact = places_.find(cell); exact != places_.end()) return exact->second;
  auto found = by_key_.find(LabelKey(cell, match_));
  if (found == by_key_.end()) {
    if (const auto respelled = WithPoint(cell, separator_))
      found = by_key_.find(LabelKey(*respelled, match_));
  }
  if (found != by_key_.end()) return found->second;
  return accepts_others_ ? std::optional(Fingerprint(LabelKey(cell, match_))) : std::nullopt;
}

std::optional<std::string> Labels::WithPoint(absl::string_view cell, char separator) const {
  const bool whole = absl::EndsWith(cell, ",0") || absl::EndsWith(cell, ",00");
  const bool by_value = match_ == Match::kValue || match_ == Match::kValueAsInTheSecondRelease;
  if (!by_value || (separator == ',' && !whole)) return std::nullopt;
  std::string respelled = absl::StrReplaceAll(cell, {{",", "."}});
  return LabelNumber(respelled) ? std::optional(respelled) : std::nullopt;
}

}  // namespace holdout
