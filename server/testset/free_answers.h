// Free answers, from a cell's text to the form in which they are graded.

#pragma once

#include <string>
#include <vector>

#include "server/metric/answers.h"
#include "server/metric/task.h"

namespace holdout {

struct AnswerRules {
  // What normalizing leaves alone.
  bool keep_case = false;
  bool keep_punctuation = false;
  bool keep_articles = false;

  bool tokens = false;         // Whether token F1 is wanted.
  std::string separator = {};  // Between accepted answers.
  Match match = Match::kValue;
};

// An empty cell matches nothing.
FreeAnswer ReadAnswer(absl::string_view cell, const AnswerRules& rules);

// Those of a target's cell: the strings of a JSON list, the parts between separators, or the whole
// cell. Empty ones are left out.
std::vector<FreeAnswer> ReadAcceptedAnswers(absl::string_view cell, const AnswerRules& rules);

}  // namespace holdout
