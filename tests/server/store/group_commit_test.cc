#include "server/store/group_commit.h"

#include <deque>
#include <future>

#include "absl/synchronization/notification.h"
#include "server/access/sessions.h"
#include "server/admin/grants.h"
#include "server/session/query.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"
#include "tests/support/watched_disk.h"

namespace holdout {
namespace {

class Queue : public testing::Test {
 protected:
  using Result = absl::StatusOr<v1::QueryResponse>;

  Queue() {
    core.Add("name: 'd' policy { max_answers: 10 }", CustomersCsv(20'000));
    token = Must(AddAnalyst(core.context(), Parse<v1::AddAnalystRequest>("name: 'a' dataset: 'd'")))
                .token();
    seat.caller = Must(core.Identify(token));
    seat.session = Must(OpenSession(core.context(), seat.caller,
                                    Parse<v1::OpenSessionRequest>("dataset: 'd'")))
                       .session()
                       .session_id();
  }

  std::future<Result> Ask(const std::string& text, const std::string& request_id = "") {
    const auto promise = std::make_shared<std::promise<Result>>();
    AnswerQuerySoon(core.context(), groups, "Bearer " + token,
                    requests.emplace_back(seat.Request({text}, request_id)), /*has_left=*/nullptr,
                    [promise](Result result) { promise->set_value(std::move(result)); });
    return promise->get_future();
  }

  // Holds the queue at the reply to a bad token, so that the queries make one group.
  std::vector<Result> AskTogether(const std::vector<std::pair<std::string, std::string>>& queries) {
    const auto held = std::make_shared<absl::Notification>();
    const auto go = std::make_shared<absl::Notification>();
    AnswerQuerySoon(core.context(), groups, "Bearer wrong", requests.emplace_back(),
                    /*has_left=*/nullptr, [held, go](const Result& /*refusal*/) {
                      held->Notify();
                      go->WaitForNotification();
                    });
    held->WaitForNotification();
    std::vector<std::future<Result>> futures(queries.size());
    for (size_t i = 0; i < queries.size(); ++i)
      futures[i] = Ask(queries[i].first, queries[i].second);
    go->Notify();
    std::vector<Result> results(futures.size());
    for (size_t i = 0; i < futures.size(); ++i) results[i] = futures[i].get();
    return results;
  }

  WatchedDisk disk;
  Core core;
  std::string token;
  Seat seat;
  std::deque<v1::QueryRequest> requests;
  GroupCommit groups{core.context().store};
};

TEST_F(Queue, AGroupSharesOneSyncAndKeepsEveryRule) {
  std::vector<std::pair<std::string, std::string>> queries = {
      {"age > 1", "r"}, {"age > 1", "r"}, {"nothing", ""}};
  queries.resize(13, {"churned", ""});
  const int syncs_before = disk.syncs;
  const std::vector<Result> results = AskTogether(queries);
  EXPECT_EQ(disk.syncs, syncs_before + 1);
  EXPECT_THAT(disk.unsynced, testing::IsEmpty());
  EXPECT_EQ(Must(results[0]).answers(0).value(), Must(results[1]).answers(0).value());
  EXPECT_TRUE(IsInvalid(results[2], "no column"));
  EXPECT_EQ(Must(results[11]).budget().answers_left(), 0);
  EXPECT_TRUE(Fails(results[12], Code::kResourceExhausted, "used all"));
  EXPECT_EQ(core.Ledger().back().event(), v1::EVENT_REFUSED);
}

TEST_F(Queue, NothingOfAGroupLeavesIfItsCommitFails) {
  disk.write_result = SQLITE_FULL;
  for (const Result& result : AskTogether({{"churned", "r"}, {"churned", "r"}})) {
    EXPECT_TRUE(Fails(result, Code::kUnavailable, "disk is full"));
  }
  disk.write_result = SQLITE_OK;
  EXPECT_EQ(Must(Ask("churned", "r").get()).budget().answers_used(), 1);
}

TEST_F(Queue, ALongScanDoesNotHoldUpASmallQuery) {
  std::string heavy = "0";
  for (int i = 0; i < 100; ++i) heavy += " + age";
  heavy += " > 1";
  absl::Notification scanning;
  absl::Notification go;
  core.on_next_draw = [&] {
    scanning.Notify();
    go.WaitForNotification();
  };
  std::future<Result> slow = Ask(heavy);
  scanning.WaitForNotification();
  EXPECT_EQ(Must(Ask("churned").get()).budget().answers_used(), 1);
  go.Notify();
  EXPECT_EQ(Must(slow.get()).budget().answers_used(), 2);
}

}  // namespace
}  // namespace holdout
