#include <array>
#include <cmath>
#include <functional>

#include "server/mechanism/mechanism.h"
#include "tests/support/matchers.h"
#include "tests/support/seeded_random.h"

namespace holdout {
namespace {

using RowValue = std::function<double(int row)>;

// Of one part on 9,000 rows, of which every third is open.
Claim ClaimOf(const RowValue& top, const RowValue& bottom = {}, double weight = 1,
              double constant = 0, PartForm::Bottom form = PartForm::Bottom::kAny) {
  std::vector<double> tops;
  std::vector<double> bottoms;
  const auto side = [&](bool open) {
    tops.clear();
    bottoms.clear();
    for (int row = 0; row < 9000; ++row) {
      if ((row % 3 == 0) != open) continue;
      tops.push_back(top(row));
      if (bottom) bottoms.push_back(bottom(row));
    }
    return PartValues{tops, bottoms};
  };
  LinearScore score =
      LinearScore::Fit(
          constant, {constant, 1}, {{weight, bottom ? form : PartForm::Bottom::kNone}},
          [&](size_t /*part*/) { return side(true); }, 2)
          .value();
  score.AddSealed([&](size_t /*part*/) { return side(false); });
  return {{score}};
}

RowValue RightOn(int thousandths) {
  return [=](int row) { return 7919 * row % 1000 < thousandths ? 1 : 0; };
}

class Auditing : public testing::Test {
 protected:
  Released Ask(const Claim& claim, std::optional<double> bar = {}, int64_t finals = 0) {
    return Must(
        Release(policy, ClaimLook{.claim = &claim, .bar = bar, .finals = finals}, memory, noise));
  }
  double Debt() const { return Must(Purse::Load(memory.state, 0.05)).debt; }

  Policy policy = {.mechanism = FindMechanism("audit"), .confidence = 0.95};
  Memory memory;
  SeededRandom bits{1};
  FreshNoise noise{bits};
};

// The values are those of an implementation in plain floating point, with Lemma 2 for every ratio.
TEST_F(Auditing, GivesTheReferenceValues) {
  const RowValue right = RightOn(900);
  const RowValue segment = [](int row) { return row % 11 < 3 ? 1 : 0; };
  const RowValue hit = [&](int row) { return row % 7 < 2 ? right(row) : 0; };
  const Claim gain =
      ClaimOf([&](int row) { return (RightOn(920)(row) - right(row) + 1) / 2; }, {}, 2, -1);
  const std::vector<std::pair<Claim, std::array<double, 4>>> cases = {
      {ClaimOf(right), {0.9, 0.87278459, 0.92635721, 3.22678133}},
      {ClaimOf([&](int row) { return right(row) * segment(row); }, segment),
       {0.89731051, 0.83806824, 0.95393609, 3.36193637}},
      {ClaimOf(hit, [&](int row) { return hit(row) + (1 - right(row)) / 2; }),
       {0.83713355, 0.78504826, 0.88731754, 3.45783039}},
      {gain, {0.02, 0.00632278, 0.03363522, 3.53221158}},
      {ClaimOf([](int row) { return RightOn(row % 3 == 0 ? 950 : 800)(row); }),
       {0.79416510, 0.75246044, 0.83300578, 12.73179904}}};
  for (const auto& each : cases) {
    const Released reply = Ask(each.first);
    EXPECT_THAT((std::array{reply.value, reply.interval->low, reply.interval->high, Debt()}),
                testing::Pointwise(testing::DoubleNear(1e-6), each.second));
  }
  EXPECT_EQ(Ask(gain, 0).finding.kind, Finding::Kind::kShown);
  EXPECT_NEAR(Debt(), 12.83715955, 1e-6);
  EXPECT_EQ(Ask(gain, 0.01).finding.kind, Finding::Kind::kNotShown);
  EXPECT_NEAR(Debt(), 13.35238061, 1e-6);
  EXPECT_EQ(Ask(gain, 0.05).finding.kind, Finding::Kind::kForegone);
  EXPECT_NEAR(Debt(), 13.35238061, 1e-6);
  const Range last = Ask(ClaimOf(RightOn(920)), {}, 1).interval.value();
  EXPECT_NEAR(last.low, 0.90004783, 1e-6);
  EXPECT_NEAR(last.high, 0.93731678, 1e-6);
  for (const int64_t finals : {0, 1})
    EXPECT_TRUE(Fails(Release(policy, ClaimLook{.claim = &gain, .finals = finals}, memory, noise),
                      Code::kFailedPrecondition, "final"));
}

TEST_F(Auditing, TheSharesOfALooksOutcomesAddUpToAtMostOne) {
  const Purse purse = {.debt = 1, .streak = 7};
  const auto share = [&](const Finding& finding) {
    return std::exp(1 - purse.After(finding).debt);
  };
  double all = share({Finding::Kind::kConfirmed});
  for (int doublings = 0; doublings < 20; ++doublings) {
    for (int shift = -2000; shift <= 2000; ++shift)
      all += share({Finding::Kind::kSurprise, doublings, shift});
  }
  EXPECT_THAT(all, testing::AllOf(testing::Gt(0.9999), testing::Le(1)));
  EXPECT_THAT(share({.kind = Finding::Kind::kShown, .chance = 0.3}) +
                  share({.kind = Finding::Kind::kNotShown, .chance = 0.3}),
              testing::AllOf(testing::Gt(1 - 1e-12), testing::Le(1)));
}

TEST_F(Auditing, NoSealedValueMakesItFailLoopOrGiveNaN) {
  for (const double hostile : {double{NAN}, double{INFINITY}, -1e300, 0.0, 1.0}) {
    for (const PartForm::Bottom form : {PartForm::Bottom::kZeroOrOne, PartForm::Bottom::kAny}) {
      for (const double counts : {0.0, 1.0}) {
        const Released reply =
            Ask(ClaimOf([&](int row) { return row % 3 == 0 ? RightOn(900)(row) : hostile; },
                        [&](int row) { return row % 3 == 0 ? 1 : counts; }, 1, 0, form));
        EXPECT_TRUE(0 <= reply.interval->low && reply.interval->low <= reply.value &&
                    reply.value <= reply.interval->high && reply.interval->high <= 1)
            << hostile;
        EXPECT_TRUE(std::isfinite(Debt()));
      }
    }
  }
}

TEST(Betting, SumsOfSquaresPassSixtyFourBitsAndMirrorExactly) {
  std::vector<double> values(300'000, 1);
  values[0] = 0.5;
  const GridTotals totals(values, {0, 1});
  EXPECT_EQ(totals.Plain().s2, 299'999.25);
  EXPECT_EQ(totals.Mirrored().s1, 0.5);
  EXPECT_EQ(totals.Mirrored().s2, 0.25);
}

double BinomialChance(int trials, int hits, double chance) {
  return std::exp(std::lgamma(trials + 1) - std::lgamma(hits + 1) - std::lgamma(trials - hits + 1) +
                  hits * std::log(chance) + (trials - hits) * std::log1p(-chance));
}

// The exact chance that the lower end is too high, where each of 120 rows counts by chance.
double ChanceOfAMiss(double counting, double truth, double level) {
  double miss = 0;
  for (int counted = 0; counted <= 120; ++counted) {
    if (BinomialChance(120, counted, counting) < 1e-7) continue;
    for (int right = counted; right >= 0; --right) {
      std::vector<double> values(counted);
      std::fill_n(values.begin(), right, 1);
      const Totals forecast = Totals{20, 20 * truth, 20 * truth}.Forecast(120 * counting);
      if (MeanInterval(GridTotals(values, {0, 1}), forecast, level).low <= truth) break;
      miss += BinomialChance(120, counted, counting) * BinomialChance(counted, right, truth);
    }
  }
  return miss;
}

TEST(Betting, TheLemmaHoldsOnTheRowsThatCountAndATwinAtAFifthOfTheLevelIsRejected) {
  double worst_twin = 0;
  for (const double counting : {0.05, 0.3}) {
    for (const double truth : {0.1, 0.5, 0.9}) {
      EXPECT_LE(ChanceOfAMiss(counting, truth, 3), std::exp(-3));
      worst_twin = std::max(worst_twin, ChanceOfAMiss(counting, truth, 0.6));
    }
  }
  EXPECT_GT(worst_twin, std::exp(-3));
}

TEST(Betting, CountingOnlyASegmentsRowsIsNarrowerThanLemmaTwo) {
  const RowValue segment = [](int row) { return row % 97 == 0 ? 1 : 0; };
  const auto width = [&](PartForm::Bottom form) {
    const Range ends =
        ClaimOf([&](int row) { return RightOn(600)(row) * segment(row); }, segment, 1, 0, form)
            .Bounds(3, From::kSealed);
    return ends.high - ends.low;
  };
  EXPECT_LT(width(PartForm::Bottom::kZeroOrOne), 0.7 * width(PartForm::Bottom::kAny));
}

}  // namespace
}  // namespace holdout
