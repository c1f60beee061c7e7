// What a competition's replies say beside their figures.

#include "absl/strings/str_format.h"
#include "server/admin/analysts.h"
#include "server/privacy/composition.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

using testing::Contains;
using testing::HasSubstr;

int Coin(int id) { return id * 7919 % 1009 % 2; }

TEST(Replies, NameAClippedScoreAndWarnOfClippedPredictions) {
  const CompetitionCore core;
  const auto created =
      Must(core.Create("metric: 'log-loss' public_fraction: 1", Csv("id,y", 500, Coin)));
  EXPECT_THAT(created.competition().note(),
              HasSubstr("are clipped: a probability counts as at least 0.01"));
  const Caller team = core.Team("a");
  const auto sure = Must(core.Send(
      team, Csv("id,y", 500, [](int id) { return id % 5 == 0 ? 1 - Coin(id) : Coin(id); })));
  EXPECT_EQ(sure.submission().bound(), "clipped");
  EXPECT_THAT(sure.warnings(), Contains(HasSubstr("500 of your 500 rows")));
  EXPECT_THAT(Must(core.Send(team, Csv("id,y", 500, [](int) { return 0.5; }))).warnings(),
              testing::IsEmpty());
  EXPECT_EQ(core.Board().competition().bound(), "clipped");
}

TEST(Replies, SayWhenTheCapBites) {
  const std::string rules = "metric: 'rmse' public_fraction: 1 policy { epsilon: 100 } error_cap: ";
  const std::string solution = Csv("id,y", 500, [](int id) { return 3000 * Coin(id); });
  const CompetitionCore core;
  EXPECT_THAT(Must(core.Create(rules + "100", solution)).warnings(),
              Contains(HasSubstr("a constant prediction has a capped score of 100")));
  EXPECT_THAT(
      Must(core.Send(core.Team("a"), Csv("id,y", 500, [](int) { return 1500; }))).warnings(),
      Contains(HasSubstr("the worst that a capped score can be")));
  EXPECT_THAT(Must(CompetitionCore().Create(rules + "2000", solution)).warnings(),
              testing::Not(Contains(HasSubstr("bites"))));
}

TEST(Replies, StateWhatAReaderOfTheBoardLearns) {
  const CompetitionCore core;
  const auto created =
      Must(core.Create("metric: 'accuracy' public_fraction: 1", Csv("id,y", 500, Coin)));
  EXPECT_THAT(created.competition().note(), HasSubstr("learns from all teams' scores"));
  Caller team;
  for (const char* name : {"a", "b", "c"})
    Must(core.Send(team = core.Team(name), Csv("id,y", 500, Coin)));
  const double sigma = created.competition().rules().policy().sigma();
  const double spent = ZcdpEpsilon(GaussianRho(500, sigma, 3), 1e-6);
  EXPECT_DOUBLE_EQ(core.Board().competition().total().epsilon_spent(), spent);
  EXPECT_GT(core.Board().competition().total().epsilon_reserved(), 1.7);
  const auto seen = Must(
      GetLeaderboard(core.context(), team, CompetitionCore::About<v1::GetLeaderboardRequest>()));
  EXPECT_FALSE(seen.leaderboard().competition().has_total());
  EXPECT_THAT(seen.leaderboard().note(),
              HasSubstr(absl::StrFormat("epsilon %.3g together", spent)));
}

TEST(Replies, SayThatAPoolIsTooLargeForIntervals) {
  const auto created = Must(CompetitionCore().Create(
      "metric: 'accuracy' public_fraction: 1 max_teams: 30 policy { pooled: true }",
      Csv("id,y", 3000, Coin)));
  EXPECT_THAT(created.warnings(), Contains(HasSubstr("tells little")));
  EXPECT_THAT(created.warnings(), Contains(HasSubstr("--hide-leaderboard in its place")));
}

TEST(Replies, SayWhatASpanOfRanksLeavesOut) {
  const CompetitionCore core;
  Must(core.Create("metric: 'accuracy'", Csv("id,y", 1000, Coin)));
  Must(core.Send(core.Team("a"), Csv("id,y", 1000, Coin)));
  EXPECT_THAT(core.Board().note(), HasSubstr("No rank is certain"));
  EXPECT_THAT(core.Board().note(), HasSubstr("covers the added noise alone"));
}

TEST(Replies, ClaimNoCertainRankAndTellTheOwnerOfARevokedWinner) {
  const CompetitionCore core;
  Must(core.Create("metric: 'accuracy' guard: GUARD_EXACT", Csv("id,y", 12, Coin)));
  const Caller other = core.Team("b");
  Must(core.Send(core.Team("a"), Csv("id,y", 12, Coin)));
  EXPECT_THAT(core.Board().note(), HasSubstr("No rank is certain"));
  Must(RevokeToken(core.context(), CompetitionCore::About<v1::RevokeTokenRequest>("analyst: 'a'")));
  EXPECT_THAT(core.Close().warnings(), Contains(HasSubstr("revoked is not ranked: 'a'")));
  EXPECT_THAT(Must(GetLeaderboard(core.context(), other,
                                  CompetitionCore::About<v1::GetLeaderboardRequest>()))
                  .leaderboard()
                  .warnings(),
              testing::IsEmpty());
}

}  // namespace
}  // namespace holdout
