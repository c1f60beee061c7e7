#include "server/competition/enclosure.h"

#include <algorithm>

namespace holdout {
namespace {

using Ranges = std::vector<Range>;

constexpr Range kAnything = {-kUnbounded, kUnbounded};

Range operator+(Range a, Range b) { return {a.low + b.low, a.high + b.high}; }
Range operator-(Range a, Range b) { return {a.low - b.high, a.high - b.low}; }

Range operator*(Range a, Range b) {
  const auto ends = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {ends.first, ends.second};
}

// For a divisor that is known not to be negative.
Range operator/(Range a, Range b) {
  return b.low > 0 ? a * Range{1 / b.high, 1 / b.low} : kAnything;
}

Range Exactly(double value) { return {value, value}; }

Range Square(Range a) {
  const double nearest = std::clamp(0.0, a.low, a.high);
  return {nearest * nearest, std::max(a.low * a.low, a.high * a.high)};
}

// A class that may be absent spans 0 to 1, which also covers its being left out of the mean.
template <typename Term>
Range OverClasses(size_t classes, Term term) {
  Range sum = Exactly(0);
  for (size_t c = 0; c < classes; ++c) sum = sum + Within(term(c), {0, 1});
  return sum / Exactly(static_cast<double>(classes));
}

Range EncloseF1(Range correct, Range confused) {
  if (!(correct.low + confused.low > 0)) return kAnything;
  return {2 * correct.low / (2 * correct.low + confused.high),
          2 * correct.high / (2 * correct.high + confused.low)};
}

// Each release of the share holds on its own.
Range EncloseAuc(const Ranges& m) {
  const Range share = (m[0] + m[1] + m[2] + m[3]) / Exactly(4);
  return Exactly(0.5) + m[4] / (Exactly(0.25) - Square(share - Exactly(0.5)));
}

Range Unlimited(const MetricKind& metric, const Ranges& m) {
  const size_t half = m.size() / 2;
  switch (metric.id) {
    case v1::METRIC_BALANCED_ACCURACY:
      return OverClasses(half, [&](size_t c) { return m[half + c] / m[c]; });
    case v1::METRIC_F1:
    case v1::METRIC_MACRO_F1:
      return OverClasses(half, [&](size_t c) { return EncloseF1(m[2 * c], m[2 * c + 1]); });
    case v1::METRIC_AUC:
      return EncloseAuc(m);
    case v1::METRIC_QUADRATIC_KAPPA:
      return Exactly(1) - m[4] / (m[1] + m[3] - Exactly(2) * m[0] * m[2]);
    case v1::METRIC_R2:
      return Exactly(1) - m[2] / (m[1] - Square(m[0]));
    default:
      return metric.is_row_mean ? Range{metric.combine({m[0].low}), metric.combine({m[0].high})}
                                : kAnything;
  }
}

}  // namespace

Range Within(Range value, Range limits) {
  return {std::clamp(value.low, limits.low, limits.high),
          std::clamp(value.high, limits.low, limits.high)};
}

Range Enclose(const MetricKind& metric, const Ranges& means) {
  return Within(Unlimited(metric, means), metric.limits);
}

double MeanOfScore(const MetricKind& metric, double score) {
  const bool root = metric.id == v1::METRIC_RMSE || metric.id == v1::METRIC_RMSLE;
  return root ? std::max(score, 0.0) * score : score;
}

}  // namespace holdout
