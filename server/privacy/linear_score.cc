#include "server/privacy/linear_score.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "server/base/long_vector.h"

namespace holdout {

std::optional<LinearScore> LinearScore::Fit(double constant, Range limits,
                                            const std::vector<double>& weights, PartSource open,
                                            double sealed_per_open) {
  LinearScore score;
  score.open_score_ = constant;
  score.limits_ = limits;
  score.sealed_per_open_ = sealed_per_open;
  for (size_t i = 0; i < weights.size(); ++i) {
    const PartValues values = open(i);
    const double below = std::reduce(values.bottom.begin(), values.bottom.end());
    if (!(below > 0)) return std::nullopt;
    const double ratio =
        std::clamp(std::reduce(values.top.begin(), values.top.end()) / below, 0.0, 1.0);
    const double divisor = below / static_cast<double>(std::ssize(values.top) + values.zeros);
    const Range residual = {-ratio, 1 - ratio};
    score.terms_.push_back({weights[i], ratio, divisor, {residual}});
    score.open_score_ += weights[i] * ratio;
    score.linear_.range = score.linear_.range + residual * Exactly(weights[i] / divisor);
  }
  if (weights.empty()) return std::nullopt;
  score.Add(open, &Value::open);
  return score;
}

void LinearScore::Add(PartSource source, GridTotals Value::*side) {
  LongVector<double> linear;
  LongVector<double> residuals;
  int64_t zeros = 0;
  for (size_t part = 0; part < terms_.size(); ++part) {
    Term& term = terms_[part];
    const PartValues values = source(part);
    zeros = values.zeros;
    linear.resize(values.top.size());
    residuals.resize(values.top.size());
    const double slope = term.weight / term.divisor;
    for (size_t i = 0; i < linear.size(); ++i) {
      residuals[i] = values.top[i] - term.ratio * values.bottom[i];
      linear[i] += slope * residuals[i];
    }
    term.residual.*side = GridTotals(residuals, term.residual.range, zeros);
    term.bottom.*side = GridTotals(values.bottom, term.bottom.range, zeros);
  }
  linear_.*side = GridTotals(linear, linear_.range, zeros);
}

Totals LinearScore::Forecast(const Value& value) const {
  const Totals open = value.open.Plain();
  return Totals{open.n * scale_, open.s1 * scale_, open.s2 * scale_}.Forecast(open.n * scale_ *
                                                                              sealed_per_open_);
}

Range LinearScore::Bounds(double level, bool sealed) const {
  const auto mean_of = [&](const Value& value, double its_level) {
    const Range share = sealed ? MeanInterval(value.sealed, Forecast(value), its_level)
                               : ForecastInterval(Forecast(value), its_level);
    return Exactly(value.range.low) + share * Exactly(value.range.high - value.range.low);
  };
  Range gap = mean_of(linear_, level + std::numbers::ln2);
  for (const Term& term : terms_) {
    // Both ends of both means of every ratio share the other half of the probability.
    const double its_level = level + std::log(8 * terms_.size());
    const Range bottom = mean_of(term.bottom, its_level);
    const Range divisor = {std::max(bottom.low, 1e-12), std::max(bottom.high, 1e-12)};
    const Range quotient = Within(mean_of(term.residual, its_level) / divisor, term.residual.range);
    gap = gap + Exactly(term.weight) * quotient * (Exactly(1) - bottom / Exactly(term.divisor));
  }
  return Within(Exactly(open_score_) + gap, limits_);
}

Range LinearScore::ForecastBounds(double level, double room) const {
  return Within(Bounds(level, /*sealed=*/false) + Range{-room * Spread(), room * Spread()},
                limits_);
}

Claim LinearScore::Exceeds(double sign, double bar, double /*level*/, double /*caution*/) const {
  const auto lead = [=, score = std::make_shared<LinearScore>(*this)](double level, bool sealed) {
    return (Exactly(sign) * score->Bounds(level, sealed)).low - bar;
  };
  return {{[lead, spread = Spread()](double level) { return lead(level, false) / spread; },
           [lead](double level) { return lead(level, true) > 0; }}};
}

double LinearScore::Spread() const {
  const Totals forecast = Forecast(linear_);
  return (linear_.range.high - linear_.range.low) *
         std::sqrt(forecast.Variance() * (1 + sealed_per_open_) / forecast.n);
}

double LinearScore::SealedScore() const {
  const auto mean = [](const Value& value) {
    const Totals sealed = value.sealed.Plain();
    return sealed.n > 0 ? std::lerp(value.range.low, value.range.high, sealed.s1 / sealed.n) : 0;
  };
  double score = open_score_ + mean(linear_);
  for (const Term& term : terms_) {
    if (mean(term.bottom) > 0)
      score += term.weight * mean(term.residual) * (1 / mean(term.bottom) - 1 / term.divisor);
  }
  return std::clamp(score, limits_.low, limits_.high);
}

std::shared_ptr<const Evidence> LinearScore::Scaled(double factor) const {
  const auto scaled = std::make_shared<LinearScore>(*this);
  scaled->scale_ *= factor;
  return scaled;
}

}  // namespace holdout
