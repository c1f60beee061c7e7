#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/query/source.h"

namespace holdout {

struct Token {
  enum class Kind {
    kNumber,
    kText,        // In single or double quotes.
    kWord,        // A column, a function or a keyword.
    kQuotedName,  // A column in backquotes.
    kSymbol,      // In its one standard spelling: "&&" is "and", "<>" is "!=".
    kEnd,
  };

  Kind kind = Kind::kEnd;
  TextSpan place;
  std::string text;  // Without quotes and escapes.
  double number = 0;
};

// The last token is kEnd.
absl::StatusOr<std::vector<Token>> Tokenize(absl::string_view text);

}  // namespace holdout
