// F1 with probabilities in place of predicted labels (Yacouby and Axman, 2020).

#include "server/metric/parts.h"

namespace holdout {
namespace {

std::vector<Mean> ExpectedConfusion(const Shape& /*shape*/) {
  return {{"probability on positives", "y * p"}, {"probability that is wrong", "abs(y - p)"}};
}

}  // namespace

// F1 is the same function of its true positives and its mistakes.
Metric F1Metric();

Metric ProbabilisticF1Metric() {
  Metric metric = F1Metric();
  metric.name = "probabilistic-f1";
  metric.input = Input::kProbability;
  metric.means = ExpectedConfusion;
  metric.claim = nullptr;
  return metric;
}

}  // namespace holdout
