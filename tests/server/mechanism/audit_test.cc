#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "server/mechanism/mechanism.h"
#include "server/privacy/search.h"
#include "tests/lab/made_up_sides.h"
#include "tests/support/matchers.h"
#include "tests/support/seeded_random.h"

namespace holdout {
namespace {

using RowValue = std::function<double(int row)>;

// On 9,000 rows, of which every third is open.
std::shared_ptr<const Evidence> OnEveryThird(const std::string& metric, const RowValue& y,
                                             const std::vector<RowValue>& models,
                                             const RowValue& segment = {}, bool sharp = false) {
  std::array<MadeUpColumns, 2> sides;
  for (int row = 0; row < 9000; ++row) {
    MadeUpColumns& side = sides[row % 3 == 0 ? 0 : 1];
    side.y.push_back(y(row));
    side.models.resize(models.size());
    for (size_t i = 0; i < models.size(); ++i) side.models[i].push_back(models[i](row));
    if (segment) side.segments.push_back(segment(row));
  }
  return MadeUpEvidence(metric, sides[0], sides[1], sharp);
}

// One ratio by Lemma 3, on the same rows.
std::shared_ptr<const Evidence> ByLemmaThree(const RowValue& top, const RowValue& bottom) {
  std::array<std::vector<double>, 2> tops;
  std::array<std::vector<double>, 2> bottoms;
  for (int row = 0; row < 9000; ++row) {
    tops[row % 3 == 0 ? 0 : 1].push_back(top(row));
    bottoms[row % 3 == 0 ? 0 : 1].push_back(bottom(row));
  }
  const auto score = std::make_shared<LinearScore>(LinearScore::Fit(
                                                       0, {0, 1}, {1},
                                                       [&](size_t /*part*/) {
                                                         return PartValues{tops[0], bottoms[0]};
                                                       },
                                                       2)
                                                       .value());
  score->AddSealed([&](size_t /*part*/) { return PartValues{tops[1], bottoms[1]}; });
  return score;
}

RowValue RightOn(int thousandths) {
  return [=](int row) { return 7919 * row % 1000 < thousandths ? 1 : 0; };
}

double AlwaysOne(int /*row*/) { return 1; }

class Auditing : public testing::Test {
 protected:
  Released Ask(const Evidence& evidence, IntervalLook::Kind kind = IntervalLook::Kind::kUsual) {
    return Must(Release(policy,
                        IntervalLook{&evidence, kind, kind == IntervalLook::Kind::kFinal ? 1 : 0},
                        memory, noise));
  }
  Finding::Kind Judge(const Claim& claim) {
    return Must(Release(policy, VerdictLook{&claim}, memory, noise)).finding.kind;
  }
  double Debt() const { return Must(Purse::Load(memory.state, 0.05)).debt; }

  Policy policy = {.mechanism = FindMechanism("audit"), .confidence = 0.95};
  Memory memory;
  SeededRandom bits{1};
  FreshNoise noise{bits};
};

// The values are those of an implementation in plain floating point.
TEST_F(Auditing, GivesTheReferenceValuesOfScores) {
  const RowValue right = RightOn(900);
  const RowValue segment = [](int row) { return row % 11 < 3 ? 1 : 0; };
  const RowValue hit = [&](int row) { return row % 7 < 2 ? right(row) : 0; };
  const auto gain = OnEveryThird("accuracy", AlwaysOne, {RightOn(920), right});
  const std::vector<std::pair<std::shared_ptr<const Evidence>, std::array<double, 4>>> cases = {
      {OnEveryThird("accuracy", AlwaysOne, {right}), {0.9, 0.87278459, 0.92635721, 3.22678133}},
      {ByLemmaThree([&](int row) { return right(row) * segment(row); }, segment),
       {0.89731051, 0.83806824, 0.95393609, 3.36193637}},
      {ByLemmaThree(hit, [&](int row) { return hit(row) + (1 - right(row)) / 2; }),
       {0.83713355, 0.78504826, 0.88731754, 3.45783039}},
      {gain, {0.02, 0.00632278, 0.03363522, 3.53221158}},
      {OnEveryThird("accuracy", AlwaysOne,
                    {[](int row) { return RightOn(row % 3 == 0 ? 950 : 800)(row); }}),
       {0.79416510, 0.75246044, 0.83300578, 12.73179904}}};
  for (const auto& each : cases) {
    const Released reply = Ask(*each.first);
    EXPECT_THAT((std::array{reply.value, reply.interval->low, reply.interval->high, Debt()}),
                testing::Pointwise(testing::DoubleNear(1e-6), each.second));
  }
  EXPECT_EQ(Judge(gain->AtLeast(1, 0.05, Debt())), Finding::Kind::kForegone);
  EXPECT_NEAR(Debt(), 12.73179904, 1e-6);

  // The grid of bars takes a little off each end of Lemma 1's own interval.
  memory.state = Purse{.debt = 13.35238061}.Saved();
  const Range last =
      Ask(*OnEveryThird("accuracy", AlwaysOne, {RightOn(920)}), IntervalLook::Kind::kFinal)
          .interval.value();
  EXPECT_NEAR(last.low, 0.90004783 - 1e-4, 1e-4);
  EXPECT_NEAR(last.high, 0.93731678 + 1e-4, 1e-4);
  const Claim claim = gain->AtLeast(1, 0, Debt());
  for (const Look& look : std::vector<Look>{IntervalLook{gain.get()},
                                            IntervalLook{gain.get(), IntervalLook::Kind::kFinal, 1},
                                            VerdictLook{&claim}})
    EXPECT_TRUE(Fails(Release(policy, look, memory, noise), Code::kFailedPrecondition, "final"));
}

// That implementation stakes the product of all the conditions' chances. The server does the same,
// but for the two ends of a window in F1, of which it takes the weaker.
TEST_F(Auditing, GivesTheReferenceValuesOfClaims) {
  struct ClaimCase {
    std::string metric;
    double bar;
    size_t conditions;
    double chance;
    bool shown;
    double debt;
  };
  const std::vector<ClaimCase> cases = {
      {"accuracy", -0.01, 1, 1.00000000, true, 3.02619148},
      {"accuracy", 0.0, 1, 0.99999915, true, 3.02619148},
      {"accuracy", 0.01, 1, 0.94709385, true, 3.05008936},
      {"accuracy", 0.015, 1, 0.51326894, false, 3.71577581},
      {"accuracy", 0.025, 1, 0.00085982, false, 2.99573227},
      {"recall", -0.01, 1, 0.99929148, true, 3.02619148},
      {"recall", 0.0, 1, 0.93653505, true, 3.06130061},
      {"recall", 0.01, 1, 0.43170711, false, 3.56085061},
      {"recall", 0.015, 1, 0.15193312, false, 2.99573227},
      {"recall", 0.025, 1, 0.00304690, false, 2.99573227},
      {"auc", -0.01, 3, 0.99817688, true, 3.02619148},
      {"auc", 0.0, 1, 0.99999885, true, 3.02619148},
      {"auc", 0.01, 1, 0.98400628, true, 3.02619148},
      {"auc", 0.015, 1, 0.80050652, false, 4.60770600},
      {"auc", 0.025, 1, 0.03859459, false, 2.99573227},
      {"f1", -0.01, 4, 0.99704902, true, 3.02619148},
      {"f1", 0.0, 4, 0.99704649, true, 3.02619148},
      {"f1", 0.01, 4, 0.98910590, true, 3.02619148},
      {"f1", 0.015, 4, 0.89458194, true, 3.10713105},
      {"f1", 0.025, 4, 0.10706325, false, 2.99573227},
      {"rmse", -0.01, 3, 0.99815829, true, 3.02619148},
      {"rmse", 0.0, 1, 0.99999915, true, 3.02619148},
      {"rmse", 0.01, 1, 0.99831618, true, 3.02619148},
      {"rmse", 0.015, 1, 0.97632915, true, 3.02619148},
      {"rmse", 0.025, 1, 0.52337815, false, 3.73676415},
  };
  const RowValue y = [](int row) { return row % 7 < 2 ? 1 : 0; };
  for (const ClaimCase& each : cases) {
    SCOPED_TRACE(absl::StrCat(each.metric, " ", each.bar));
    const auto model = [&](int thousandths) -> RowValue {
      return [&, thousandths](int row) {
        const double label = RightOn(thousandths)(row) == 1 ? y(row) : 1 - y(row);
        return label + (each.metric == "auc"
                            ? static_cast<double>(int64_t{104729} * row % 1009) / 1009
                            : 0);
      };
    };
    const Purse fresh = Purse::Holding(0.05);
    const Claim claim = OnEveryThird(each.metric, y, {model(920), model(900)})
                            ->AtLeast(each.metric == "rmse" ? -1 : 1, each.bar, fresh.debt);
    double chance = 1;
    for (const Condition& condition : claim) chance *= ChanceOf({{condition.room}}, fresh.debt);
    Finding finding = {.kind = Finding::Kind::kShown, .chance = std::min(chance, kMostStake)};
    const bool shown = chance >= kLeastChance && Passes(claim, fresh.After(finding).debt);
    if (!shown)
      finding.kind = chance >= kLeastChance ? Finding::Kind::kNotShown : Finding::Kind::kForegone;
    EXPECT_EQ(std::pair(claim.size(), shown), std::pair(each.conditions, each.shown));
    EXPECT_NEAR(chance, each.chance, 1e-6);
    EXPECT_NEAR(fresh.After(finding).debt, each.debt, 1e-6);
    if (each.metric == "f1") continue;
    memory = {};
    EXPECT_EQ(Judge(claim), finding.kind);
    EXPECT_NEAR(Debt(), each.debt, 1e-6);
  }
}

TEST_F(Auditing, TheSharesOfAPreciseScoresOutcomesAddUpToAtMostOne) {
  std::map<std::pair<int64_t, int64_t>, double> shares;
  for (int thousandths = 0; thousandths <= 1000; thousandths += 4) {
    memory = {};
    const RowValue right = [&](int row) { return RightOn(row % 3 == 0 ? 700 : thousandths)(row); };
    const Released reply =
        Ask(*OnEveryThird("accuracy", AlwaysOne, {right}), IntervalLook::Kind::kPrecise);
    EXPECT_LT(reply.interval->low - 1e-9, thousandths / 1000.0);
    EXPECT_GT(reply.interval->high + 1e-9, thousandths / 1000.0);
    shares[{reply.finding.shift, reply.finding.doublings}] =
        std::exp(Purse::Holding(0.05).debt - Debt());
  }
  double all = 0;
  for (const auto& each : shares) all += each.second;
  EXPECT_THAT(all, testing::AllOf(testing::Gt(0.8), testing::Le(1)));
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
  using Kind = IntervalLook::Kind;
  for (const char* metric : {"accuracy", "auc", "f1", "rmse", "balanced-accuracy"}) {
    for (const double hostile : {double{NAN}, double{INFINITY}, -1e300, 0.0, 1.0}) {
      for (const double counts : {0.0, 1.0}) {
        const RowValue y = [&](int row) { return row % 3 == 0 ? row % 2 : hostile; };
        const RowValue segment = [&](int row) { return row % 3 == 0 ? 1 : counts; };
        const auto evidence =
            OnEveryThird(metric, y, {RightOn(600), RightOn(300)}, segment, /*sharp=*/false);
        memory = {};
        Judge(OnEveryThird(metric, y, {[](int row) { return row % 2; }, RightOn(300)}, segment,
                           /*sharp=*/true)
                  ->AtLeast(metric[0] == 'r' ? -1 : 1, 0, 3));
        for (const Kind kind : {Kind::kUsual, Kind::kPrecise, Kind::kFinal}) {
          const Range reply = Ask(*evidence, kind).interval.value();
          EXPECT_TRUE(-1 <= reply.low && reply.low <= reply.high && reply.high <= 1 &&
                      std::isfinite(Debt()))
              << metric << " " << hostile;
        }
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

TEST(Betting, TheLemmaHoldsAndATwinAtAFifthOfTheLevelIsRejected) {
  double worst_twin = 0;
  for (const double counting : {0.05, 0.3}) {
    for (const double truth : {0.1, 0.5, 0.9}) {
      EXPECT_LE(ChanceOfAMiss(counting, truth, 3), std::exp(-3));
      worst_twin = std::max(worst_twin, ChanceOfAMiss(counting, truth, 0.6));
    }
  }
  EXPECT_GT(worst_twin, std::exp(-3));
}

TEST(Betting, TheWealthOfTheValuesThemselvesIsAtLeastWhatLemmaOneBounds) {
  const RowValue y = [](int row) { return row % 7 < 2 ? 1 : 0; };
  const auto model = [&](int thousandths) -> RowValue {
    return [=](int row) {
      return (RightOn(thousandths)(row) == 1 ? y(row) : 1 - y(row)) + row % 101 / 101.0;
    };
  };
  const auto highest_level = [&](bool sharp) {
    const Claim claim =
        OnEveryThird("auc", y, {model(902), model(900)}, {}, sharp)->AtLeast(1, 0, 3);
    return LeastThatHolds(0.01, 100, [&](double level) { return !Passes(claim, level); });
  };
  EXPECT_GT(highest_level(true), 1.2 * highest_level(false));
}

}  // namespace
}  // namespace holdout
