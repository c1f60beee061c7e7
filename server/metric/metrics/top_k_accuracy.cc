// The share of rows with a true label among the first k of their list.

#include "server/metric/parts.h"

namespace holdout {
namespace {

std::vector<Mean> AnyHit(const Shape& shape) {
  const std::string truth = ForEachIndex(shape.list_length, ",", "y#");
  return {{"hit", ForEachIndex(shape.k, " or ", absl::StrCat("(p# in (", truth, "))"))}};
}

}  // namespace

Metric TopKAccuracyMetric() {
  Metric metric = MeanOfRows("top-k-accuracy", Input::kList, AnyHit);
  metric.takes_k = true;
  return metric;
}

}  // namespace holdout
