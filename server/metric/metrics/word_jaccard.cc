// The words that two texts share, as a share of all their words, apart from case.

#include <set>

#include "server/metric/parts.h"
#include "server/table/text.h"

namespace holdout {
namespace {

std::set<std::string> WordsOf(absl::string_view text) {
  const std::string folded = FoldCase(text);
  std::set<std::string> words;
  for (const absl::string_view word : SplitWords(folded)) words.emplace(word);
  return words;
}

// Two empty texts agree.
Column JaccardOfEachRow(const Pairs& pairs) {
  Column values(pairs.y.size());
  for (size_t row = 0; row < values.size(); ++row) {
    std::set<std::string> all = WordsOf(pairs.true_texts[row]);
    std::set<std::string> shared = WordsOf(pairs.predicted_texts[row]);
    all.merge(shared);  // It leaves behind those that it has already.
    values[row] =
        all.empty() ? 1 : static_cast<double>(shared.size()) / static_cast<double>(all.size());
  }
  return values;
}

}  // namespace

Metric WordJaccardMetric() {
  Metric metric = MeanOfRows("word-jaccard", Input::kText, ShareOfEachRow);
  metric.derive = JaccardOfEachRow;
  return metric;
}

}  // namespace holdout
