// Thresholdout (Dwork et al., 2015), in integers. It confirms a guess unless that is off by more
// than the threshold, plus Laplace noise of scale 2s that lasts until the next correction, plus
// fresh noise of scale 4s. A correction has fresh noise of scale s.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/numeric/int128.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/mechanism/state.h"
#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/certificate.h"
#include "server/privacy/counting.h"

namespace holdout {
namespace {

// It is secret: privacy fails if it is shown, or redrawn early.
struct LastingNoise {
  static constexpr int64_t kVersion = 1;

  int64_t noise = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastingNoise, noise)

class Thresholdout final : public Mechanism {
  absl::string_view Name() const override { return "thresholdout"; }
  Reads Input() const override { return Reads::kMean; }
  Remembers Memorizes() const override { return Remembers::kSession; }
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }

  bool Takes(Option option) const override {
    return option == Option::kGuess || option == Option::kCorrections ||
           option == Option::kThreshold;
  }

  absl::Status Check(const Policy& requested) const override {
    const double threshold = requested.threshold.value_or(0);
    if (threshold >= 0 && threshold <= 1) return absl::OkStatus();
    return WrongSetting(
        "threshold",
        absl::StrFormat("must be a share of the range, from 0 to 1, not %.16g", threshold));
  }

  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    policy.threshold = ThresholdOf(policy, dataset.rows);
    Certify(dataset, policy);
  }

  std::optional<Price> Cost() const override {
    return Price{Noise::kLaplace, Price::Per::kCorrection, 2, 4};
  }

  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    return ThresholdoutWidth(dataset.rows, *policy.sigma, ThresholdOf(policy, dataset.rows),
                             CountInAll(policy, dataset, *policy.max_corrections),
                             CountInAll(policy, dataset, *policy.max_answers), policy.Beta());
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& memory,
                                  NoiseSource& noise) const override {
    const auto& look = std::get<MeanLook>(any);
    const Sums sums(look.rows);
    const double sigma = *policy.sigma;
    const auto draw = [&](int64_t times) {
      return noise.Draw(Noise::kLaplace, times * sums.NoiseScale(sigma));
    };
    if (memory.used.answers == 0) memory.state = SaveState(LastingNoise{draw(2)});
    ASSIGN_OR_RETURN(const LastingNoise lasting, LoadState<LastingNoise>(memory.state));
    const absl::int128 allowed =
        absl::int128(sums.Nearest(*policy.threshold)) + lasting.noise + draw(4);
    if (std::abs(look.sum - sums.Nearest(look.guess)) <= allowed) {
      // A guess that passes can be off by the threshold, besides the noise of the test.
      const double test_noise = std::numbers::sqrt2 * std::hypot(2 * sigma, 4 * sigma);
      return Released{look.guess, std::hypot(test_noise, *policy.threshold), Outcome::kConfirmed};
    }
    memory.state = SaveState(LastingNoise{draw(2)});
    return Released{sums.Mean(look.sum + draw(1)), std::numbers::sqrt2 * sigma,
                    Outcome::kCorrected};
  }

  // The default leaves room for a guess's own sampling error, and lets noise alone use up less than
  // half of the corrections.
  static double ThresholdOf(const Policy& policy, int64_t rows) {
    const double answers_a_round =
        static_cast<double>(*policy.max_answers) / static_cast<double>(*policy.max_corrections);
    return policy.threshold.value_or(2 * SamplingError(rows) +
                                     4 * *policy.sigma * std::log(std::max(answers_a_round, 1.0)));
  }
};

}  // namespace

const Mechanism* ThresholdoutMechanism() { return TheOnly<Thresholdout>(); }

}  // namespace holdout
