#include "server/table/text.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "server/system/crypto.h"

namespace holdout {
namespace {

constexpr absl::string_view kNoBreakSpace = "\u00a0";

bool IsPadding(char c) { return c == '\0' || absl::ascii_isspace(c); }

// Sorting a run of combining marks takes quadratic time, and no real text has a long one.
bool HasLongRunOfMarks(const icu::Normalizer2& normalizer, absl::string_view text) {
  constexpr int kLongest = 32;
  int run = 0;
  for (size_t at = 0; at < text.size() && run <= kLongest;) {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), character);
    run = normalizer.hasBoundaryBefore(character) != 0 ? 0 : run + 1;
  }
  return run > kLongest;
}

}  // namespace

bool IsAscii(absl::string_view text) {
  uint64_t bits = 0;
  for (uint64_t word = 0; text.size() >= sizeof(word); text.remove_prefix(sizeof(word))) {
    std::memcpy(&word, text.data(), sizeof(word));
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080) == 0;
}

absl::string_view Trim(absl::string_view text) {
  do {
    while (!text.empty() && IsPadding(text.front())) text.remove_prefix(1);
  } while (absl::ConsumePrefix(&text, kNoBreakSpace));
  do {
    while (!text.empty() && IsPadding(text.back())) text.remove_suffix(1);
  } while (absl::ConsumeSuffix(&text, kNoBreakSpace));
  return text;
}

std::string NormalizeText(absl::string_view text) {
  text = Trim(text);
  std::string lines = std::find(text.begin(), text.end(), '\r') == text.end()
                          ? std::string(text)
                          : absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  if (IsAscii(lines)) return lines;
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(error);
  if (nfc == nullptr || HasLongRunOfMarks(*nfc, lines)) return lines;
  std::string composed;
  icu::StringByteSink<std::string> sink(&composed);
  nfc->normalizeUTF8(0, lines, sink, nullptr, error);
  return U_SUCCESS(error) != 0 ? composed : lines;
}

std::vector<absl::string_view> SplitWords(absl::string_view text) {
  std::vector<absl::string_view> words;
  for (size_t at = 0, start = 0; at < text.size();) {
    const size_t end = at;
    UChar32 character = 0;
    U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), character);
    const bool space = u_isspace(character) != 0;
    if (space ? end > start : at == text.size())
      words.push_back(text.substr(start, (space ? end : at) - start));
    if (space) start = at;
  }
  return words;
}

std::string FoldCase(absl::string_view text) {
  if (IsAscii(text)) return absl::AsciiStrToLower(text);
  std::string folded;
  icu::UnicodeString::fromUTF8(std::string(text)).foldCase().toUTF8String(folded);
  return folded;
}

std::string NameKey(absl::string_view name) {
  UErrorCode error = U_ZERO_ERROR;
  std::string key;
  icu::StringByteSink<std::string> sink(&key);
  if (const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(error))
    folding->normalizeUTF8(0, std::string(name.substr(0, 1000)), sink, nullptr, error);
  std::erase_if(key, absl::ascii_isspace);
  return key;
}

double Fingerprint(absl::string_view text) {
  // An exponent that starts with the bits 01 is neither all zeros nor all ones.
  constexpr uint64_t kCleared = uint64_t{1} << 62;
  constexpr uint64_t kSet = uint64_t{1} << 61;
  return std::bit_cast<double>((StableHash(NormalizeText(text)) & ~kCleared) | kSet);
}

}  // namespace holdout
