// The errors of predicted numbers.

#include <algorithm>
#include <cmath>

#include "server/metric/parts.h"

namespace holdout {
namespace {

double Root(const std::vector<double>& m) { return std::sqrt(std::max(m[0], 0.0)); }
double Squared(double score) { return std::max(score, 0.0) * score; }

// Without a floor, one perfect group would outweigh all others.
double LogOfError(const std::vector<double>& m) { return std::log(std::max(m[0], 1e-9)); }

std::vector<Mean> Mae(const Shape& shape) {
  return {{"absolute error", "abs(p - y)", {0, shape.error_cap}}};
}

std::vector<Mean> Rmse(const Shape& shape) {
  return {{"squared error", "(p - y)^2", {0, shape.error_cap * shape.error_cap}}};
}

std::vector<Mean> Rmsle(const Shape& shape) {
  return {{"squared log error", "(log(1 + p) - log(1 + y))^2", Rmse(shape)[0].range}};
}

std::vector<Mean> R2(const Shape& shape) {
  std::vector<Mean> means =
      Moments("y", shape.centre, (shape.range.high - shape.range.low) / 2, true);
  means.push_back(Rmse(shape)[0]);
  return means;
}

double CombineR2(const std::vector<double>& m) { return 1 - Ratio(m[2], m[1] - m[0] * m[0]); }

Range EncloseR2(const std::vector<Range>& m) { return Exactly(1) - m[2] / (m[1] - Square(m[0])); }

// One root exceeds the other by the bar. The root that stands in the way gives its place to a line:
// a tangent, or for a bar below 0 the chord over a window.
void RootGapExceeds(double sign, double bar, ClaimBuilder& claim) {
  const Values row = Values::Only(0);
  const Values larger = Values::Only(sign > 0 ? 1 : 2);
  const Values smaller = Values::Only(sign > 0 ? 2 : 1);
  if (bar >= 0) {
    const double root = std::max(std::sqrt(claim.Mean(smaller) / claim.Mean(row)), 1e-6);
    return claim.Positive(larger - (1 + bar / root) * smaller - bar * (root + bar) * row);
  }
  const Range window = claim.Window(larger, row);
  const double a = std::sqrt(window.low);
  const double b = std::sqrt(window.high);
  claim.Positive((1 - 2 * bar / (a + b)) * larger - smaller +
                 bar * (bar - 2 * a * b / (a + b)) * row);
}

ClaimForm RootClaim(bool paired) {
  const auto values = [](double /*y*/, double a, double b) { return Values{{1, a, b}}; };
  const auto score = [](const Values& means) {
    return Root({means[1] / means[0]}) - Root({means[2] / means[0]});
  };
  if (paired) return {3, values, score, RootGapExceeds};
  return {2, values, score, [](double sign, double bar, ClaimBuilder& claim) {
            claim.Positive(sign * (Values::Only(1) - bar * bar * Values::Only(0)));
          }};
}

}  // namespace

Metric RmseMetric() {
  return {.name = "rmse",
          .input = Input::kNumber,
          .better = Better::kLower,
          .limits = {0, kUnbounded},
          .means = Rmse,
          .score = Root,
          .enclose = Rising<Root>,
          .mean_of_score = Squared,
          .bound = Bound::kErrorCap,
          .is_root = true,
          .claim = RootClaim};
}

Metric MaeMetric() {
  return {.name = "mae",
          .input = Input::kNumber,
          .better = Better::kLower,
          .limits = {0, kUnbounded},
          .means = Mae,
          .score = OnlyMean,
          .enclose = Rising<OnlyMean>,
          .mean_of_score = SameMean,
          .bound = Bound::kErrorCap};
}

Metric LogMaeMetric() {
  return {.name = "log-mae",
          .input = Input::kNumber,
          .better = Better::kLower,
          .limits = kAnyNumber,
          .means = Mae,
          .score = LogOfError,
          .enclose = Rising<LogOfError>,
          .bound = Bound::kErrorCap};
}

Metric RmsleMetric() {
  return {.name = "rmsle",
          .input = Input::kNumber,
          .better = Better::kLower,
          .limits = {0, kUnbounded},
          .means = Rmsle,
          .score = Root,
          .enclose = Rising<Root>,
          .mean_of_score = Squared,
          .bound = Bound::kErrorCap,
          .in_logarithms = true,
          .is_root = true,
          .claim = RootClaim};
}

Metric R2Metric() {
  return {.name = "r2",
          .input = Input::kNumber,
          .better = Better::kHigher,
          .limits = {-kUnbounded, 1},
          .means = R2,
          .score = CombineR2,
          .enclose = EncloseR2,
          .bound = Bound::kErrorCapAndRange};
}

}  // namespace holdout
