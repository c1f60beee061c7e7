#include "server/access/paging.h"

#include "holdout/v1/competition_service.pb.h"
#include "server/store/analysts.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

// Three records fill a page.
absl::StatusOr<v1::ListTeamsResponse> PageOf(const std::vector<AnalystRecord>& records,
                                             const std::string& token) {
  v1::ListTeamsResponse page;
  RETURN_IF_ERROR(FillPage(records, token, page, [&](const AnalystRecord& record) {
    page.add_teams()->set_name(record.name);
    return kPageBytes / 3 + 1;
  }));
  return page;
}

TEST(Paging, GivesEachRecordOnceWhileOthersAreAdded) {
  std::vector<AnalystRecord> records = {{5, "b"}, {2, "c"}, {9, "d"}, {1, "e"}, {3, "f"}, {4, "g"}};
  std::string names;
  int pages = 0;
  for (std::string token; pages == 0 || !token.empty(); ++pages) {
    const v1::ListTeamsResponse page = Must(PageOf(records, token));
    for (const v1::Team& team : page.teams()) names += team.name();
    token = page.next_page_token();
    records.insert(records.begin(), {100 + pages, "a"});
  }
  EXPECT_EQ(names, "bcdefg");
  EXPECT_EQ(pages, 2);
  EXPECT_TRUE(IsInvalid(PageOf(records, "77"), "not a page token"));
}

}  // namespace
}  // namespace holdout
