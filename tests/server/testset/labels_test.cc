// Which predictions match, which class is which, and which columns count.

#include "server/testset/labels.h"

#include "absl/strings/str_join.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A competition with exact scores on all of its rows.
class Labelled : public testing::Test, public CompetitionCore {
 protected:
  // Returns the warnings.
  std::string Host(const std::string& rules, const std::string& solution) {
    DeleteCompetition(context(), About<v1::DeleteCompetitionRequest>()).IgnoreError();
    const auto created = Must(Create("guard: GUARD_EXACT public_fraction: 1 " + rules, solution));
    labels = {created.competition().rules().labels().begin(),
              created.competition().rules().labels().end()};
    return absl::StrJoin(created.warnings(), "\n");
  }

  bool Refuses(const std::string& rules, const std::string& solution, const std::string& words) {
    DeleteCompetition(context(), About<v1::DeleteCompetitionRequest>()).IgnoreError();
    return IsInvalid(Create("guard: GUARD_EXACT public_fraction: 1 " + rules, solution), words);
  }

  absl::StatusOr<v1::TestSubmissionResponse> Try(const std::string& file) const {
    return CompetitionCore::Test(file);
  }
  double Score(const std::string& file) const { return Must(Try(file)).public_score(); }

  const std::string free_answers = "metric: 'accuracy' hide_labels: true";
  std::vector<std::string> labels;
};

TEST(LabelKeys, AreEqualForTheSameValueAlone) {
  const auto same = [](const char* a, const char* b, Match match = Match::kValue) {
    return LabelKey(a, match) == LabelKey(b, match);
  };
  for (const char* seven : {"007", "7.0", "7e0", "+7", "$7", "700%"})
    EXPECT_TRUE(same("7", seven)) << seven;
  EXPECT_TRUE(same("1,200", "1200"));
  EXPECT_FALSE(same("3,10", "3,1"));
  EXPECT_FALSE(same("2,5", "2.5"));
  EXPECT_FALSE(same("1 200", "1200"));
  EXPECT_FALSE(same("12345678901234567890", "12345678901234567891"));
  EXPECT_FALSE(same("7", "007", Match::kText));
  // The first release's solutions are stored under these keys.
  EXPECT_EQ(LabelKey("3,10", Match::kAsInTheFirstRelease), "3.1");
  EXPECT_EQ(LabelKey("007", Match::kAsInTheFirstRelease), "007");
  // And the second release's under these.
  EXPECT_FALSE(same("wahr", "vrai"));
  EXPECT_EQ(LabelKey("wahr", Match::kValueAsInTheSecondRelease), "1");
  for (const Match match : {Match::kValueAsInTheSecondRelease, Match::kTextAsInTheSecondRelease})
    EXPECT_THAT(SplitLabels("['new york']", match), ElementsAre("new", "york"));
}

TEST_F(Labelled, AnswersThatWouldMergeAreRefusedUntilTheOwnerDecides) {
  const std::string solution = "id,y\n1,4.1\n2,4.10\n";
  for (const std::string& rules : {free_answers, {"metric: 'accuracy'"}, {"metric: 'map' k: 1"}})
    EXPECT_TRUE(Refuses(rules, solution, "one number or two codes")) << rules;
  Host(free_answers + " match: MATCH_VALUE", solution);
  EXPECT_EQ(Score("id,y\n1,4.10\n2,4.10\n"), 1);
  Host(free_answers + " match: MATCH_TEXT", solution);
  EXPECT_EQ(Score("id,y\n1,4.10\n2,4.10\n"), 0.5);
}

TEST_F(Labelled, TheSameRuleServesClassesAndLists) {
  Host("metric: 'accuracy'", "id,y\n1,007\n2,\"3,10\"\n");
  EXPECT_EQ(Score("id,y\n1,7\n2,\"3,10\"\n"), 1);
  EXPECT_TRUE(IsInvalid(Try("id,y\n1,7\n2,\"3,1\"\n"), "line 3 has '3,1'"));
  Host("metric: 'map' k: 2", "id,y\n1,007\n2,a\n");
  EXPECT_EQ(Score("id,y\n1,\"(7, 8)\"\n2,\"{'a'}\"\n"), 1);
}

TEST_F(Labelled, KappaTakesItsGradesByValueOnAWholeScale) {
  const std::string kappa = "metric: 'quadratic-kappa'";
  EXPECT_THAT(Host(kappa, "id,y\n1,12\n2,08\n3,09\n4,10\n"),
              HasSubstr("no row has the grade '11'"));
  EXPECT_THAT(labels, ElementsAre("08", "09", "10", "11", "12"));
  EXPECT_THAT(Host(kappa, "id,y\n1,0\n2,50\n3,100\n"), testing::Not(HasSubstr("--label")));
  EXPECT_TRUE(Refuses(kappa, "id,y\n1,low\n2,mid\n3,high\n", "each grade with --label"));
  EXPECT_TRUE(Refuses(kappa, "id,y\n1,1\n2,2\n3,99\n", "no even scale"));
}

TEST_F(Labelled, AColumnIsScoredAsTheClassThatItIsNamedFor) {
  Host("metric: 'auc' labels: 'stayed'", "id,y\n1,left\n2,stayed\n");
  EXPECT_EQ(Score("id,prob_stayed,prob_left\n1,0.2,0.8\n2,0.9,0.1\n"), 1);
  EXPECT_EQ(Score("id,stayed\n1,0.2\n2,0.9\n"), 1);
  for (const char* name : {"left", "Left", "p_left", "P(left)"})
    EXPECT_TRUE(IsInvalid(Try(absl::StrCat("id,", name, "\n1,0.8\n2,0.1\n")), "class, 'stayed'"));
  EXPECT_TRUE(IsInvalid(Try("id,left,stayed\n1,5,6\n2,1,3\n"), "do not add up to 1"));
  Host("metric: 'brier'", "id,y\n1,0\n2,1\n");
  EXPECT_NEAR(Score("id,0,1\n1,0.8,0.2\n2,0.4,0.6\n"), 0.1, 1e-12);
  EXPECT_TRUE(
      IsInvalid(Try("id,0,1,2\n1,0.7,0.2,0.1\n2,0.4,0.6,0\n"), "column `2` puts probability"));
  EXPECT_THAT(Must(Try("id,0,1,fold\n1,0.8,0.2,1\n2,0.4,0.6,0\n")).warnings(),
              ElementsAre(HasSubstr("ignored 1 other column (`fold`)")));
}

TEST_F(Labelled, ThePositiveClassIsPlainOrAskedFor) {
  EXPECT_TRUE(Refuses("metric: 'f1'", "id,y\n1,1\n2,2\n", "which class is positive"));
  Host("metric: 'auc'", "id,stayed\n1,left\n2,stayed\n");
  EXPECT_THAT(labels, ElementsAre("left", "stayed"));
}

TEST_F(Labelled, NoColumnOfASolutionIsIgnoredInSilence) {
  EXPECT_TRUE(Refuses("metric: 'rmse'", "id,x,y\n1,1,2\n", "could be the target"));
  const auto created = Must(Create("metric: 'accuracy' guard: GUARD_EXACT",
                                   "id,answer,part\n1,a,public\n2,b,Private\n3,b,private\n"));
  EXPECT_EQ(created.competition().private_rows(), 2);
  EXPECT_EQ(created.competition().rules().usage_column(), "part");
  EXPECT_THAT(Host("metric: 'accuracy'", "id,school\n1,public\n2,private\n"),
              testing::Not(HasSubstr("usage")));
}

TEST_F(Labelled, AFileThatIsWrongOnItsFaceCostsNothing) {
  Host(free_answers, "id,y\n1,3\n2,12\n");
  const Caller team = Team("a");
  for (const auto& [cell, cause] : std::map<std::string, std::string>{{"", "empty"},
                                                                      {"NaN", "empty"},
                                                                      {"0.73", "probabilities"},
                                                                      {"tensor(3)", "tensors"},
                                                                      {"np.int64(3)", "tensors"},
                                                                      {"[3]", "lists"}}) {
    EXPECT_TRUE(IsInvalid(Send(team, absl::StrCat("id,y\n1,", cell, "\n2,", cell, "\n")), cause));
  }
  const auto partly = Must(Send(team, "id,y\n1,3\n2,tensor(12)\n"));
  EXPECT_THAT(partly.warnings(), ElementsAre(HasSubstr("line 3 has 'tensor(12)'")));
  EXPECT_EQ(partly.allowance().submissions_used(), 1);
  Host(free_answers, "id,y\n1,0.25\n2,0.5\n");
  EXPECT_EQ(Score("id,y\n1,0.25\n2,0.75\n"), 0.5);
  Host("metric: 'map' k: 2", "id,y\n1,a b\n2,b\n");
  EXPECT_TRUE(IsInvalid(Try("id,y\n1,a|b\n2,b|a\n"), "line 2 has 'a|b'"));
}

}  // namespace
}  // namespace holdout
