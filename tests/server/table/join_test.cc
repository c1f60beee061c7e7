#include "server/table/join.h"

#include "tests/support/tables.h"

namespace holdout {
namespace {

using testing::ElementsAre;

absl::StatusOr<Table> Join(const std::string& dataset, const std::string& own) {
  return JoinOnId(Must(ReadSheet(own, {.name = "own.csv", .id_column = "id"})),
                  *TableOf(dataset, "id").ids);
}

TEST(Table, RowsAreSortedByIdSoThatTheFilesOrderStaysSecret) {
  const Table table = TableOf("id,y\n10,1\n9,2\n100,3\n", "id");
  const TextColumn& ids = table.ids->all();
  EXPECT_THAT((std::vector{ids[0], ids[1], ids[2]}), ElementsAre("9", "10", "100"));
  EXPECT_THAT(table.columns[1], ElementsAre(2, 1, 3));
}

Ids IdsOf(const std::vector<std::string>& texts) {
  TextColumn column;
  for (const std::string& text : texts) column.Add(text);
  return Ids(column);
}

TEST(Ids, ManyAtOnceAreFoundLikeEachAlone) {
  for (const std::string last : {"11", "x1"}) {
    EXPECT_THAT(IdsOf({"9", "10", last}).FindAll(IdsOf({last, "010", "9", "8", "12", ""}).all()),
                ElementsAre(2, 1, 0, Ids::kNoRow, Ids::kNoRow, Ids::kNoRow));
  }
}

TEST(Table, RefusesEmptyAndRepeatedIds) {
  EXPECT_TRUE(IsInvalid(MakeTable(Must(ReadSheet("id,y\n1,0\n,0\n1,1\n", {.id_column = "id"}))),
                        "line 3 has none, '1' is on lines 2 and 4"));
}

TEST(Join, FollowsIdsAndNotTheOrderOfRows) {
  const Table own = Must(Join("id,y\nb,0\na,0\nc,0\n", "p,ID\n0.3,c\n0.1,a\n0.2,b\n"));
  EXPECT_THAT(own.schema.names(), ElementsAre("p"));
  EXPECT_THAT(own.columns[0], ElementsAre(0.1, 0.2, 0.3));
}

TEST(Join, ListsEveryKindOfProblemAtOnce) {
  EXPECT_TRUE(IsInvalid(Join("id,y\n1,0\n2,0\n3,0\n", "id,p\n1,0\n1,0\n9,0\n"),
                        "own.csv: 2 ids are missing ('2', '3'); 1 id is repeated ('1' on lines 2 "
                        "and 3); 1 id is unknown ('9' on line 4)."));
}

TEST(Ids, AWholeNumberIsFoundInAnySpelling) {
  const Ids ids = IdsOf({"0", "7", "0042", "12.0", "100000"});
  EXPECT_EQ(ids.Find("0.0"), 0);
  EXPECT_EQ(ids.Find("7.0"), 1);
  EXPECT_EQ(ids.Find("7,0"), 1);
  EXPECT_EQ(ids.Find("7.000000000000000000e+00"), 1);
  EXPECT_EQ(ids.Find("42"), 2);
  EXPECT_EQ(ids.Find("12"), 3);
  EXPECT_EQ(ids.Find("1e+05"), 4);
  for (const char* other : {"7.5", "-7", "7,000", "1e5", "", "."}) {
    EXPECT_EQ(ids.Find(other), std::nullopt) << other;
  }
}

TEST(Ids, DistinctIdsNeverMerge) {
  const Ids ids = IdsOf({"7", "07", "007", "9007199254740992", "9007199254740993"});
  EXPECT_EQ(ids.Find("7"), 0);
  EXPECT_EQ(ids.Find("07"), 1);
  EXPECT_EQ(ids.Find("007"), 2);
  EXPECT_EQ(ids.Find("7.0"), std::nullopt);
  EXPECT_EQ(ids.Find("9007199254740993.0"), 4);
  EXPECT_EQ(ids.Find("9.0072E+15"), std::nullopt);
}

}  // namespace
}  // namespace holdout
