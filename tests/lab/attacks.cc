#include "tests/lab/attacks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include "server/mechanism/resolve.h"
#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/baselines.h"
#include "server/privacy/counting.h"
#include "tests/support/seeded_random.h"

namespace holdout {
namespace {

using Coins = std::vector<uint64_t>;  // A bit for each row, and zeros past the last.

// One analyst against one fresh sample.
class Run {
 public:
  Run(const Policy& policy, int64_t rows, Strategy strategy, uint64_t seed)
      : policy_(policy), rows_(rows), strategy_(strategy), engine_(2 * seed), bits_(2 * seed + 1) {}

  void Play() {
    const Mechanism& mechanism = *policy_.mechanism;
    if (mechanism.Input() != Reads::kMean && policy_.step) return Descend();
    const bool laplace = mechanism.Name() == "laplace";
    while (Before(strategy_.probing)) {
      const Coins probe = Toss();
      const Released released = Ask(probe, GuessAtTheEdge());
      if (released.outcome == Outcome::kConfirmed) continue;
      const double gap = released.value - 0.5;
      const double spread = SamplingError(rows_);
      Learn(probe, laplace ? std::clamp(gap, -spread, spread) : gap);
    }
    const Coins signs = PosteriorSigns();
    // Guess and check's interval would end just short of the truth.
    const double beyond = policy_.threshold
                              ? *policy_.threshold + strategy_.reach * 4 * *policy_.sigma
                              : kTolerance + 1e-6;
    while (Before(1)) Ask(signs, 0.5 + beyond);
  }

  double error() const { return error_; }
  double share_of_width() const { return share_of_width_; }

 private:
  static constexpr double kTolerance = 0.2;

  Coins Toss() {
    Coins coins((rows_ + 63) / 64);
    for (uint64_t& word : coins) word = engine_();
    if (rows_ % 64 != 0) coins.back() >>= 64 - rows_ % 64;
    return coins;
  }

  // The guess that is corrected only if the probe did unusually well, which tells the most.
  double GuessAtTheEdge() const {
    if (policy_.threshold) return 0.5 - *policy_.threshold;
    if (!policy_.max_corrections) return 0;
    const double rarity =
        static_cast<double>(*policy_.max_answers) / static_cast<double>(*policy_.max_corrections);
    const double lucky = SamplingError(rows_) * std::sqrt(std::max(2 * std::log(rarity / 6), 0.0));
    const GuessHistory history = {memory_.used.answers, memory_.used.corrections,
                                  std::llround(1 / *policy_.step) + 1};
    return 0.5 + lucky + HoeffdingWidth(rows_, GuessSurprise(history, policy_.Beta())) - kTolerance;
  }

  bool Before(double share) const {
    const auto below = [&](int64_t used, std::optional<int64_t> most) {
      return !most || static_cast<double>(used) < share * static_cast<double>(*most);
    };
    return below(memory_.used.answers, policy_.max_answers) &&
           below(memory_.used.corrections, policy_.max_corrections);
  }

  // `evidence` is the log odds that the probe's answer adds to each row, but for a constant factor.
  void Learn(const Coins& probe, double evidence) {
    for (int64_t row = 0; row < rows_; ++row) {
      odds_[row] += evidence * (static_cast<int>(probe[row / 64] >> (row % 64) & 1) - 0.5);
    }
  }

  Coins PosteriorSigns() const {
    Coins signs(secret_.size());
    for (int64_t row = 0; row < rows_; ++row)
      signs[row / 64] |= uint64_t{odds_[row] > 0} << (row % 64);
    return signs;
  }

  int64_t Right(const Coins& prediction) const {
    int64_t right = rows_;
    for (size_t i = 0; i < secret_.size(); ++i) right -= std::popcount(secret_[i] ^ prediction[i]);
    return right;
  }

  void Note(double error, double half_width) {
    error_ = std::max(error_, error);
    share_of_width_ = std::max(share_of_width_, error / (strategy_.claimed * half_width));
  }

  // A mechanism that reads scores is shown the same mean as a loss.
  Released Show(int64_t sum, double guess) {
    const Look look = policy_.mechanism->Input() == Reads::kScore
                          ? Look(ScoreLook{rows_, Sums(rows_).Mean(sum)})
                          : Look(MeanLook{rows_, sum, guess, kTolerance});
    return Release(policy_, look, memory_, noise_).value();
  }

  Released Ask(const Coins& prediction, double guess) {
    const Released released = Show(Right(prediction) * kGrid, guess);
    const double error = std::abs(released.value - 0.5);
    const double half_width = released.half_width.value_or(*policy_.half_width);
    const bool chosen = !policy_.sigma && released.outcome == Outcome::kConfirmed;
    if (!chosen || error > half_width) Note(error, half_width);
    return released;
  }

  // Against the Ladder, a loss is half an accuracy plus a constant that puts its true mean at the
  // edge of an improvement. The posterior signs then hide a better and better truth behind a sample
  // mean that is too high.
  void Descend() {
    double truth = 0.75;
    double best = 0;
    const auto improves = [&](const Coins& prediction) {
      const Released released =
          Show(Right(prediction) * kGrid / 2 + Sums(rows_).Nearest(truth - 0.25), 0);
      best = released.value;
      Note(std::abs(best - truth), *policy_.half_width);
      return released.outcome == Outcome::kMeasured;
    };
    const double spread = SamplingError(rows_) / 2;
    improves(Toss());
    while (Before(strategy_.probing) && best > 0.25 + 4 * *policy_.step) {
      truth = std::min(truth, best - *policy_.step + 1.5 * spread);
      const Coins probe = Toss();
      if (improves(probe)) Learn(probe, -1);
    }
    const Coins signs = PosteriorSigns();
    while (Before(1) && truth > 0.25 + spread && !improves(signs)) truth -= spread / 2;
  }

  const Policy& policy_;
  int64_t rows_;
  Strategy strategy_;
  std::mt19937_64 engine_;
  SeededRandom bits_;
  FreshNoise noise_{bits_};
  Coins secret_ = Toss();
  std::vector<double> odds_ = std::vector<double>(rows_);
  Memory memory_;
  double error_ = 0;
  double share_of_width_ = 0;
};

}  // namespace

Policy NarrowestPolicy(const Mechanism& mechanism, int64_t rows, int64_t answers) {
  Policy policy = {
      .mechanism = &mechanism, .confidence = kDefaultConfidence, .max_answers = answers};
  if (mechanism.Input() ==
      Reads::kScore) {  // Its width leaves out the step, as a competition adds that.
    if (mechanism.Takes(Option::kStep)) policy.step = 0.01;
    Certify({rows}, policy);
    if (policy.half_width) *policy.half_width += policy.step.value_or(0);
    return policy;
  }
  if (mechanism.Cost()) {
    policy.epsilon = 1e6;
    policy.half_width = 0.99;
  }
  if (AwaitsARun(policy))
    policy.model = {
        .kind = ModelKind::kProgressive, .resolution = 1e-9, .rate = 0.99, .lipschitz = 1};
  return ResolvePolicy(policy, {rows}).value();
}

Damage Attack(const Policy& policy, int64_t rows, Strategy strategy, int runs) {
  std::vector<double> errors;
  std::vector<double> shares;
  for (int seed = 0; seed < runs; ++seed) {
    Run run(policy, rows, strategy, seed);
    run.Play();
    errors.push_back(run.error());
    shares.push_back(run.share_of_width());
  }
  std::sort(errors.begin(), errors.end());
  std::sort(shares.begin(), shares.end());
  const auto misses = shares.end() - std::upper_bound(shares.begin(), shares.end(), 1.0);
  const size_t place = runs * 95 / 100;
  return {static_cast<double>(misses) / runs, errors[place], shares[place]};
}

Damage AttackExactAnswers(int64_t answers, int64_t rows, Strategy strategy, int runs) {
  return Attack({.mechanism = FindMechanism("exact"),
                 .half_width = NonAdaptiveWidth(rows, answers, 0.05),
                 .max_answers = answers},
                rows, strategy, runs);
}

}  // namespace holdout
