#include <httplib.h>

#include <array>
#include <cmath>
#include <thread>

#include "absl/strings/str_cat.h"
#include "holdout/benchmarks.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"
#include "tests/support/postgres.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

// Of 3,000 rows in three regions, it is right on this many in a hundred.
File LabelsRightOn(int percent, bool with_regions = false) {
  std::string csv = with_regions ? "id,y,region\n" : "id,y\n";
  for (int row = 0; row < 3000; ++row) {
    absl::StrAppend(&csv, row, ",", (row + (row * 7919 % 100 < percent ? 0 : 1)) % 2,
                    with_regions ? absl::StrCat(",<i>r", row % 3) : "", "\n");
  }
  return File::FromBytes("labels.csv", csv);
}

TEST(BenchmarkOnReplicas, VerdictsInParallelSpendThePurseOneAfterAnotherAndOutliveAKill) {
  Postgres postgres;
  const std::vector<std::string> flags = {"--database", postgres.NewUrl()};
  Daemon first(flags);
  const Daemon second(first, flags);
  const std::array<Benchmarks, 2> replicas = {Benchmarks(first.Connect(first.owner_token())),
                                              Benchmarks(second.Connect(first.owner_token()))};
  Must(replicas[0].Create("b", {}, LabelsRightOn(100)));
  Must(replicas[0].Evaluate("b", "old", LabelsRightOn(10)));
  // Each verdict is about a model of its own, so that none follows from another.
  v1::EvaluateRequest rival;
  rival.set_benchmark("b");
  rival.set_open_only(true);
  for (int i = 0; i < 32; ++i) {
    rival.set_name(absl::StrCat("new", i));
    Must(replicas[1].Evaluate(rival, LabelsRightOn(65 + i)));
  }
  const auto race = [&] {
    std::vector<std::jthread> racers;
    racers.reserve(32);
    for (int i = 0; i < 32; ++i)
      racers.emplace_back([&, i] {
        EXPECT_TRUE(Must(replicas[i % 2].Compare("b", absl::StrCat("new", i), "old", 0)).shown());
      });
  };
  race();
  first.Stop(SIGKILL);
  first.Start(flags);
  race();

  std::vector<double> debts;
  Must(Owner(second.Connect(first.owner_token())).ReadLedger({}, [&](const v1::LedgerEntry& entry) {
    for (const v1::Look& look : entry.looks()) debts.push_back(look.debt());
  }));
  ASSERT_EQ(debts.size(), 33);
  for (size_t i = 1; i < debts.size(); ++i)
    EXPECT_NEAR(debts[i] - debts[i - 1], -std::log(0.97), 1e-9);
  EXPECT_EQ(Must(replicas[0].Get("b")).purse().debt(), debts.back());
  EXPECT_EQ(first.Maintain({"verify", flags[0], flags[1]}).exit_code, 0);
}

TEST(BenchmarkPage, ShowsOnlyAPublishedBoardAndKeepsNamesAsText) {
  const Daemon daemon({"--http", "127.0.0.1:0"});
  const Benchmarks owner(daemon.Connect(daemon.owner_token()));
  Must(owner.Create("b", {}, LabelsRightOn(100, /*with_regions=*/true)));
  v1::EvaluateRequest request;
  request.set_benchmark("b");
  request.set_by("region");
  // They are far apart, because a chance surprise can swap close ones.
  for (const auto& model : {std::pair("=<b>best", 90), {"secret", 70}, {"weak", 50}}) {
    request.set_name(model.first);
    Must(owner.Evaluate(request, LabelsRightOn(model.second)));
  }
  v1::UpdateModelRequest hide;
  hide.set_benchmark("b");
  hide.set_model("secret");
  hide.set_hidden(true);
  Must(owner.UpdateModel(hide));
  httplib::Client visitor(daemon.page());
  EXPECT_EQ(visitor.Get("/api/v1/benchmarks/b/board")->status, 404);
  EXPECT_THAT(visitor.Get("/api/v1/benchmarks")->body, testing::HasSubstr("[]"));

  v1::UpdateBenchmarkRequest publish;
  publish.set_benchmark("b");
  publish.set_publish_board(true);
  Must(owner.Update(publish));
  EXPECT_THAT(visitor.Get("/api/v1/benchmarks/b/board.csv")->body,
              testing::AllOf(testing::HasSubstr("1,'=<b>best,accuracy"),
                             testing::Not(testing::HasSubstr("secret"))));
}

}  // namespace
}  // namespace holdout
