// Adds an exact discrete Laplace to the integer sum, and only then divides.

#include <numbers>

#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/certificate.h"

namespace holdout {
namespace {

class Laplace final : public Mechanism {
  absl::string_view Name() const override { return "laplace"; }
  bool Takes(Option /*option*/) const override { return false; }
  Reads Input() const override { return Reads::kMean; }
  Remembers Memorizes() const override { return Remembers::kNothing; }
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }
  absl::Status Check(const Policy& /*requested*/) const override { return absl::OkStatus(); }
  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    Certify(dataset, policy);
  }

  std::optional<Price> Cost() const override {
    return Price{Noise::kLaplace, Price::Per::kAnswer, 1, 1, /*is_plain=*/true};
  }

  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    return LaplaceWidth(dataset.rows, *policy.sigma,
                        CountInAll(policy, dataset, *policy.max_answers), policy.Beta());
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& /*memory*/,
                                  NoiseSource& noise) const override {
    const auto& look = std::get<MeanLook>(any);
    const Sums sums(look.rows);
    return Released{
        sums.Mean(look.sum + noise.Draw(Noise::kLaplace, sums.NoiseScale(*policy.sigma))),
        std::numbers::sqrt2 * *policy.sigma};
  }
};

}  // namespace

const Mechanism* LaplaceMechanism() { return TheOnly<Laplace>(); }

}  // namespace holdout
