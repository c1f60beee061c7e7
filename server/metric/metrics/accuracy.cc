// The share of rows that are right, over all rows or averaged over the classes.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/metric/parts.h"

namespace holdout {
namespace {

std::vector<Mean> Accuracy(const Shape& /*shape*/) { return {{"correct", "y == p"}}; }

std::vector<Mean> BalancedAccuracy(const Shape& shape) {
  std::vector<Mean> means;
  means.reserve(size_t{2} * shape.classes);
  for (int c = 0; c < shape.classes; ++c) {
    means.push_back({absl::StrCat("share of class ", c), absl::StrCat("y == ", c), {}, true});
  }
  for (int c = 0; c < shape.classes; ++c) {
    means.push_back(
        {absl::StrCat("correct in class ", c), absl::StrFormat("y == %d and p == %d", c, c)});
  }
  return means;
}

double CombineBalancedAccuracy(const std::vector<double>& m) {
  const size_t classes = m.size() / 2;
  return MeanOverClasses(
      classes, [&](size_t c) { return m[classes + c]; }, [&](size_t c) { return m[c]; });
}

Range EncloseBalancedAccuracy(const std::vector<Range>& m) {
  const size_t classes = m.size() / 2;
  return EncloseOverClasses(classes, [&](size_t c) { return m[classes + c] / m[c]; });
}

std::vector<Part> BalancedAccuracyParts(const Shape& shape) {
  std::vector<Part> parts;
  parts.reserve(shape.classes);
  for (int c = 0; c < shape.classes; ++c) {
    parts.push_back({absl::StrFormat("y == %d and p == %d", c, c), absl::StrCat("y == ", c),
                     /*of_targets=*/true});
  }
  return parts;
}

}  // namespace

Metric AccuracyMetric() {
  return {.name = "accuracy",
          .input = Input::kLabel,
          .better = Better::kHigher,
          .limits = {0, 1},
          .means = Accuracy,
          .score = OnlyMean,
          .enclose = Rising<OnlyMean>,
          .mean_of_score = SameMean,
          .classes = Classes::kAnyOrFreeAnswers,
          .grade = [](const AnswerPair& pair) { return pair.same_label; }};
}

Metric BalancedAccuracyMetric() {
  return {.name = "balanced-accuracy",
          .input = Input::kLabel,
          .better = Better::kHigher,
          .limits = {0, 1},
          .means = BalancedAccuracy,
          .score = CombineBalancedAccuracy,
          .enclose = EncloseBalancedAccuracy,
          .scale_free = true,
          .parts = BalancedAccuracyParts};
}

}  // namespace holdout
