#include "server/query/lexer.h"

#include <fast_float/fast_float.h>

#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

// Each spelling and its standard one. A longer spelling comes before its prefixes.
constexpr auto kSymbols = std::to_array<std::pair<absl::string_view, absl::string_view>>({
    {"**", "^"},   {"==", "=="}, {"!=", "!="}, {"<>", "!="}, {"<=", "<="}, {">=", ">="},
    {"&&", "and"}, {"||", "or"}, {"&", "and"}, {"|", "or"},  {"!", "not"}, {"~", "not"},
    {"=", "=="},   {"<", "<"},   {">", ">"},   {"+", "+"},   {"-", "-"},   {"*", "*"},
    {"/", "/"},    {"%", "%"},   {"^", "^"},   {"(", "("},   {")", ")"},   {"[", "["},
    {"]", "]"},    {",", ","},
});

bool StartsWord(char c) {
  return absl::ascii_isalpha(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

bool ContinuesWord(char c) { return StartsWord(c) || absl::ascii_isdigit(c) || c == '.'; }

size_t EndOfWord(absl::string_view text, size_t at) {
  while (at < text.size() && ContinuesWord(text[at])) ++at;
  return at;
}

absl::StatusOr<Token> ReadNumber(absl::string_view text, size_t begin) {
  Token token = {.kind = Token::Kind::kNumber};
  const size_t end =
      fast_float::from_chars(text.begin() + begin, text.end(), token.number).ptr - text.begin();
  token.place = {begin, EndOfWord(text, end)};
  if (token.place.end == end) return token;
  return ErrorAt(text, token.place,
                 "this is not a number. Write * to multiply, and put a column whose name starts "
                 "with a digit in `backquotes`.");
}

// A quote stands for itself when doubled, as in SQL, or after a backslash, as in Python.
absl::StatusOr<Token> ReadQuoted(absl::string_view text, size_t begin) {
  const char quote = text[begin];
  Token token = {.kind = quote == '`' ? Token::Kind::kQuotedName : Token::Kind::kText};
  for (size_t at = begin + 1; at < text.size(); ++at) {
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    const bool escape = text[at] == '\\' && (next == quote || next == '\\');
    if (escape || (text[at] == quote && next == quote)) {
      ++at;
    } else if (text[at] == quote) {
      token.place = {begin, at + 1};
      return token;
    }
    token.text += text[at];
  }
  return ErrorAt(text, {begin, begin + 1}, "this quote is never closed.");
}

absl::StatusOr<Token> ReadToken(absl::string_view text, size_t begin) {
  const absl::string_view rest = text.substr(begin);
  const char first = rest[0];
  if (absl::ascii_isdigit(first) ||
      (first == '.' && rest.size() > 1 && absl::ascii_isdigit(rest[1]))) {
    return ReadNumber(text, begin);
  }
  if (first == '\'' || first == '"' || first == '`') return ReadQuoted(text, begin);
  for (const absl::string_view curly : {"‘", "’", "“", "”"}) {
    if (absl::StartsWith(rest, curly)) {
      return ErrorAt(text, {begin, begin + curly.size()}, "this is a curly quote. Use ' instead.");
    }
  }
  if (StartsWord(first)) {
    const size_t end = EndOfWord(text, begin);
    if (absl::StartsWith(rest, "data.`") || absl::StartsWith(rest, "with.`")) {
      ASSIGN_OR_RETURN(const Token name, ReadQuoted(text, end));
      return Token{
          name.kind, {begin, name.place.end}, absl::StrCat(rest.substr(0, end - begin), name.text)};
    }
    return Token{Token::Kind::kWord, {begin, end}, std::string(rest.substr(0, end - begin))};
  }
  for (const auto& symbol : kSymbols) {
    if (absl::StartsWith(rest, symbol.first)) {
      return Token{
          Token::Kind::kSymbol, {begin, begin + symbol.first.size()}, std::string(symbol.second)};
    }
  }
  return ErrorAt(text, {begin, begin + 1},
                 absl::StrCat(Quoted(rest.substr(0, 1)), " has no meaning here."));
}

}  // namespace

absl::StatusOr<std::vector<Token>> Tokenize(absl::string_view text) {
  std::vector<Token> tokens;
  for (size_t at = 0; at < text.size();) {
    if (absl::ascii_isspace(text[at])) {
      ++at;
      continue;
    }
    ASSIGN_OR_RETURN(Token token, ReadToken(text, at));
    at = token.place.end;
    tokens.push_back(std::move(token));
  }
  tokens.push_back({Token::Kind::kEnd, {text.size(), text.size()}});
  return tokens;
}

}  // namespace holdout
