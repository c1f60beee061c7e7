// What must hold of every mechanism and metric, so that a new one cannot be half there.

#include "holdout/v1/competition.pb.h"
#include "server/mechanism/mechanism.h"
#include "server/metric/formula.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

TEST(Registry, AMechanismHasAValueInTheProtoExactlyIfASessionCanHaveIt) {
  size_t for_sessions = 0;
  for (const Mechanism* mechanism : AllMechanisms()) {
    const v1::Policy named = ToProto(Policy{.mechanism = mechanism});
    const bool reads_means =
        mechanism->Input() == Reads::kMean || mechanism->Input() == Reads::kLoss;
    EXPECT_EQ(FromProto(named).mechanism, reads_means ? mechanism : nullptr) << mechanism->Name();
    EXPECT_EQ(mechanism->Takes(Option::kGuess), mechanism->Takes(Option::kCorrections));
    for_sessions += reads_means ? 1 : 0;
  }
  EXPECT_EQ(for_sessions + 1, v1::Mechanism_descriptor()->value_count());
}

TEST(Registry, EveryMetricIsWholeAndEnclosesItsScore) {
  for (const Metric& each : AllMetrics()) {
    const Metric* metric = FindMetric(each.name);
    ASSERT_EQ(metric, &each);
    const Formula formula({.metric = metric,
                           .labels = {"a", "b"},
                           .k = 1,
                           .clip = 0.01,
                           .error_cap = 1,
                           .range = Range()});
    std::vector<double> means;
    std::vector<Range> intervals;
    for (const Mean& mean : formula.means()) {
      means.push_back(std::lerp(mean.range.low, mean.range.high, 0.55));
      intervals.push_back({means.back() - 1e-4, means.back() + 1e-4});
    }
    const Range interval = formula.Interval(intervals).value();
    EXPECT_LE(interval.low, formula.Score(means)) << metric->name;
    EXPECT_GE(interval.high, formula.Score(means)) << metric->name;
  }
}

TEST(Registry, AStateOfAnUnknownVersionIsRefusedAndNotGuessedAt) {
  SeededRandom random(1);
  FreshNoise noise(random);
  const int64_t sum = 0;
  Memory memory = {{1, 0}, {99, "12345678"}};
  EXPECT_TRUE(Fails(Release({.mechanism = FindMechanism("ladder"), .step = 0.1}, MeanLook{10, sum},
                            memory, noise),
                    Code::kDataLoss, "cannot read"));
  EXPECT_EQ(memory.used.answers, 1);
}

}  // namespace
}  // namespace holdout
