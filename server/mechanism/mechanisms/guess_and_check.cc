// Guess and check (Rogers et al., 2020). It confirms a guess only if the whole Chernoff interval
// around the sample's mean lies within the tolerance of it, and otherwise rounds that mean to the
// policy's step. The interval itself is never released, as it would give the mean away.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/counting.h"
#include "server/privacy/search.h"

namespace holdout {
namespace {

class GuessAndCheck final : public Mechanism {
  absl::string_view Name() const override { return "guess-and-check"; }
  bool Takes(Option option) const override {
    return option == Option::kGuess || option == Option::kTolerance ||
           option == Option::kCorrections || option == Option::kStep;
  }
  Reads Input() const override { return Reads::kMean; }
  Remembers Memorizes() const override { return Remembers::kSession; }  // Its counts, and no more.
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }
  absl::Status Check(const Policy& requested) const override { return CheckStep(requested); }
  std::optional<Price> Cost() const override { return std::nullopt; }

  // It keeps a half-width that was asked for, as its default tolerance may use it all.
  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    policy.step = 1 / static_cast<double>(Steps(policy, dataset.rows));
    if (!policy.half_width) Certify(dataset, policy);
  }

  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    return Widest(policy, dataset.rows, Steps(policy, dataset.rows));
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& memory,
                                  NoiseSource& /*noise*/) const override {
    const auto& look = std::get<MeanLook>(any);
    const int64_t steps = Steps(policy, look.rows);
    const GuessHistory history = {memory.used.answers, memory.used.corrections, steps + 1};
    const double surprise = GuessSurprise(history, policy.Beta());
    // Three standard errors of the gap between this sample and another of its size.
    const double room = 3 * std::numbers::sqrt2 * SamplingError(look.rows);
    const double tolerance =
        look.tolerance.value_or(std::min(HoeffdingWidth(look.rows, surprise) + room,
                                         policy.half_width ? *policy.half_width - kGridStep : 1));
    const double mean = Sums(look.rows).Mean(look.sum);
    if (ChernoffIntervalWithin(look.rows, mean, surprise, look.guess - tolerance,
                               look.guess + tolerance))
      return Released{look.guess, 0, Outcome::kConfirmed, tolerance + kGridStep};
    const auto levels = static_cast<double>(steps);
    return Released{std::round(mean * levels) / levels, 0, Outcome::kCorrected,
                    CorrectionWidth(look.rows, history, policy.Beta())};
  }

  static int64_t Steps(const Policy& policy, int64_t rows) {
    return StepsOf(policy, [&](int64_t steps) { return Widest(policy, rows, steps); });
  }

  // The last answer is the widest. Its width rises with the corrections before it, to one peak.
  static double Widest(const Policy& policy, int64_t rows, int64_t steps) {
    const auto after = [&](int64_t corrected) {
      return CorrectionWidth(rows, {*policy.max_answers - 1, corrected, steps + 1}, policy.Beta());
    };
    return after(GreatestThatFits(std::min(*policy.max_corrections, *policy.max_answers) - 1,
                                  [&](int64_t count) { return after(count) >= after(count - 1); }));
  }
};

}  // namespace

const Mechanism* GuessAndCheckMechanism() { return TheOnly<GuessAndCheck>(); }

}  // namespace holdout
