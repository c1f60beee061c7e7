// How closely a free answer matches an accepted one.

#include <algorithm>

#include "server/metric/parts.h"

namespace holdout {

Metric ExactMatchMetric() {
  return MeanGrade("exact-match", [](const AnswerPair& pair) { return pair.same_text; });
}

Metric NormalizedMatchMetric() {
  return MeanGrade("normalized-match", [](const AnswerPair& pair) { return pair.same_normalized; });
}

Metric NumericMatchMetric() {
  return MeanGrade("numeric-match", [](const AnswerPair& pair) { return pair.near; });
}

Metric TokenF1Metric() {
  Metric metric = MeanGrade("token-f1", [](const AnswerPair& pair) {
    return std::max(2 * pair.shared_tokens / std::max(pair.tokens, 1.0), pair.same_normalized);
  });
  metric.reads_tokens = true;
  return metric;
}

}  // namespace holdout
