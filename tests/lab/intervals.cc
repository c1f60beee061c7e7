// The experiments of docs/experiments.md. The first two run the mechanisms in this process with
// seeded noise. The third goes through a real server, whose noise is not seeded.
//
//   interval_lab attacks | guesses | features PLOT.svg

#include <algorithm>
#include <iostream>
#include <random>

#include "absl/strings/str_format.h"
#include "server/mechanism/mechanism.h"
#include "server/privacy/baselines.h"
#include "server/privacy/grid.h"
#include "tests/lab/attacks.h"
#include "tests/lab/features.h"
#include "tests/support/matchers.h"
#include "tests/support/seeded_random.h"

namespace holdout {
namespace {

constexpr int kRuns = 1000;

// The worst of each figure over the strategies.
template <typename Play>
void Report(absl::string_view name, int64_t rows, int64_t answers, double half_width, bool reaches,
            Play play) {
  Damage worst;
  for (const double probing : {0.01, 0.3, 0.5, 0.7, 0.85, 0.99}) {
    for (const double reach : {3.5, 4.0, 4.5, 5.0}) {
      const Damage damage = play(Strategy{probing, reach});
      worst = {std::max(worst.miss_share, damage.miss_share), std::max(worst.error, damage.error),
               std::max(worst.share_of_width, damage.share_of_width)};
      if (!reaches) break;
    }
  }
  std::cout << absl::StrFormat("| %s | %d | %d | %.4f | %.4f | %.2f | %.1f%% |", name, rows,
                               answers, half_width, worst.error, 1 / worst.share_of_width,
                               100 * worst.miss_share)
            << std::endl;
}

void Attacks() {
  std::cout << "| Mechanism | Rows | Answers | Half-width | Error | Ratio | Runs with a miss |\n";
  Report("exact", 10'000, 100, NonAdaptiveWidth(10'000, 100, 0.05), false,
         [](Strategy strategy) { return AttackExactAnswers(100, 10'000, strategy, kRuns); });
  for (const Mechanism* mechanism : AllMechanisms()) {
    // Those that remember are for many answers on many rows.
    const bool many =
        mechanism->Memorizes() != Remembers::kNothing && mechanism->Serves(ModelKind::kNone);
    const int64_t rows = many ? 100'000 : 10'000;
    const Policy policy = NarrowestPolicy(*mechanism, rows, many ? 1000 : 100);
    if (!policy.half_width) continue;
    Report(mechanism->Name(), rows, *policy.max_answers, *policy.half_width,
           policy.threshold.has_value(),
           [&](Strategy strategy) { return Attack(policy, rows, strategy, kRuns); });
  }
}

struct Tally {
  double whole = 0;  // Runs in which every guess was confirmed.
  double answered = 0;
  double corrections = 0;
  double widest = 0;
  double missed = 0;  // Runs.
};

// Each guess is of a new model, from as many training rows as the holdout has.
Tally GuessHonestly(double accuracy, std::optional<double> tolerance) {
  constexpr int64_t kRows = 100'000;
  const Policy policy = NarrowestPolicy(*FindMechanism("guess-and-check"), kRows, 1000);
  std::mt19937_64 engine(1);
  std::binomial_distribution<int64_t> right(kRows, accuracy);
  SeededRandom bits(1);
  FreshNoise unused(bits);
  Tally tally;
  for (int run = 0; run < kRuns; ++run) {
    Memory memory;
    bool missed = false;
    while (memory.used.answers < policy.max_answers &&
           memory.used.corrections < policy.max_corrections) {
      const double guess = static_cast<double>(right(engine)) / kRows;
      const int64_t sum = right(engine) * kGrid;
      const Released released =
          Must(Release(policy, MeanLook{kRows, sum, guess, tolerance}, memory, unused));
      tally.widest = std::max(tally.widest, *released.half_width);
      missed = missed || std::abs(released.value - accuracy) > *released.half_width;
    }
    tally.whole += memory.used.corrections == 0 ? 1.0 / kRuns : 0;
    tally.answered += static_cast<double>(memory.used.answers) / kRuns;
    tally.corrections += static_cast<double>(memory.used.corrections) / kRuns;
    tally.missed += missed ? 1.0 / kRuns : 0;
  }
  return tally;
}

void Guesses() {
  std::cout
      << "| Accuracy | Tolerance | All confirmed | Answers | Corrections | Widest | Missed |\n";
  for (const std::optional<double> tolerance : {std::optional(0.015), std::optional<double>()}) {
    for (const double accuracy : {0.95, 0.85, 0.8, 0.7, 0.5}) {
      const Tally tally = GuessHonestly(accuracy, tolerance);
      std::cout << absl::StrFormat("| %.2f | %s | %.1f%% | %.0f | %.2f | %.4f | %.1f%% |\n",
                                   accuracy, tolerance ? "0.015" : "default", 100 * tally.whole,
                                   tally.answered, tally.corrections, tally.widest,
                                   100 * tally.missed);
    }
  }
}

}  // namespace
}  // namespace holdout

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words == std::vector<std::string>{"attacks"}) {
    holdout::Attacks();
  } else if (words == std::vector<std::string>{"guesses"}) {
    holdout::Guesses();
  } else if (words.size() == 2 && words[0] == "features") {
    holdout::ChooseFeatures(words[1]);
  } else {
    std::cerr << "Usage: interval_lab attacks | guesses | features PLOT.svg\n";
    return 2;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
