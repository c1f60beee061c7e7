// Words the terms that messages and warnings hold in marks. base/problem.h has the marks.

#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "absl/strings/string_view.h"

namespace holdout {

enum class Wording {
  kCommandLine,  // "--answers". It is the default, so that a message is complete as it stands.
  kMarked,       // "⟦max_answers|--answers⟧", for a client that has names of its own.
};

// What the value of a request's "holdout-terms" header asks for.
inline Wording WordingAskedFor(absl::string_view header) {
  return header == "marked" ? Wording::kMarked : Wording::kCommandLine;
}

// "--answers" for max_answers.
std::string FlagOf(absl::string_view term);

std::string Worded(absl::string_view text, Wording wording = Wording::kCommandLine);

// Words each of the `warnings` of a reply, and of its parts.
void WordWarnings(google::protobuf::Message& reply, Wording wording = Wording::kCommandLine);

}  // namespace holdout
