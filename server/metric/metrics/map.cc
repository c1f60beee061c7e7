// Mean average precision over the first k labels of a list.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/metric/parts.h"

namespace holdout {
namespace {

// Each hit adds the precision at its place.
std::vector<Mean> AveragePrecision(const Shape& shape) {
  const std::string hit =
      absl::StrCat("(p# in (", ForEachIndex(shape.list_length, ",", "y#"), "))");
  std::vector<std::string> places;
  places.reserve(shape.k);
  for (int i = 0; i < shape.k; ++i) {
    places.push_back(absl::StrFormat("%s * (%s) / %d",
                                     absl::StrReplaceAll(hit, {{"#", absl::StrCat(i)}}),
                                     ForEachIndex(i + 1, "+", hit), i + 1));
  }
  return {{"average precision",
           absl::StrFormat("(%s) / clamp(count, 1, %d)", absl::StrJoin(places, " + "), shape.k)}};
}

}  // namespace

Metric MapMetric() {
  Metric metric = MeanOfRows("map", Input::kList, AveragePrecision);
  metric.takes_k = true;
  return metric;
}

}  // namespace holdout
