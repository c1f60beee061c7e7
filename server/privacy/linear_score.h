// A sum of several ratios, such as macro-F1, in the form in which sealed rows can vouch for it. It
// is Lemma 3 of docs/audit.md.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/privacy/betting.h"
#include "server/privacy/claim.h"

namespace holdout {

// A part is weight * mean(top) / mean(bottom), with 0 <= top <= bottom <= 1 in each unit. These are
// its values on one side of the split. They need last only until the next part is asked for.
struct PartValues {
  std::span<const double> top;
  std::span<const double> bottom;
  int64_t zeros = 0;  // Further units, in which both are 0.
};
using PartSource = absl::FunctionRef<PartValues(size_t part)>;

// A constant plus some parts, made linear around its value on the open units.
class LinearScore final : public Evidence {
 public:
  // None if some part's open bottom is all 0. The score must lie within the finite `limits`.
  static std::optional<LinearScore> Fit(double constant, Range limits,
                                        const std::vector<double>& weights, PartSource open,
                                        double sealed_per_open);

  void AddSealed(PartSource sealed) { Add(sealed, &Value::sealed); }

  double OpenScore() const override { return open_score_; }
  double SealedScore() const override;
  Range Limits() const override { return limits_; }
  double Spread() const override;
  double SealedPerOpen() const override { return sealed_per_open_; }
  std::shared_ptr<const Evidence> Scaled(double factor) const override;
  Range ForecastBounds(double level, double room) const override;
  Range SealedBounds(double level) const override { return Bounds(level, /*sealed=*/true); }

 private:
  // A value that each unit has.
  struct Value {
    Range range = {0, 0};
    GridTotals open = {};
    GridTotals sealed = {};
  };

  struct Term {
    double weight;
    double ratio;    // On the open units.
    double divisor;  // The open units' mean bottom.
    Value residual;  // These two bound the second-order term.
    Value bottom = {{0, 1}};
  };

  Claim Exceeds(double sign, double bar, double level, double caution) const override;
  void Add(PartSource source, GridTotals Value::*side);
  Totals Forecast(const Value& value) const;
  Range Bounds(double level, bool sealed) const;

  double open_score_ = 0;
  Range limits_;
  double sealed_per_open_ = 1;
  double scale_ = 1;
  std::vector<Term> terms_;
  Value linear_;
};

}  // namespace holdout
