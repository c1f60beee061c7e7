#include "server/mechanism/cells.h"

#include <algorithm>
#include <cmath>

#include "server/mechanism/resolve.h"
#include "tests/support/matchers.h"
#include "tests/support/seeded_random.h"

namespace holdout {

namespace {

// The share of sessions, each spent on one table, in which a cell's noise passes `share` of its
// half-width.
double Misses(const char* mechanism, int64_t cells, bool is_centred, int64_t spend,
              double share = 1) {
  constexpr int kRuns = 150;
  Policy policy = Must(ResolvePolicy({.mechanism = FindMechanism(mechanism),
                                      .accountant = Accountant::kTight,
                                      .epsilon = 1e6,
                                      .sigma = 0.01,
                                      .max_answers = std::min<int64_t>(cells, 4) * spend},
                                     {1000}));
  policy.confidence = 0.7;
  const Tariff tariff = TariffOf(policy, cells, is_centred, spend);
  SeededRandom random(1);
  FreshNoise noise(random);
  double misses = 0;
  for (int run = 0; run < kRuns; ++run) {
    Memory memory;
    const auto released =
        Must(ReleaseCells(policy, tariff, 1000, std::vector<int64_t>(cells), memory, noise));
    misses += std::any_of(released.begin(), released.end(),
                          [&](const Released& each) {
                            return std::abs(each.value) > share * TableHalfWidth(policy, tariff);
                          })
                  ? 1
                  : 0;
  }
  return misses / kRuns;
}

TEST(Cells, TheIntervalsAboutATableHoldTogetherAndHalfOfThemWouldNot) {
  for (const char* mechanism : {"gaussian", "laplace"}) {
    EXPECT_LE(Misses(mechanism, 1000, false, 1), 0.3);
    EXPECT_LE(Misses(mechanism, 50, true, 3), 0.3);
    EXPECT_LE(Misses(mechanism, 1, false, 25), 0.3);
    EXPECT_GT(Misses(mechanism, 1000, false, 1, 0.45), 0.3);
  }
}

}  // namespace

}  // namespace holdout
