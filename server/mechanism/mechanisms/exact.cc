// A competition's score as it is, because the owner chose that. It promises nothing.

#include "server/mechanism/mechanism.h"

namespace holdout {
namespace {

class Exact final : public Mechanism {
  absl::string_view Name() const override { return "exact"; }
  bool Takes(Option /*option*/) const override { return false; }
  Reads Input() const override { return Reads::kScore; }
  Remembers Memorizes() const override { return Remembers::kNothing; }
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }
  absl::Status Check(const Policy& /*requested*/) const override { return absl::OkStatus(); }
  void Solve(const DatasetFacts& /*dataset*/, Policy& policy) const override {
    policy.half_width.reset();
  }
  std::optional<Price> Cost() const override { return std::nullopt; }
  double HalfWidth(const Policy& /*policy*/, const DatasetFacts& /*dataset*/) const override {
    return 1;
  }

  absl::StatusOr<Released> Decide(const Policy& /*policy*/, const Look& any, Memory& /*memory*/,
                                  NoiseSource& /*noise*/) const override {
    const auto& look = std::get<ScoreLook>(any);
    return Released{look.loss};
  }
};

}  // namespace

const Mechanism* ExactMechanism() { return TheOnly<Exact>(); }

}  // namespace holdout
