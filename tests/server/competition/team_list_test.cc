#include "server/competition/teams/team_list.h"

#include "tests/support/matchers.h"

namespace holdout {
namespace {

TEST(TeamLists, AreReadAsASpreadsheetSavesThem) {
  for (const char* file :
       {"Ann, Bo\n\nVoles\n", "\"Ann, Bo\",,\r\nVoles,,\r\n,,\r\n", "Teams\n\"Ann, Bo\"\n\nVoles\n",
        "Student;Group\nAnn;Ann, Bo\nCy;Voles\nBo;ann, bo\n"}) {
    const auto names = ReadTeamList(file);
    ASSERT_TRUE(names.ok()) << file << names.status();
    EXPECT_THAT(*names, testing::ElementsAre("Ann, Bo", "Voles")) << file;
  }
}

TEST(TeamLists, AreRefusedWhereTheyCouldMeanTwoThings) {
  EXPECT_TRUE(IsInvalid(ReadTeamList("Name,Group\nAnn,1\n"), "both `name` and `group`"));
  EXPECT_TRUE(IsInvalid(ReadTeamList("Autumn term\nTeam\nVoles\n"), "heading 'Team'"));
}

}  // namespace
}  // namespace holdout
