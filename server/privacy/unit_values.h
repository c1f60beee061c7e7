// The few values that each unit of a split gives a score, and the conditions that are made of them.
// A metric's own file says which values and conditions those are, as a ClaimForm.

#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "server/base/long_vector.h"
#include "server/privacy/betting.h"
#include "server/privacy/claim.h"

namespace holdout {

// A unit's values or their means, or else the weights of a sum of those.
struct Values {
  static constexpr size_t kMost = 4;

  // The weights of one value alone.
  static constexpr Values Only(size_t place) {
    Values weights;
    weights.each[place] = 1;
    return weights;
  }

  double operator[](size_t place) const { return each[place]; }

  std::array<double, kMost> each = {};
};
Values operator+(Values a, const Values& b);
Values operator*(double factor, Values values);
inline Values operator-(const Values& a, const Values& b) { return a + -1 * b; }
double Dot(const Values& a, const Values& b);

// The values of all units on one side. Their sums and products give the totals of any weighted sum
// of them, so a claim takes no further pass over the rows.
class UnitValues {
 public:
  // Under any targets, each unit's values would lie in the convex hull of `corners`.
  UnitValues(int64_t units, std::vector<Values> corners)
      : units_(static_cast<double>(units)), corners_(std::move(corners)) {}

  // Takes in some more units, with a column for each value. Those that are never added count as 0.
  void Add(const std::vector<LongVector<double>>& columns);
  // Given those of all units, a condition bets on the values themselves.
  void Keep(std::vector<LongVector<double>> columns) { kept_ = std::move(columns); }

  double units() const { return units_; }
  Values Means() const { return 1 / units_ * sums_; }
  double MeanProduct(const Values& a, const Values& b) const;

  Range RangeOf(const Values& weights) const;
  // Of that sum, scaled from `range` to [0, 1].
  Totals TotalsOf(const Values& weights, Range range) const;
  // Empty unless the columns were kept.
  LongVector<double> Each(const Values& weights) const;

 private:
  double units_;
  Values sums_;
  std::array<Values, Values::kMost> products_ = {};
  std::vector<Values> corners_;
  std::vector<LongVector<double>> kept_;
};

// Both sides of a split.
struct BothSides {
  // What the open units forecast for the totals of the sealed ones.
  Totals Forecast(const Values& weights, Range range) const;
  // Of the gap between the two sides' means of a value that has this variance.
  double GapDeviation(double variance) const;

  std::shared_ptr<const UnitValues> open;
  std::shared_ptr<const UnitValues> sealed;  // It is null until the guard adds it.
  double open_units;
  double sealed_units;
};

// What a metric builds a claim with. All that it tells is of the open units.
class ClaimBuilder {
 public:
  ClaimBuilder(const BothSides& sides, double level, double caution)
      : sides_(sides), level_(level), caution_(caution) {}

  double Mean(const Values& weights) const { return Dot(weights, sides_.open->Means()); }
  double MeanProduct(const Values& a, const Values& b) const {
    return sides_.open->MeanProduct(a, b);
  }

  // Adds the condition that this sum has a mean expectation above 0.
  void Positive(const Values& weights, bool echoes = false) {
    Add(weights, sides_.open->RangeOf(weights)).echoes = echoes;
  }
  // Two ends between which mean(top) / mean(bottom) will nearly surely be shown to lie. It adds the
  // conditions that it does. In each unit 0 <= top <= bottom <= 1.
  Range Window(const Values& top, const Values& bottom);

  Claim Finish() && { return std::move(claim_); }

 private:
  // `seen` holds whatever an open unit could give the sum.
  Condition& Add(const Values& weights, Range seen, bool of_a_window = false);

  const BothSides& sides_;
  double level_;
  double caution_;
  Claim claim_;
};

// How a metric forms its claims, about one model's score or about the difference between two. On
// this scale a score is from 0 to 1.
struct ClaimForm {
  size_t count;  // Of the values.
  // Of one row, from its target and what each model gives it: a label, a rank, or its share of the
  // range of a mean. `b` is 0 for one model alone. It must have no branch on them.
  Values (*values)(double y, double a, double b);
  // It is NaN where the metric is undefined.
  double (*score)(const Values& means);
  // Adds conditions which imply that `sign` times the score exceeds `bar`.
  void (*exceeds)(double sign, double bar, ClaimBuilder& claim);
};

// The score is `offset` plus `unit` times that of the form. None if the open units leave it
// undefined.
struct ScoreScale {
  double offset = 0;
  double unit = 1;
  bool paired = false;
};
std::shared_ptr<const Evidence> EvidenceOf(const ClaimForm& form, ScoreScale scale,
                                           BothSides sides);

}  // namespace holdout
