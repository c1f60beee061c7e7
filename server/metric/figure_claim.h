// From a figure's metric and rows to the claim that the audit looks at.

#pragma once

#include <optional>
#include <vector>

#include "server/metric/sides.h"
#include "server/privacy/claim.h"
#include "server/query/scan.h"

namespace holdout {

// Whether the metric has the form that the audit can certify.
inline bool HasParts(const Metric& metric) { return metric.IsRowMean() || metric.parts != nullptr; }

// Immutable, and holds nothing but what the open rows gave.
class FigureClaim {
 public:
  // None where the open rows leave the figure undefined. Its metrics must have parts.
  static std::optional<FigureClaim> Fit(const Figure& figure, const Side& open, const Split& split);

  // It can forecast, but has seen no sealed row.
  const Claim& open() const { return claim_; }

  // Nothing in the rows can make it fail, and it has no branch on a target or a model's score. If
  // the metric ranks rows, their segments must be public.
  Claim WithSealed(const Side& sealed) const;

  // A claim may be about a number of which the figure is a rising function, as RMSE is of MSE.
  double InFiguresUnits(double number) const { return link_ != nullptr ? link_(number) : number; }

  // The claim averages over the classes that the open rows have. A figure that takes in the other
  // published classes too lies at most this far from it.
  double slack() const { return slack_; }

  const Figure& figure() const { return figure_; }

 private:
  // One part of one model's score.
  struct Source {
    size_t model;
    double weight;
    BoundedProgram top = {};
    std::optional<Program> bottom = {};
    bool shared = true;  // Every model has the same bottom.
    bool whole = true;
  };

  // A part of the claim. With a `minus`, it is the difference of two parts that share a bottom.
  struct Term {
    Source plus;
    std::optional<Source> minus = {};
  };

  struct Sum {
    double constant = 0;
    Range limits = {};
    std::vector<Term> terms = {};
  };

  class Reader;

  Sum SumOfModel(size_t model, const Side& open, Reader& reader);
  static Sum Difference(const Sum& first, const Sum& second);
  PartForm FormOf(const Term& term) const;

  Figure figure_;
  Split split_;
  std::vector<Sum> sums_;  // One for each of the claim's scores.
  double (*link_)(double) = nullptr;
  double slack_ = 0;
  Claim claim_;
};

}  // namespace holdout
