#include "server/testset/free_answers.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "server/testset/labels.h"
#include "server/testset/printed_list.h"

namespace holdout {
namespace {

std::string WithoutPunctuation(const std::string& text) {
  std::string kept;
  for (size_t at = 0, start = 0; at < text.size(); start = at) {
    UChar32 character = 0;
    U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), character);
    if (u_ispunct(character) == 0 && !absl::ascii_ispunct(text[start]))
      kept.append(text, start, at - start);
  }
  return kept;
}

// All the digits of a number that is too long for a double, however it is written.
std::string InFull(absl::string_view written, double number) {
  std::string digits;
  for (const char each : written.substr(0, written.find_first_of("eE"))) {
    if (absl::ascii_isdigit(each) && (each != '0' || !digits.empty())) digits += each;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  const std::string rough = absl::StrFormat("%.17e", number);
  return absl::StrCat(number < 0 ? "-" : "", digits, rough.substr(rough.find('e')));
}

// The steps are those of SQuAD's evaluation (Rajpurkar et al., 2016), for all of Unicode.
FreeAnswer ReadAnswer(absl::string_view cell, const AnswerRules& rules) {
  const std::string text = NormalizeText(cell);
  const std::string folded = rules.keep_case ? text : FoldCase(text);
  const std::string bare = rules.keep_punctuation ? folded : WithoutPunctuation(folded);
  std::vector<absl::string_view> words = SplitWords(bare);
  // An answer such as "A." or "?" would normalize to nothing, and so match every other that does.
  std::string normalized = words.empty() ? folded : absl::StrJoin(words, " ");
  std::erase_if(words, [&](absl::string_view word) {
    const auto is = [&](const char* article) { return absl::EqualsIgnoreCase(word, article); };
    return !rules.keep_articles && (is("a") || is("an") || is("the"));
  });
  if (!words.empty()) normalized = absl::StrJoin(words, " ");
  const double number = ParseNumber(text, DecimalMark::kPoint).value_or(NAN);
  const bool is_long =
      std::isfinite(number) && std::abs(number) >= kLongNumber && rules.match != Match::kText;
  FreeAnswer answer = {Fingerprint(is_long ? InFull(text, number) : LabelKey(text, rules.match)),
                       Fingerprint(text), Fingerprint(normalized),
                       std::isfinite(number) ? number : NAN};
  if (!rules.tokens) return answer;
  absl::flat_hash_map<absl::string_view, int64_t> seen;
  for (const absl::string_view word : words)
    answer.tokens.push_back(Fingerprint(absl::StrCat(word, " ", ++seen[word])));
  return answer;
}

// A dict, or a list that was cut short or holds more than answers.
bool IsOtherStructure(absl::string_view cell) {
  const auto starts = {"['", "[\"", "[{", "{'", "{\"", "c(\""};
  return absl::c_any_of(starts, [&](const char* start) { return absl::StartsWith(cell, start); }) ||
         (absl::StartsWith(cell, "[") &&
          (absl::StrContains(cell, ", None") || absl::StrContains(cell, ", null")));
}

}  // namespace

absl::StatusOr<std::vector<std::vector<FreeAnswer>>> ReadAnswerKey(const Sheet& sheet,
                                                                   size_t column,
                                                                   const AnswerRules& rules) {
  std::vector<std::vector<FreeAnswer>> key(sheet.lines.size());
  Examples empty;
  Examples structures;
  Examples numberless;
  Examples lists_of_numbers;
  bool all_lists = true;
  for (size_t row = 0; row < key.size(); ++row) {
    const absl::string_view cell = sheet.cells[column][row];
    const auto line = [&] { return absl::StrCat("line ", sheet.lines[row]); };
    const auto example = [&] { return absl::StrCat(line(), " has ", Quoted(cell)); };
    std::optional<PrintedList> list = ParsePrintedList(cell);
    if (list && !list->has_text && !rules.separator.empty()) list.reset();
    std::vector<std::string> texts = {std::string(cell)};
    if (!rules.separator.empty()) texts = absl::StrSplit(cell, rules.separator);
    if (list) texts = list->items;
    for (const std::string& text : texts) {
      if (!Trim(text).empty()) key[row].push_back(ReadAnswer(text, rules));
    }
    all_lists = all_lists && list;
    if (list && !list->has_text && !texts.empty()) lists_of_numbers.Add(example);
    if (!list && rules.separator.empty() && IsOtherStructure(cell)) structures.Add(example);
    const auto is_number = [](const FreeAnswer& answer) { return !std::isnan(answer.number); };
    if (rules.numbers && !key[row].empty() && absl::c_none_of(key[row], is_number))
      numberless.Add(example);
    if (key[row].empty() && !list) empty.Add(line);
    if (key[row].empty()) key[row].push_back(ReadAnswer("", rules));
  }
  if (!empty.empty()) {
    return Invalid("%s: there is no answer on %s. Where the right answer is none, write [].",
                   sheet.name, empty.ToString());
  }
  if (!structures.empty()) {
    return Invalid(
        "%s: %s, which is a dict or a broken list. Give each item its answer, or a list of them. "
        "If that text is the answer, name any ⟦answer_separator⟧.",
        sheet.name, structures.ToString());
  }
  if (!all_lists && !lists_of_numbers.empty()) {
    return Invalid(
        "%s: %s, which may be one answer or a list of them. If it is a list, write every item's "
        "answers as one. Otherwise name any ⟦answer_separator⟧.",
        sheet.name, lists_of_numbers.ToString());
  }
  if (!numberless.empty()) {
    return Invalid(
        "%s: under numeric-match a true answer must be a number, but %s. Write it in decimals, or "
        "choose another metric.",
        sheet.name, numberless.ToString());
  }
  return key;
}

absl::StatusOr<std::vector<FreeAnswer>> ReadAnswers(const Sheet& sheet, size_t column,
                                                    const AnswerRules& rules) {
  const TextColumn& cells = sheet.cells[column];
  std::vector<std::optional<std::string>> unwrapped(cells.size());
  Examples several;
  int64_t lead = 0;  // Of the lists over the other answers.
  for (size_t row = 0; row < cells.size(); ++row) {
    const std::optional<PrintedList> list = ParsePrintedList(cells[row]);
    const bool counts = list && (list->has_text || rules.separator.empty());
    lead += counts ? 1 : (cells[row].empty() ? 0 : -1);
    if (!counts) continue;
    unwrapped[row] = list->items.empty() ? "" : list->items[0];
    if (list->items.size() > 1)
      several.Add([&] { return absl::StrCat("line ", sheet.lines[row]); });
  }
  if (lead > 0 && !several.empty()) {
    return Invalid(
        "%s: %s holds lists of several answers, as on %s. Send one answer for each item.",
        sheet.name, Backquoted(sheet.schema.names()[column]), several.ToString());
  }
  std::vector<FreeAnswer> answers;
  answers.reserve(cells.size());
  for (size_t row = 0; row < cells.size(); ++row)
    answers.push_back(ReadAnswer(lead > 0 && unwrapped[row] ? *unwrapped[row] : cells[row], rules));
  return answers;
}

}  // namespace holdout
