#include "server/competition/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace holdout {
namespace {

using Means = std::vector<Mean>;
using Values = std::vector<double>;

// Noise can take a denominator to zero or below.
double Ratio(double above, double below) {
  return std::clamp(above / std::max(below, 1e-300), -kUnbounded, kUnbounded);
}

double Only(const Values& m) { return m[0]; }
double Root(const Values& m) { return std::sqrt(std::max(m[0], 0.0)); }

// Joins `pattern` for each # in 0..count-1.
std::string Each(int count, absl::string_view separator, const std::string& pattern) {
  std::vector<std::string> parts;
  parts.reserve(count);
  for (int i = 0; i < count; ++i)
    parts.push_back(absl::StrReplaceAll(pattern, {{"#", absl::StrCat(i)}}));
  return absl::StrJoin(parts, separator);
}

Means Accuracy(const Shape& /*shape*/) { return {{"correct", "y == p"}}; }

Means BalancedAccuracy(const Shape& shape) {
  Means means;
  for (int c = 0; c < shape.classes; ++c) {
    means.push_back({absl::StrCat("share of class ", c), absl::StrCat("y == ", c), {}, true});
  }
  for (int c = 0; c < shape.classes; ++c) {
    means.push_back(
        {absl::StrCat("correct in class ", c), absl::StrFormat("y == %d and p == %d", c, c)});
  }
  return means;
}

// The mean of above/below over the classes that occur.
template <typename Above, typename Below>
double MeanOverClasses(size_t classes, Above above, Below below) {
  double sum = 0;
  double present = 0;
  for (size_t c = 0; c < classes; ++c) {
    if (below(c) <= 0) continue;
    sum += std::min(above(c) / below(c), 2.0);  // Only noise takes it past 1.
    ++present;
  }
  return Ratio(sum, present);
}

double CombineBalancedAccuracy(const Values& m) {
  const size_t classes = m.size() / 2;
  return MeanOverClasses(
      classes, [&](size_t c) { return m[classes + c]; }, [&](size_t c) { return m[c]; });
}

// For a share s of positives, s (1 - s) (AUC - 1/2) is the last mean. Changing one row's label
// moves that row's value within the range, and no other row's.
Means Auc(const Shape& /*shape*/) {
  // The share's noise stays in all of a team's scores, so it is worth four answers to halve it.
  Means means(4, {"share of positives", "y", {}, true});
  means.push_back({"label times rank", "(y - 0.5) * (p - 0.5)", {-0.25, 0.25}});
  return means;
}

double CombineAuc(const Values& m) {
  const double share = (m[0] + m[1] + m[2] + m[3]) / 4;
  return 0.5 + Ratio(m[4], share * (1 - share));
}

// Clamping the loss to its range is the same as clipping the probability.
Means LogLoss(const Shape& shape) {
  constexpr double kLeast = std::numeric_limits<double>::epsilon();  // As in scikit-learn.
  const std::string of_truth =
      shape.classes == 2 ? "if(y, p, 1 - p)" : Each(shape.classes, " + ", "if(y == #, p#, 0)");
  return {{"log loss",
           absl::StrFormat("-log(max(%s, %.17g))", of_truth, kLeast),
           {-std::log1p(-shape.clip), -std::log(std::max(shape.clip, kLeast))}}};
}

Means Brier(const Shape& shape) {
  if (shape.classes == 2) return {{"squared error", "(p - y)^2"}};
  return {{"squared error", Each(shape.classes, " + ", "(p# - (y == #))^2"), {0, 2}}};
}

// The confusion counts that F1 needs: true positives, and false ones of both kinds together.
Means Confusion(int first_class, int classes) {
  Means means;
  for (int c = first_class; c < classes; ++c) {
    means.push_back(
        {absl::StrCat("correct in class ", c), absl::StrFormat("y == %d and p == %d", c, c)});
    means.push_back(
        {absl::StrCat("confused with class ", c), absl::StrFormat("(y == %d) != (p == %d)", c, c)});
  }
  return means;
}

Means F1(const Shape& /*shape*/) { return Confusion(1, 2); }
Means MacroF1(const Shape& shape) { return Confusion(0, shape.classes); }

double CombineF1(const Values& m) {
  return MeanOverClasses(
      m.size() / 2, [&](size_t c) { return 2 * m[2 * c]; },
      [&](size_t c) { return 2 * m[2 * c] + m[2 * c + 1]; });
}

// A column's first two moments about `centre`, from which it is at most `reach` away.
Means Moments(const std::string& column, double centre, double reach, bool once) {
  const std::string centred = absl::StrFormat("(%s - %.17g)", column, centre);
  return {{"mean of " + column, centred, {-reach, reach}, once},
          {"square of " + column, centred + "^2", {0, std::min(reach * reach, kUnbounded)}, once}};
}

// Of the confusion matrix, kappa needs only these five weighted sums, whatever its size.
Means Kappa(const Shape& shape) {
  const double half = (shape.classes - 1) / 2.0;
  Means means = Moments("y", half, half, true);
  for (const Mean& mean : Moments("p", half, half, false)) means.push_back(mean);
  means.push_back({"squared distance", "(y - p)^2", {0, 4 * half * half}});
  return means;
}

double CombineKappa(const Values& m) { return 1 - Ratio(m[4], m[1] + m[3] - 2 * m[0] * m[2]); }

Means Mae(const Shape& shape) { return {{"absolute error", "abs(p - y)", {0, shape.error_cap}}}; }

Means Rmse(const Shape& shape) {
  return {{"squared error", "(p - y)^2", {0, shape.error_cap * shape.error_cap}}};
}

Means Rmsle(const Shape& shape) {
  return {{"squared log error", "(log(1 + p) - log(1 + y))^2", Rmse(shape)[0].range}};
}

Means R2(const Shape& shape) {
  Means means = Moments("y", shape.centre, (shape.range.high - shape.range.low) / 2, true);
  means.push_back(Rmse(shape)[0]);
  return means;
}

double CombineR2(const Values& m) { return 1 - Ratio(m[2], m[1] - m[0] * m[0]); }

// Each hit adds the precision at its place.
Means AveragePrecision(const Shape& shape) {
  const std::string hit = absl::StrCat("(p# in (", Each(shape.list_length, ",", "y#"), "))");
  std::vector<std::string> places;
  places.reserve(shape.k);
  for (int i = 0; i < shape.k; ++i) {
    places.push_back(absl::StrFormat("%s * (%s) / %d",
                                     absl::StrReplaceAll(hit, {{"#", absl::StrCat(i)}}),
                                     Each(i + 1, "+", hit), i + 1));
  }
  return {{"average precision",
           absl::StrFormat("(%s) / clamp(count, 1, %d)", absl::StrJoin(places, " + "), shape.k)}};
}

Means OwnersExpression(const Shape& shape) {
  return {{"expression", shape.expression, shape.range}};
}

constexpr Range kUnit = {0, 1};
constexpr Range kPositive = {0, kUnbounded};

constexpr auto kMetrics = std::to_array<MetricKind>({
    {v1::METRIC_ACCURACY, Input::kLabel, true, true, kUnit, Accuracy, Only},
    {v1::METRIC_BALANCED_ACCURACY, Input::kLabel, true, false, kUnit, BalancedAccuracy,
     CombineBalancedAccuracy},
    {v1::METRIC_AUC, Input::kRanking, true, false, kUnit, Auc, CombineAuc},
    {v1::METRIC_LOG_LOSS, Input::kProbability, false, true, kPositive, LogLoss, Only},
    {v1::METRIC_BRIER, Input::kProbability, false, true, kPositive, Brier, Only},
    {v1::METRIC_F1, Input::kLabel, true, false, kUnit, F1, CombineF1},
    {v1::METRIC_MACRO_F1, Input::kLabel, true, false, kUnit, MacroF1, CombineF1},
    {v1::METRIC_QUADRATIC_KAPPA, Input::kLabel, true, false, {-1, 1}, Kappa, CombineKappa},
    {v1::METRIC_RMSE, Input::kNumber, false, true, kPositive, Rmse, Root},
    {v1::METRIC_MAE, Input::kNumber, false, true, kPositive, Mae, Only},
    {v1::METRIC_RMSLE, Input::kNumber, false, true, kPositive, Rmsle, Root},
    {v1::METRIC_R2, Input::kNumber, true, false, {-kUnbounded, 1}, R2, CombineR2},
    {v1::METRIC_MAP, Input::kList, true, true, kUnit, AveragePrecision, Only},
    {v1::METRIC_EXPRESSION,
     Input::kAnything,
     true,
     true,
     {-kUnbounded, kUnbounded},
     OwnersExpression,
     Only},
});

}  // namespace

const MetricKind* FindMetric(v1::Metric id) {
  const auto* found = std::find_if(kMetrics.begin(), kMetrics.end(),
                                   [&](const MetricKind& m) { return m.id == id; });
  return found == kMetrics.end() ? nullptr : found;
}

}  // namespace holdout
