#include <cmath>
#include <map>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/access/catalog.h"
#include "server/access/sessions.h"
#include "server/competition/submissions/entrant.h"
#include "server/store/submissions.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

using testing::HasSubstr;

constexpr int kSolutionRows = 2000;

int Label(int id) { return id * 7919 % 1009 % 2; }

// Even ids are Public.
std::string Solution() {
  return Csv("id,target,Usage", kSolutionRows,
             [](int id) { return absl::StrCat(Label(id), id % 2 == 0 ? ",Public" : ",Private"); });
}

// Wrong on that many Public and Private rows, of 1,000 each.
std::string Wrong(int on_public, int on_private = 0) {
  return Csv("id,target", kSolutionRows, [&](int id) {
    return id / 2 < (id % 2 == 0 ? on_public : on_private) ? 1 - Label(id) : Label(id);
  });
}

class Submitting : public testing::Test {
 protected:
  void Start(const std::string& rules) {
    Must(core.Create("metric: 'accuracy' " + rules, Solution()));
    team = core.Team("a");
  }

  v1::Submission Sent(const std::string& csv) const {
    return Must(core.Send(team, csv)).submission();
  }

  absl::Status Choose(const std::string& numbers) const {
    return ChooseFinals(core.context(), team,
                        CompetitionCore::About<v1::ChooseFinalsRequest>("numbers: " + numbers))
        .status();
  }

  v1::ListSubmissionsResponse Listed(const Caller& caller) const {
    return Must(ListSubmissions(core.context(), caller,
                                CompetitionCore::About<v1::ListSubmissionsRequest>()));
  }

  CompetitionCore core;
  Caller team;
};

TEST_F(Submitting, TheExampleFilesGiveTheirExpectedResults) {
  const auto example = [](const std::string& name) {
    return ReadFile(HOLDOUT_TEST_DATA "/submissions/" + name);
  };
  Must(core.Create("metric: 'auc'", example("solution.csv")));
  team = core.Team("a");
  const std::map<std::string, std::string> refusals = {
      {"missing-and-double.csv",
       "1 id is missing ('104'); 1 id is repeated ('103' on lines 4 and 5)"},
      {"unknown-id.csv", "1 id is unknown ('999' on line 14)"},
      {"nan.csv", "line 12 has 'NaN', line 13 is empty"},
      {"ragged.csv", "line 4 has 3"},
      {"header-only.csv", "no rows"}};
  int accepted = 0;
  const std::string expected = example("expected.csv");
  for (const absl::string_view line : absl::StrSplit(expected, '\n', absl::SkipWhitespace())) {
    const std::vector<std::string> cells = absl::StrSplit(line, ',');
    SCOPED_TRACE(cells[0]);
    if (cells[1] == "refused") {
      EXPECT_TRUE(IsInvalid(core.Send(team, example(cells[0])), refusals.at(cells[0])));
    }
    if (cells[1] == "refused" || cells[0] == "file") continue;
    const auto scores = Must(core.Test(example(cells[0])));
    EXPECT_EQ(absl::StrCat("public ", scores.public_score(), " private ", scores.private_score()),
              cells[1]);
    EXPECT_EQ(Must(core.Send(team, example(cells[0]))).replayed(), accepted++ > 0);
  }
  EXPECT_EQ(accepted, 10);
  EXPECT_EQ(Listed(team).allowance().submissions_used(), 1);
}

TEST(Refusals, ListEveryProblemAndDependOnNeitherLabelsNorUsage) {
  const auto told = [](const std::string& solution) {
    const CompetitionCore core;
    Must(core.Create("metric: 'log-loss'", solution));
    return core.Send(core.Team("a"), "id,y\n1,1.5\n2,x\n2,0\n9,0\n").status();
  };
  const absl::Status status = told("id,y,Usage\n1,0,Public\n2,1,Private\n3,1,Ignored\n");
  EXPECT_EQ(status, told("id,y,Usage\n3,0,Public\n2,0,Ignored\n1,1,Private\n"));
  for (const char* problem :
       {"missing ('3')", "repeated ('2'", "unknown ('9'",
        "from 0 to 1, but line 2 has '1.5', line 3 has 'x'", "100 submissions left"}) {
    EXPECT_TRUE(IsInvalid(status, problem));
  }
}

TEST_F(Submitting, LabelsMatchInAnySpellingAndNoOtherPasses) {
  Must(core.Create("metric: 'accuracy'",
                   "id;y;Usage\n1;TRUE;Public\n2;FALSE;Public\n3;TRUE;Private\n"));
  EXPECT_EQ(Must(core.Test("Y;id\n1,0;1\nfalse;2\n1;3\n")).public_score(), 1);
  EXPECT_TRUE(IsInvalid(core.Test("id,y\n1,0.7\n2,0\n3,1\n"),
                        "one of the labels 'FALSE', 'TRUE', but line 2 has '0.7'"));
}

TEST_F(Submitting, BothAccountantsFitExactlyTheSubmissions) {
  for (const std::string accountant : {"TIGHT", "STRONG"}) {
    CompetitionCore own;
    Must(own.Create(
        "metric: 'auc' max_submissions: 30 policy { accountant: ACCOUNTANT_" + accountant + " }",
        Solution()));
    team = own.Team("a");
    for (int i = 0; i < 30; ++i) {
      Must(own.Send(team, Wrong(i)));
      EXPECT_EQ(own.Ledger().back().answers_size(), i == 0 ? 5 : 1);  // The share is paid for once.
      if (i == 0) own.Reopen();
    }
    EXPECT_TRUE(
        Fails(own.Send(team, Wrong(30)), Code::kResourceExhausted, "used all 30 submissions"));
    const v1::LedgerEntry refusal = own.Ledger().back();
    EXPECT_EQ(refusal.event(), v1::EVENT_REFUSED);
    EXPECT_EQ(refusal.budget().answers_left(), 0);
    EXPECT_THAT(refusal.budget().epsilon_spent(),
                testing::AllOf(testing::Gt(0.999), testing::Le(1)));
  }
}

TEST_F(Submitting, TheSamePredictionsAreFreeForTheSameTeamAlone) {
  Start("max_submissions: 2");
  const double score = Must(core.Send(team, Wrong(100), "request_id: 'r'")).submission().score();
  EXPECT_TRUE(
      Fails(core.Send(team, Wrong(101), "request_id: 'r'"), Code::kAlreadyExists, "another"));
  EXPECT_FALSE(
      Must(core.Send(team, Wrong(100, 1))).replayed());  // Or it would show which rows are Private.
  for (const char* more : {"", "request_id: 'r'"}) {
    const v1::SubmitResponse again = Must(core.Send(team, Wrong(100), more));
    EXPECT_TRUE(again.replayed());
    EXPECT_EQ(again.submission().score(), score);
  }
  EXPECT_FALSE(Must(core.Send(core.Team("b"), Wrong(100))).replayed());
}

TEST_F(Submitting, TheDailyLimitResetsAtMidnightUtcAndTheDeadlineEndsItAll) {
  Start("max_daily_submissions: 2 deadline { seconds: 1000100000 }");  // The clock starts at
                                                                       // 2001-09-09 01:46.
  Sent(Wrong(1));
  EXPECT_EQ(Must(core.Send(team, Wrong(2))).allowance().daily_left(), 0);
  core.now = absl::FromUnixSeconds(1'000'079'999);
  EXPECT_TRUE(
      Fails(core.Send(team, Wrong(3)), Code::kResourceExhausted, "resets at 2001-09-10 00:00 UTC"));
  core.now += absl::Seconds(1);
  EXPECT_EQ(Must(core.Send(team, Wrong(3))).allowance().daily_left(), 1);
  core.now += absl::Seconds(20'000);
  EXPECT_TRUE(Fails(core.Send(team, Wrong(4)), Code::kFailedPrecondition, "deadline"));
  EXPECT_TRUE(Fails(Choose("1"), Code::kFailedPrecondition, "deadline"));
  EXPECT_FALSE(Listed(team).submissions(0).has_private_score());
}

TEST_F(Submitting, ACloseDuringTheScanRefusesTheSubmission) {
  Start("");
  core.on_next_draw = [&] { core.Close(); };
  EXPECT_TRUE(Fails(core.Send(team, Wrong(1)), Code::kFailedPrecondition, "is closed"));
  EXPECT_THAT(core.Board().entries(), testing::IsEmpty());
}

TEST_F(Submitting, TheLadderMovesOnlyForASignificantImprovement) {
  Start("guard: GUARD_LADDER");
  EXPECT_EQ(Sent(Wrong(300)).score(), 0.7);
  core.Reopen();
  const v1::Submission worse = Sent(Wrong(310));
  EXPECT_TRUE(worse.no_improvement());
  EXPECT_EQ(worse.score(), 0.7);
  const std::string unrelated = Csv(
      "id,target", kSolutionRows, [](int id) { return id / 2 >= 705 ? 1 - Label(id) : Label(id); });
  EXPECT_TRUE(Sent(unrelated).no_improvement());  // 0.705, but on other rows.
  EXPECT_EQ(Sent(Wrong(295)).score(), 0.705);
  EXPECT_FALSE(core.Ledger().back().budget().has_epsilon_spent());
}

TEST_F(Submitting, ALadderWithAStepRoundsToIt) {
  Start("guard: GUARD_LADDER step: 0.01");
  EXPECT_EQ(Sent(Wrong(303)).score(), 0.7);
  EXPECT_TRUE(Sent(Wrong(291)).no_improvement());
  EXPECT_EQ(Sent(Wrong(283)).score(), 0.72);
}

TEST_F(Submitting, TheBoardChargesForLuckAndMarksWhatItCannotTellApart) {
  Start("policy { epsilon: 100 sigma: 0.005 }");
  double best = 0;
  for (int i = 0; i < 20; ++i) best = std::max(best, Sent(Wrong(100, i)).score());
  Must(core.Send(core.Team("twin"), Wrong(100)));
  Must(core.Send(core.Team("far"), Wrong(300)));
  const v1::Leaderboard board = core.Board();
  const v1::LeaderboardEntry& own = board.entries(board.entries(0).team() == "a" ? 0 : 1);
  EXPECT_EQ(own.best_score(), best);
  EXPECT_NEAR(own.score(), best - 0.005 * std::sqrt(2 * std::log(20)), 1e-12);
  EXPECT_EQ(std::pair(own.highest_rank(), own.lowest_rank()), std::pair(int64_t{1}, int64_t{2}));
  EXPECT_EQ(board.entries(2).highest_rank(), 3);
  EXPECT_EQ(board.history().rbegin()->score(), board.entries(0).score());
}

TEST_F(Submitting, PrivateScoresWaitForTheCloseAndFollowTheChoiceOfFinals) {
  Start("guard: GUARD_EXACT max_finals: 1");
  const Caller rival = core.Team("b");
  EXPECT_FALSE(Sent(Wrong(10, 400)).has_private_score());
  Sent(Wrong(50, 100));
  Must(core.Send(rival, Wrong(20, 200)));
  Must(core.Send(rival, Wrong(90, 0)));
  EXPECT_TRUE(IsInvalid(Choose("[1, 2]"), "at most 1"));
  EXPECT_TRUE(IsInvalid(Choose("3"), "no submission 3"));
  Must(Choose("2"));
  EXPECT_THAT(Listed(team).DebugString(), testing::Not(testing::ContainsRegex("private|exact")));
  EXPECT_EQ(Listed({.is_owner = true}).submissions(3).private_score(), 1);
  EXPECT_EQ(core.Board().entries(0).score(), 0.99);

  const v1::Leaderboard final = core.Close();
  EXPECT_EQ(final.entries(0).score(), 0.9);
  EXPECT_EQ(final.entries(1).score(), 0.8);  // Its best public one, by default.
  EXPECT_EQ(Listed(team).submissions(0).private_score(), 0.6);
  EXPECT_FALSE(Listed(team).submissions(0).has_exact_public_score());
  EXPECT_TRUE(Fails(Choose("1"), Code::kFailedPrecondition, "closed"));
}

TEST_F(Submitting, UnderTheLadderTheFinalsAreTheBestAndTheLatest) {
  Start("guard: GUARD_LADDER step: 0.05");
  for (const int wrong : {300, 100, 99, 98}) Sent(Wrong(wrong, 0));
  const v1::ListSubmissionsResponse listed = Listed(team);
  std::vector<bool> finals;
  for (const v1::Submission& each : listed.submissions()) finals.push_back(each.is_final());
  EXPECT_THAT(finals, testing::ElementsAre(false, true, false, true));
  EXPECT_EQ(listed.team(), team.name);
}

TEST_F(Submitting, ACompetitionIsNoDatasetAndATeamIsNoAnalyst) {
  Start("");
  Sent(Wrong(1));
  const std::string session = core.Ledger().back().session_id();
  core.Add("name: 'd'", CustomersCsv(10));
  const Caller namesake = core.Register("a", "d");
  EXPECT_THAT(Must(ListSessions(core.context(), namesake, {})).sessions(), testing::IsEmpty());
  EXPECT_TRUE(Fails(core.Ask({team, session}, {"y"}), Code::kPermissionDenied, "no session"));
  EXPECT_THROW(core.Register("b", "c"), std::runtime_error);
  EXPECT_EQ(Must(ListDatasets(core.context(), {.is_owner = true})).datasets_size(), 1);

  Must(DeleteCompetition(core.context(), CompetitionCore::About<v1::DeleteCompetitionRequest>()));
  Must(core.Create("metric: 'accuracy'", Solution()));
  EXPECT_TRUE(Fails(core.Send(team, Wrong(2)), Code::kPermissionDenied, "in no competition 'c'"));
}

TEST(ManySubmissions, EachReadsFewOfTheEarlierOnesAndIsToldTheTruthOfItsFinals) {
  for (const std::string guard : {"GUARD_EXACT", "GUARD_LADDER", "GUARD_GAUSSIAN"}) {
    const CompetitionCore core;
    Must(core.Create("metric: 'auc' guard: " + guard,
                     Csv("id,y", 200, [](int id) { return id % 2; })));
    const Caller team = core.Team("t");
    for (int sent = 1; sent <= 30; ++sent) {
      const auto cell = [&](int id) {
        return id == 0 ? 2 + sent : id % 2 ^ static_cast<int>(id < sent * 7 % 5 * 20);
      };
      const v1::Submission reply = Must(core.Send(team, Csv("id,y", 200, cell))).submission();
      const auto all = Must(ListSubmissions(core.context(), team,
                                            CompetitionCore::About<v1::ListSubmissionsRequest>()));
      ASSERT_EQ(all.submissions_size(), sent);
      EXPECT_EQ(reply.SerializeAsString(), all.submissions(sent - 1).SerializeAsString()) << guard;
      if (sent == 20)
        Must(ChooseFinals(core.context(), team,
                          CompetitionCore::About<v1::ChooseFinalsRequest>("numbers: 7")));
    }
    const Entrant entrant = Must(core.context().store.Read([&](Transaction& transaction) {
      return Entrant::Read(core.context(), transaction, "c", team.analyst_id,
                           {.first_with_means = true});
    }));
    EXPECT_LE(entrant.submissions.size(), 4);
    EXPECT_EQ(entrant.Allowance().submissions_used(), 30);
  }
}

TEST_F(Submitting, DeletingErasesTheExactScoresToo) {
  Start("");
  Sent(Wrong(1));
  const auto stored = [&] {
    return Must(core.context().store.Read([&](Transaction& transaction) {
             return SubmissionsOf(transaction, team.analyst_id);
           }))
        .size();
  };
  ASSERT_EQ(stored(), 1);
  Must(DeleteCompetition(core.context(), CompetitionCore::About<v1::DeleteCompetitionRequest>()));
  EXPECT_EQ(stored(), 0);
  EXPECT_EQ(core.Ledger().front().event(), v1::EVENT_COMPETITION_CREATED);
  EXPECT_EQ(core.Ledger().back().event(), v1::EVENT_COMPETITION_DELETED);
}

TEST(Creating, SaysThatWithoutPrivateRowsTheCloseEndsTheEpsilon) {
  const CompetitionCore core;
  EXPECT_TRUE(
      IsInvalid(core.Create("metric: 'accuracy' deadline { seconds: 1800000000000 }", Solution()),
                "milliseconds"));
  EXPECT_THAT(Must(core.Create("metric: 'accuracy' public_fraction: 1", Csv("id,y", 100, Label)))
                  .warnings(),
              testing::Contains(HasSubstr("only until the close")));
}

TEST_F(Submitting, TeamsComeFromAListOrATableOrNotAtAll) {
  Start("");
  const auto added = [&](const std::string& file) -> std::string {
    auto request = CompetitionCore::About<v1::AddTeamsRequest>();
    request.set_names_file(file);
    const auto response = AddTeams(core.context(), request);
    if (!response.ok()) return std::string(response.status().message());
    return absl::StrJoin(response->teams(), "|",
                         [](std::string* out, const v1::Team& each) { *out += each.name(); });
  };
  EXPECT_EQ(added("\xef\xbb\xbfOtters\r\n\r\n42\r\nLes Loutres\r\n"), "Otters|42|Les Loutres");
  EXPECT_EQ(added("Solo"), "Solo");
  EXPECT_EQ(added("Room;Team\n1;\"Red; Blue\"\n"), "Red; Blue");
  EXPECT_THAT(added("team,room\nA,1\nB\n"), HasSubstr("line 3 has 1"));
  EXPECT_THAT(added("x,y\n1,2\n"), HasSubstr("none is called"));
  EXPECT_THAT(added("New\n" + std::string(65, 'x')), HasSubstr("cannot name a team"));
  EXPECT_EQ(added("Late\nOtters\nlate\n"), "Late");
  EXPECT_EQ(
      Must(ListTeams(core.context(), CompetitionCore::About<v1::ListTeamsRequest>())).teams_size(),
      7);
}

TEST(Creating, SplitsAtRandomAndNeverGoesBelowTheSamplingError) {
  const CompetitionCore core;
  const auto created =
      Must(core.Create("metric: 'accuracy'", Csv("PassengerId,Survived", 48'842, [](int id) {
                         return id * int64_t{id} * 7919 % 10'007 % 2;
                       })));
  const v1::Competition& competition = created.competition();
  EXPECT_EQ(competition.public_rows(), 14'653);
  EXPECT_EQ(competition.rules().target_columns(0), "Survived");
  EXPECT_EQ(competition.rules().policy().accountant(), v1::ACCOUNTANT_TIGHT);
  EXPECT_NEAR(competition.forecast().noise(), 0.5 / std::sqrt(14'653), 1e-12);
  EXPECT_NEAR(competition.forecast().boosting_share(), std::sqrt(0.5), 1e-12);
  EXPECT_THAT(created.warnings(), testing::IsEmpty());
  EXPECT_FALSE(core.Board().competition().has_forecast());
}

TEST(Creating, WarnsOfNoiseAndOfIdsThatTell) {
  const std::string warnings = absl::StrJoin(
      Must(CompetitionCore().Create("metric: 'accuracy' ordered_ids: true",
                                    Csv("id,y,Usage", 400,
                                        [](int id) {
                                          return absl::StrCat(id / 200,
                                                              id % 2 == 0 ? ",Public" : ",Private");
                                        })))
          .warnings(),
      "\n");
  for (const char* words : {"--guard ladder", "--submissions 9", "predicts the usage"}) {
    EXPECT_THAT(warnings, HasSubstr(words));
  }
}

TEST(Creating, WarnsOfARareClass) {
  const std::string solution = Csv("id,y", 3000, [](int id) { return id % 50 == 7 ? 1 : 0; });
  EXPECT_THAT(
      Must(CompetitionCore().Create("metric: 'auc' max_submissions: 1", solution)).warnings(),
      testing::Contains(HasSubstr("rare class")));
}

TEST(Creating, RefusalsNameTheCause) {
  const std::string numbers = Csv("id,y", 100, [](int id) { return id * 37 % 100; });
  const std::vector<std::array<std::string, 3>> cases = {
      {"metric: 'rmse'", numbers, "Try --error-cap 50,"},
      {"metric: 'r2' error_cap: 9", numbers, "Try --error-cap 9 --range -40:140,"},
      {"metric: 'auc' guard: GUARD_EXACT", numbers, "needs 2 classes, and the target has 100"},
      {"metric: 'map'", numbers, "--k must be"},
      {"metric: 'mae' step: 1", numbers, "--step does not apply"},
      {"metric: 'mae' guard: GUARD_EXACT policy { epsilon: 1 }", numbers, "does not apply"},
      {"metric: 'mae' error_cap: nan", numbers, "--error-cap must be"},
      {"metric: 'accuracy' policy { sigma: 0.01 }", numbers, "100 submissions take 100 answers"},
      {"metric: 'accuracy' deadline { seconds: 5 }", numbers, "has passed"},
      {"metric: 'expression' expression: 'predicton > y'", numbers, "Did you mean `prediction`?"},
      {"metric: 'accuracy'", "id,y\n1,0\n2,1\n3,NA\n", "line 4 has 'NA'"},
      {"metric: 'auc'", "a,b\n1,0\n", "pass --id"},
      {"metric: 'auc'", "id,a,b\n1,0,0\n", "pass --target"},
      {"metric: 'auc'", "id,y,Usage\n1,0,Public\n2,1,Test\n", "line 3 has 'Test'"},
      {"metric: 'auc'", "id,y,Usage\n1,0,Public\n2,1,Private\n",
       "All of the Public rows have the same"},
      {"metric: 'accuracy'", "id,y,Usage\n1,0,Public\n2,1,Public\n3,,Private\n", "line 4 is empty"},
  };
  const CompetitionCore core;
  for (const auto& each : cases) EXPECT_TRUE(IsInvalid(core.Create(each[0], each[1]), each[2]));
  EXPECT_THAT(core.Ledger(), testing::IsEmpty());
}

}  // namespace
}  // namespace holdout
