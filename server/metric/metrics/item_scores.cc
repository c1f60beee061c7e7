// The metrics of scores that a model's sender has computed for each item.

#include "server/metric/parts.h"

namespace holdout {
namespace {

// The unbiased estimate of Chen et al. (2021): one less the chance that k of an item's runs, drawn
// without replacement, all fail.
std::string PassExpression(int k) {
  std::string all_fail = "1";
  for (int i = 0; i < k; ++i)
    absl::StrAppendFormat(&all_fail, " * max(runs - passes - %d, 0) / max(runs - %d, 1)", i, i);
  return absl::StrCat("min(passes, 1 - ", all_fail, ")");
}

}  // namespace

Metric MeanScoreMetric() {
  Metric metric = MeanOfRows("score", Input::kItemScores, ShareOfEachRow);
  metric.item_value = [](int /*k*/) { return std::string("p"); };
  return metric;
}

Metric PassAtKMetric() {
  Metric metric = MeanOfRows("pass", Input::kItemScores, ShareOfEachRow);
  metric.takes_k = true;
  metric.item_value = PassExpression;
  return metric;
}

}  // namespace holdout
