#include "server/privacy/certificate.h"

#include <random>

#include "server/metric/metric.h"
#include "server/privacy/counting.h"
#include "tests/support/competition_core.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

using testing::HasSubstr;

class Certified : public testing::Test, public CompetitionCore {
 protected:
  static constexpr int kRows = 20'000;

  v1::Competition Open(const std::string& rules) const {
    return Must(Create("public_fraction: 1 max_submissions: 10 " + rules,
                       Csv("id,y", kRows, [](int id) { return id % 2; })))
        .competition();
  }

  // Wrong on a tenth of the rows.
  v1::Submission Enter(const Caller& team) const {
    return Must(Send(team,
                     Csv("id,y", kRows, [](int id) { return (id + (id % 20 < 2 ? 1 : 0)) % 2; })))
        .submission();
  }

  int EntriesFor(const Caller& caller) const {
    return Must(GetLeaderboard(context(), caller, About<v1::GetLeaderboardRequest>()))
        .leaderboard()
        .entries_size();
  }

  int PublicEntries() const {
    return Must(GetPublicLeaderboard(context(), About<v1::GetLeaderboardRequest>()))
        .leaderboard()
        .entries_size();
  }
};

TEST_F(Certified, NothingIsOnASharedBoard) {
  const v1::Competition competition = Open("metric: 'accuracy'");
  EXPECT_THAT(competition.note(), HasSubstr("teams read each other's"));
  EXPECT_FALSE(competition.rules().policy().has_half_width());
  EXPECT_FALSE(Enter(Team("a")).has_lower());
  EXPECT_EQ(Board().entries(0).guarantee(), v1::GUARANTEE_NONE);
  EXPECT_GT(Board().entries(0).noise(), 0);
  EXPECT_EQ(Ledger().back().answers(0).guarantee(), v1::GUARANTEE_NONE);
}

TEST_F(Certified, APoolCountsEveryTeamThatCanEverJoin) {
  Open("metric: 'accuracy' max_teams: 2 policy { pooled: true sigma: 0.005 }");
  const v1::Submission submission = Enter(Team("a"));
  EXPECT_THAT(submission.score() - submission.lower(), Near(GaussianWidth(kRows, 0.005, 20, 0.05)));
  EXPECT_EQ(Board().entries(0).upper(), submission.upper());
  EXPECT_EQ(Board().entries(0).guarantee(), v1::GUARANTEE_CERTIFIED);
  Team("b");
  EXPECT_TRUE(Fails(AddTeams(context(), About<v1::AddTeamsRequest>("names: 'c'")),
                    Code::kResourceExhausted, "room for 2 teams"));
}

TEST_F(Certified, ATotalEpsilonSetsTheNumberOfTeams) {
  const v1::Rules rules =
      Open("metric: 'auc' total_epsilon: 1 policy { pooled: true sigma: 0.005 }").rules();
  EXPECT_EQ(rules.max_teams(),
            34);  // Each has 14 answers at a rho of 5e-5, and the cap's is 0.02436.
  EXPECT_THAT(rules.policy().half_width(), Near(GaussianWidth(kRows, 0.005, 34 * 14, 0.05)));
  const v1::Submission submission = Enter(Team("a"));
  EXPECT_LT(submission.lower(), 0.9);
  EXPECT_GT(submission.upper(), 0.9);
}

TEST_F(Certified, APoolNeedsACapAndNoise) {
  const std::string solution = "id,y\n1,0\n2,1\n";
  EXPECT_TRUE(IsInvalid(Create("metric: 'accuracy' policy { pooled: true }", solution),
                        "--teams or --total-epsilon"));
  EXPECT_TRUE(IsInvalid(
      Create("metric: 'accuracy' guard: GUARD_LADDER max_teams: 2 policy { pooled: true }",
             solution),
      "--pooled does not apply"));
  EXPECT_TRUE(
      IsInvalid(Create("metric: 'accuracy' policy { mechanism: MECHANISM_THRESHOLDOUT }", solution),
                "gaussian or truncated-gaussian"));
}

TEST_F(Certified, ALadderOnASharedBoardIsNot) {
  Open("metric: 'accuracy' guard: GUARD_LADDER step: 0.01");
  EXPECT_EQ(Enter(Team("a")).guarantee(), v1::GUARANTEE_NONE);
}

TEST_F(Certified, ALadderWithoutAStepIsNot) {
  EXPECT_THAT(Open("metric: 'accuracy' guard: GUARD_LADDER hide_leaderboard: true").note(),
              HasSubstr("has no proof"));
  EXPECT_EQ(Enter(Team("a")).guarantee(), v1::GUARANTEE_NONE);
}

TEST_F(Certified, ALadderWithAHiddenBoardCarriesItsBound) {
  Open("metric: 'accuracy' guard: GUARD_LADDER step: 0.01 hide_leaderboard: true");
  const Caller team = Team("a");
  const v1::Submission submission = Enter(team);
  EXPECT_THAT(submission.upper() - 0.9, Near(LadderWidth(kRows, 10, 100, 0.05)));
  EXPECT_THAT(0.9 - submission.lower(), Near(LadderWidth(kRows, 10, 100, 0.05)));
  EXPECT_EQ(EntriesFor(team), 0);
  EXPECT_EQ(PublicEntries(), 0);
  EXPECT_EQ(EntriesFor({.is_owner = true}), 1);
  Close();
  EXPECT_EQ(PublicEntries(), 1);
}

// The true means are those of a random confusion matrix, or of random numbers for a regression.
TEST(Enclosure, HoldsTheScoreOfAnyTrueMeansInTheIntervals) {
  std::mt19937_64 engine(1);
  const auto unit = [&] { return std::uniform_real_distribution<double>()(engine); };
  for (int i = 0; i < 2000; ++i) {
    std::array<double, 4> cell = {unit(), unit(), unit(),
                                  i % 5 == 0 ? 0 : unit()};  // By y, then p.
    const double total = cell[0] + cell[1] + cell[2] + cell[3];
    for (double& share : cell) share /= total;
    const double y = cell[2] + cell[3];
    const double p = cell[1] + cell[3];
    const double wrong = cell[1] + cell[2];
    const std::vector<std::pair<std::string, std::vector<double>>> cases = {
        {"accuracy", {1 - wrong}},
        {"rmse", {wrong}},
        {"balanced-accuracy", {1 - y, y, cell[0], cell[3]}},
        {"macro-f1", {cell[0], wrong, cell[3], wrong}},
        {"auc", {y, y, y, y, y * (1 - y) * (unit() - 0.5)}},
        {"quadratic-kappa", {y - 0.5, 0.25, p - 0.5, 0.25, wrong}},
        {"r2", {y - 0.5, 0.25, wrong}}};
    for (const auto& each : cases) {
      const Metric& metric = *FindMetric(each.first);
      const double score =
          std::clamp(metric.score(each.second), metric.limits.low, metric.limits.high);
      for (const double width : {0.2, 1e-9}) {
        std::vector<Range> means;
        for (const double mean : each.second) {
          const double low = mean - width * unit();
          means.push_back({mean >= 0 ? std::max(low, 0.0) : low, mean + width * unit()});
        }
        const Range scores = Within(metric.enclose(means), metric.limits);
        ASSERT_LE(scores.low, score + 1e-12) << i << " " << each.first;
        ASSERT_GE(scores.high, score - 1e-12) << i << " " << each.first;
        ASSERT_TRUE(width > 0.1 || scores.high - scores.low < 1e-3) << i << " " << each.first;
      }
    }
  }
}

}  // namespace
}  // namespace holdout
