// From a figure's metric and rows to the evidence that the audit looks at.

#pragma once

#include <memory>
#include <optional>

#include "server/metric/figure_parts.h"
#include "server/metric/sides.h"
#include "server/privacy/unit_values.h"

namespace holdout {

inline bool CanBeCertified(const Metric& metric) {
  return metric.IsRowMean() || metric.claim != nullptr || metric.parts != nullptr;
}

// What one of a figure's models gives its claims on each row of a side: a label, a rank, or a share
// of the range of a mean. It is empty for a metric of several parts.
Column ClaimInputOf(const Figure& figure, size_t model, const Side& side);

// A side, with those inputs by the place of each of its models if they have been worked out
// already.
struct SideInputs {
  const Side& side;
  const std::vector<Column>* inputs = nullptr;
};

// Immutable, and holds nothing but what the open rows gave.
class FigureClaim {
 public:
  // None where the open rows leave the figure undefined. Its metric must be one that can be
  // certified. If it is `sharp`, its conditions bet on each unit's own value, which takes far
  // longer to work out and shows more where the units are few. It then needs whole sides.
  static std::optional<FigureClaim> Fit(const Figure& figure, SideInputs open, const Split& split,
                                        bool sharp = false);

  // It can forecast, but has seen no sealed row.
  const Evidence& open() const { return *open_; }

  // Nothing in the rows can make it fail, and it has no branch on a target or a model's score. If
  // the metric ranks rows, their segments must be public.
  std::shared_ptr<const Evidence> WithSealed(SideInputs sealed) const;

  // A metric of several parts averages over the classes that the open rows have. A figure that
  // takes in the other published classes too lies at most this far from it.
  double slack() const { return parts_ ? parts_->slack() : 0; }

  const Figure& figure() const { return figure_; }

 private:
  std::shared_ptr<const UnitValues> Read(SideInputs side) const;

  Figure figure_;
  Split split_;
  bool sharp_ = false;
  std::shared_ptr<const Evidence> open_;

  // The first is set for a metric of several parts, and the others for any other.
  std::optional<FigureParts> parts_;
  ClaimForm form_ = {};
  ScoreScale scale_;
  BothSides sides_ = {};
};

}  // namespace holdout
