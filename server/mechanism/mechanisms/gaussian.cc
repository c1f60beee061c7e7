// Adds an exact discrete Gaussian to the integer sum, and only then divides. The truncated form, of
// Theorem 2 of Zrnic and Hardt (2019), clamps the result to [0, 1], which costs nothing more.

#include <algorithm>

#include "server/mechanism/model.h"
#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/certificate.h"

namespace holdout {
namespace {

template <bool kTruncated>
class Gaussian final : public Mechanism {
  absl::string_view Name() const override { return kTruncated ? "truncated-gaussian" : "gaussian"; }
  bool Takes(Option /*option*/) const override { return false; }
  Reads Input() const override { return Reads::kMean; }
  Remembers Memorizes() const override { return Remembers::kNothing; }
  absl::Status Check(const Policy& /*requested*/) const override { return absl::OkStatus(); }
  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    Certify(dataset, policy);
  }

  bool Serves(ModelKind analyst) const override {
    const bool type_b = analyst == ModelKind::kConservativeB || analyst == ModelKind::kContinuousB;
    return analyst == ModelKind::kNone ||
           (kTruncated ? analyst == ModelKind::kConservativeA : type_b);
  }

  std::optional<Price> Cost() const override {
    return Price{Noise::kGaussian, Price::Per::kAnswer, 1, 1, /*is_plain=*/!kTruncated};
  }

  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    const double answers = CountInAll(policy, dataset, *policy.max_answers);
    const auto remembered = static_cast<double>(AnswersRemembered(policy));
    if (IsAssumed(policy))
      return ConservativeWidth(dataset.rows, *policy.sigma, remembered, answers, policy.Beta());
    return GaussianWidth(dataset.rows, *policy.sigma, policy.HasModel() ? remembered : answers,
                         policy.Beta());
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& /*memory*/,
                                  NoiseSource& noise) const override {
    const auto& look = std::get<MeanLook>(any);
    const Sums sums(look.rows);
    const double value =
        sums.Mean(look.sum + noise.Draw(Noise::kGaussian, sums.NoiseScale(*policy.sigma)));
    return Released{kTruncated ? std::clamp(value, 0.0, 1.0) : value, *policy.sigma};
  }
};

}  // namespace

const Mechanism* GaussianMechanism() { return TheOnly<Gaussian<false>>(); }
const Mechanism* TruncatedGaussianMechanism() { return TheOnly<Gaussian<true>>(); }

}  // namespace holdout
