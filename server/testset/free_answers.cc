#include "server/testset/free_answers.h"

#include <nlohmann/json.hpp>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "server/testset/labels.h"

namespace holdout {
namespace {

// The steps are those of SQuAD's evaluation (Rajpurkar et al., 2016), for all of Unicode.
std::vector<std::string> NormalizedWords(const std::string& text, const AnswerRules& rules) {
  const std::string folded = rules.keep_case ? text : FoldCase(text);
  std::vector<std::string> words(1);
  for (size_t at = 0, start = 0; at < folded.size(); start = at) {
    UChar32 character = 0;
    U8_NEXT(reinterpret_cast<const uint8_t*>(folded.data()), at, folded.size(), character);
    const bool punctuation = u_ispunct(character) != 0 || absl::ascii_ispunct(folded[start]);
    if (u_isUWhiteSpace(character) != 0) {
      words.emplace_back();
    } else if (rules.keep_punctuation || !punctuation) {
      words.back().append(folded, start, at - start);
    }
  }
  std::erase_if(words, [&](const std::string& word) {
    const auto is = [&](const char* article) { return absl::EqualsIgnoreCase(word, article); };
    return word.empty() || (!rules.keep_articles && (is("a") || is("an") || is("the")));
  });
  return words;
}

}  // namespace

FreeAnswer ReadAnswer(absl::string_view cell, const AnswerRules& rules) {
  const std::string text = NormalizeText(cell);
  if (text.empty()) return {NAN, NAN, NAN, NAN};
  const std::vector<std::string> words = NormalizedWords(text, rules);
  const double number = ParseNumber(text, DecimalMark::kPoint).value_or(NAN);
  // An answer such as "A" or "?" normalizes to nothing, and must not match every other that does.
  FreeAnswer answer = {Fingerprint(LabelKey(text, rules.match)), Fingerprint(text),
                       Fingerprint(!words.empty() ? absl::StrJoin(words, " ")
                                                  : (rules.keep_case ? text : FoldCase(text))),
                       std::isfinite(number) ? number : NAN};
  if (!rules.tokens) return answer;
  absl::flat_hash_map<absl::string_view, int64_t> seen;
  for (const std::string& word : words)
    answer.tokens.push_back(Fingerprint(absl::StrCat(word, " ", ++seen[word])));
  return answer;
}

std::vector<FreeAnswer> ReadAcceptedAnswers(absl::string_view cell, const AnswerRules& rules) {
  std::vector<std::string> texts = {std::string(cell)};
  if (!rules.separator.empty()) texts = absl::StrSplit(cell, rules.separator);
  if (absl::StartsWith(cell, "[")) {
    const auto list = nlohmann::json::parse(cell, nullptr, /*allow_exceptions=*/false);
    const auto is_string = [](const nlohmann::json& item) { return item.is_string(); };
    if (list.is_array() && std::all_of(list.begin(), list.end(), is_string)) list.get_to(texts);
  }
  std::vector<FreeAnswer> answers;
  for (const std::string& text : texts) {
    if (!Trim(text).empty()) answers.push_back(ReadAnswer(text, rules));
  }
  return answers;
}

}  // namespace holdout
