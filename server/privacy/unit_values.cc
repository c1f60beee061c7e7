#include "server/privacy/unit_values.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace holdout {
namespace {

bool SpansZero(Range range) { return range.low < 0 && range.high > 0; }
double PlaceOfZero(Range range) { return -range.low / (range.high - range.low); }

// What the open values themselves say of each bet on the sealed ones.
class Outlook {
 public:
  struct Choice {
    double room = -kUnbounded;
    int bet = 0;
  };

  // Half a value at each end of the range keeps a bet from trusting a few open units too far.
  Outlook(const BothSides& sides, const Values& weights, std::span<const double> values,
          Range range)
      : low_(range.low),
        deviation_(sides.sealed_units * (range.high - range.low) *
                   sides.GapDeviation(sides.Forecast(weights, range).Variance())),
        expected_(WealthsOf(values, range.low)) {
    const Wealths ends = WealthsOf(std::array{range.low, range.high}, range.low);
    for (int bet = 0; bet < kBets; ++bet)
      expected_[bet] =
          (expected_[bet] + ends[bet] / 2) * sides.sealed_units / (sides.open_units + 1);
  }

  Choice Best(double level) const {
    const double needed = LevelOfTheFavourite(level);
    Choice best;
    for (int bet = 0; bet < kBets; ++bet) {
      const double room = (expected_[bet] - needed) / (LeverageOf(bet, low_) * deviation_);
      if (room > best.room) best = {room, bet};
    }
    return best;
  }

 private:
  double low_;
  double deviation_;  // Of the sum of the sealed values from its forecast.
  Wealths expected_;
};

class FormedScore final : public Evidence {
 public:
  FormedScore(const ClaimForm& form, ScoreScale scale, BothSides sides)
      : form_(form), scale_(scale), sides_(std::move(sides)), spread_(LinearSpread()) {}

  double OpenScore() const override { return ScoreOf(*sides_.open); }
  double SealedScore() const override {
    const double score = ScoreOf(*sides_.sealed);
    return std::isnan(score) ? OpenScore() : score;
  }
  Range Limits() const override {
    return Exactly(scale_.offset) + Exactly(scale_.unit) * Range{scale_.paired ? -1.0 : 0.0, 1};
  }
  double Spread() const override { return spread_; }
  double SealedPerOpen() const override { return sides_.sealed_units / sides_.open_units; }

  std::shared_ptr<const Evidence> Scaled(double factor) const override {
    return EvidenceOf(
        form_, scale_,
        {sides_.open, nullptr, sides_.open_units * factor, sides_.sealed_units * factor});
  }

 private:
  Claim Exceeds(double sign, double bar, double level, double caution) const override {
    ClaimBuilder claim(sides_, level, caution);
    form_.exceeds(sign, (bar - sign * scale_.offset) / scale_.unit, claim);
    return std::move(claim).Finish();
  }

  double ScoreOf(const UnitValues& side) const {
    return std::clamp(scale_.offset + scale_.unit * form_.score(side.Means()), Limits().low,
                      Limits().high);
  }

  // By the delta method. Where a value is 0 throughout, its slope is taken over a tenth of a unit,
  // so
  // that a root has one.
  double LinearSpread() const {
    const Values means = sides_.open->Means();
    Values slopes;
    for (size_t i = 0; i < form_.count; ++i) {
      const double size = std::sqrt(sides_.open->MeanProduct(Values::Only(i), Values::Only(i)));
      const double step = size > 0 ? 1e-6 * size : 0.1 / sides_.open_units;
      const Values change = step * Values::Only(i);
      const double slope = (form_.score(means + change) - form_.score(means - change)) / (2 * step);
      slopes.each[i] = std::isfinite(slope) ? slope : 0;
    }
    const Range range = sides_.open->RangeOf(slopes);
    const double span = range.high - range.low;
    const double spread =
        span > 0 ? span * sides_.GapDeviation(sides_.Forecast(slopes, range).Variance()) : 0;
    return scale_.unit * std::clamp(spread, 0.01 / sides_.open_units, 2.0);
  }

  ClaimForm form_;
  ScoreScale scale_;
  BothSides sides_;
  double spread_;
};

}  // namespace

Values operator+(Values a, const Values& b) {
  for (size_t i = 0; i < Values::kMost; ++i) a.each[i] += b[i];
  return a;
}

Values operator*(double factor, Values values) {
  for (double& value : values.each) value *= factor;
  return values;
}

double Dot(const Values& a, const Values& b) {
  return std::inner_product(a.each.begin(), a.each.end(), b.each.begin(), 0.0);
}

void UnitValues::Add(const std::vector<LongVector<double>>& columns) {
  for (size_t i = 0; i < columns.size(); ++i) {
    sums_.each[i] = std::reduce(columns[i].begin(), columns[i].end(), sums_[i]);
    for (size_t j = 0; j <= i; ++j) {
      products_[i].each[j] = products_[j].each[i] = std::transform_reduce(
          columns[i].begin(), columns[i].end(), columns[j].begin(), products_[i][j]);
    }
  }
}

double UnitValues::MeanProduct(const Values& a, const Values& b) const {
  double sum = 0;
  for (size_t i = 0; i < Values::kMost; ++i) sum += a[i] * Dot(products_[i], b);
  return sum / units_;
}

Range UnitValues::RangeOf(const Values& weights) const {
  Range range = Exactly(Dot(weights, corners_[0]));
  for (const Values& corner : corners_)
    range = {std::min(range.low, Dot(weights, corner)), std::max(range.high, Dot(weights, corner))};
  return range;
}

Totals UnitValues::TotalsOf(const Values& weights, Range range) const {
  const double span = range.high - range.low;
  const double mean = Dot(weights, Means());
  const double square = MeanProduct(weights, weights) - range.low * (2 * mean - range.low);
  return {units_, units_ * (mean - range.low) / span, units_ * square / (span * span)};
}

LongVector<double> UnitValues::Each(const Values& weights) const {
  LongVector<double> sums(kept_.empty() ? 0 : kept_[0].size());
  for (size_t i = 0; i < kept_.size(); ++i) {
    for (size_t unit = 0; unit < sums.size(); ++unit) sums[unit] += weights[i] * kept_[i][unit];
  }
  return sums;
}

Totals BothSides::Forecast(const Values& weights, Range range) const {
  const Totals seen = open->TotalsOf(weights, range);
  const double scale = open_units / seen.n;
  return Totals{open_units, seen.s1 * scale, seen.s2 * scale}.Forecast(sealed_units);
}

double BothSides::GapDeviation(double variance) const {
  return std::sqrt(std::max(variance, 1e-300) * (1 / open_units + 1 / sealed_units));
}

// The room takes its range from the open units alone, since only the test may read a sealed rank.
Condition& ClaimBuilder::Add(const Values& weights, Range seen, bool of_a_window) {
  const Range unseen = sides_.sealed ? sides_.sealed->RangeOf(weights) : seen;
  const Range range = {std::min(seen.low, unseen.low), std::max(seen.high, unseen.high)};
  const LongVector<double> values = of_a_window ? LongVector<double>() : sides_.open->Each(weights);

  Condition& condition = claim_.emplace_back(Settled(range.low >= 0 && range.high > 0));
  condition.of_a_window = of_a_window;

  if (!SpansZero(seen)) {
    condition.room = Settled(seen.low >= 0 && seen.high > 0).room;
  } else if (!values.empty()) {
    condition.room = [outlook = Outlook(sides_, weights, values, seen)](double level) {
      return outlook.Best(level).room;
    };
  } else {
    const Totals forecast = sides_.Forecast(weights, seen);
    condition.room = [forecast, zero = PlaceOfZero(seen),
                      deviation = sides_.GapDeviation(forecast.Variance())](double level) {
      return (ForecastFloor(forecast, level) - zero) / deviation;
    };
  }

  if (!SpansZero(range) || !sides_.sealed) return condition;
  if (!values.empty()) {
    condition.passes = [outlook = Outlook(sides_, weights, values, range),
                        wealths =
                            WealthsOf(sides_.sealed->Each(weights), range.low)](double level) {
      return WinsEnough(wealths, outlook.Best(level).bet, level);
    };
  } else {
    condition.passes = [totals = sides_.sealed->TotalsOf(weights, range),
                        forecast = sides_.Forecast(weights, range), zero = PlaceOfZero(range)](
                           double level) { return MeanFloor(totals, forecast, level) > zero; };
  }
  return condition;
}

Range ClaimBuilder::Window(const Values& top, const Values& bottom) {
  const double below = std::max(Mean(bottom), 1e-9);
  const double ratio = Mean(bottom) > 0 ? Mean(top) / Mean(bottom) : 0.5;
  const Values residual = top - ratio * bottom;
  const double variance =
      (MeanProduct(residual, residual) - Mean(residual) * Mean(residual) + 1 / sides_.open_units) /
      (below * below);
  const double reach = caution_ * sides_.GapDeviation(variance) +
                       1.1 * std::sqrt(2 * level_ * variance / sides_.sealed_units);
  const Range ends = Within({ratio - reach, ratio + reach}, {0, 1});
  if (ends.low > 0) Add(top - ends.low * bottom, {-ends.low, 1 - ends.low}, /*of_a_window=*/true);
  if (ends.high < 1)
    Add(ends.high * bottom - top, {ends.high - 1, ends.high}, /*of_a_window=*/true);
  return ends;
}

std::shared_ptr<const Evidence> EvidenceOf(const ClaimForm& form, ScoreScale scale,
                                           BothSides sides) {
  if (!std::isfinite(form.score(sides.open->Means()))) return nullptr;
  return std::make_shared<FormedScore>(form, scale, std::move(sides));
}

}  // namespace holdout
