// From a metric of several parts, such as macro-F1, to the sum of ratios that Lemma 3 bounds.

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/metric/sides.h"
#include "server/privacy/linear_score.h"
#include "server/query/scan.h"

namespace holdout {

// Immutable. FigureClaim documents each method.
class FigureParts {
 public:
  static std::optional<FigureParts> Fit(const Figure& figure, const Side& open, const Split& split);

  std::shared_ptr<const LinearScore> open() const { return open_; }
  std::shared_ptr<const LinearScore> WithSealed(const Side& sealed) const;
  double slack() const { return slack_; }

 private:
  // One model's part or, with a `minus`, the difference of two parts that share a bottom.
  struct Term {
    size_t model;
    double weight;
    BoundedProgram top;
    BoundedProgram bottom;
    bool shared;
    std::optional<BoundedProgram> minus = {};
  };
  class Reader;

  std::vector<Term> TermsOfModel(size_t model, const Side& open, Reader& reader);

  Figure figure_;
  Split split_;
  std::vector<Term> terms_;
  double slack_ = 0;
  std::shared_ptr<const LinearScore> open_;
};

}  // namespace holdout
