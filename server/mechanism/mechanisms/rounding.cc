// The mechanism of Theorem 1 of Zrnic and Hardt (2019): the nearest multiple of a step. An analyst
// who remembers K such answers can be in only so many states.

#include <cmath>

#include "server/mechanism/model.h"
#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/counting.h"

namespace holdout {
namespace {

class Rounding final : public Mechanism {
  absl::string_view Name() const override { return "rounding"; }
  bool Takes(Option option) const override { return option == Option::kStep; }
  Reads Input() const override { return Reads::kMean; }
  Remembers Memorizes() const override { return Remembers::kSession; }  // It must be the only run.
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kProgressive; }
  absl::Status Check(const Policy& requested) const override { return CheckStep(requested); }
  std::optional<Price> Cost() const override { return std::nullopt; }

  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    if (AwaitsARun(policy)) return;
    policy.step = 1 / static_cast<double>(Steps(policy, dataset.rows));
    Certify(dataset, policy);
  }

  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    return ProgressiveWidth(dataset.rows, static_cast<double>(AnswersRemembered(policy)),
                            static_cast<double>(*policy.max_answers), Steps(policy, dataset.rows),
                            policy.Beta());
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& /*memory*/,
                                  NoiseSource& /*noise*/) const override {
    const auto& look = std::get<MeanLook>(any);
    const double steps = std::round(1 / *policy.step);
    return Released{std::round(Sums(look.rows).Mean(look.sum) * steps) / steps};
  }

  static int64_t Steps(const Policy& policy, int64_t rows) {
    if (policy.step) return std::llround(1 / *policy.step);
    return ProgressiveSteps(rows, static_cast<double>(AnswersRemembered(policy)),
                            static_cast<double>(*policy.max_answers), policy.Beta());
  }
};

}  // namespace

const Mechanism* RoundingMechanism() { return TheOnly<Rounding>(); }

}  // namespace holdout
