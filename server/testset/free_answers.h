// Free answers, from a cell's text to the form in which they are graded.

#pragma once

#include <string>
#include <vector>

#include "server/metric/answers.h"
#include "server/metric/task.h"
#include "server/table/reader.h"

namespace holdout {

struct AnswerRules {
  // What normalizing leaves alone.
  bool keep_case = false;
  bool keep_punctuation = false;
  bool keep_articles = false;

  bool tokens = false;         // Whether a metric reads them.
  std::string separator = {};  // Between accepted answers.
  Match match = Match::kValue;
  bool numbers = false;  // Whether numeric match is the first metric.
};

// For each row, what its cell accepts: the items of a list, the parts between separators, or the
// whole cell. An empty list accepts only an empty answer. It refuses a key that nothing could
// match.
absl::StatusOr<std::vector<std::vector<FreeAnswer>>> ReadAnswerKey(const Sheet& sheet,
                                                                   size_t column,
                                                                   const AnswerRules& rules);

// A model's answers, in the sheet's order. Each may be wrapped in a list, as tools write them.
absl::StatusOr<std::vector<FreeAnswer>> ReadAnswers(const Sheet& sheet, size_t column,
                                                    const AnswerRules& rules);

}  // namespace holdout
