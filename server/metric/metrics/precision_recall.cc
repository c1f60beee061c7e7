// The share of predicted positives that are right, and that of true positives that are found.

#include "server/metric/parts.h"

namespace holdout {
namespace {

constexpr const char* kHit = "y == 1 and p == 1";

std::vector<Mean> Precision(const Shape& /*shape*/) {
  return {{"true positives", kHit}, {"false positives", "y != 1 and p == 1"}};
}

std::vector<Mean> Recall(const Shape& /*shape*/) {
  return {{"true positives", kHit}, {"false negatives", "y == 1 and p != 1"}};
}

double ShareOfHits(const std::vector<double>& m) { return Ratio(m[0], m[0] + m[1]); }

Range EncloseShareOfHits(const std::vector<Range>& m) {
  if (!(m[0].low + m[1].low > 0)) return kAnyNumber;
  return {m[0].low / (m[0].low + m[1].high), m[0].high / (m[0].high + m[1].low)};
}

Values PrecisionValues(double y, double a, double b) {
  return {
      {IsPositive(a), IsPositive(y) * IsPositive(a), IsPositive(b), IsPositive(y) * IsPositive(b)}};
}

// Both models have the same positive rows to find.
Values RecallValues(double y, double a, double b) {
  return {{IsPositive(y), IsPositive(y) * (IsPositive(a) - IsPositive(b))}};
}

Metric OfHits(absl::string_view name, std::vector<Mean> (*means)(const Shape&),
              ClaimForm (*claim)(bool paired)) {
  return {.name = name,
          .input = Input::kLabel,
          .better = Better::kHigher,
          .limits = {0, 1},
          .means = means,
          .score = ShareOfHits,
          .enclose = EncloseShareOfHits,
          .classes = Classes::kTwo,
          .scale_free = true,
          .claim = claim};
}

}  // namespace

Metric PrecisionMetric() {
  return OfHits("precision", Precision, [](bool paired) {
    return paired ? TwoRatiosForm(PrecisionValues) : RatioForm(PrecisionValues);
  });
}

Metric RecallMetric() {
  return OfHits("recall", Recall, [](bool /*paired*/) { return RatioForm(RecallValues); });
}

}  // namespace holdout
