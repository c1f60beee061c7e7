// A long run, which ctest leaves out.

#include <httplib.h>

#include <iostream>

#include "absl/strings/str_format.h"
#include "holdout/analysts.h"
#include "holdout/competitions.h"
#include "tests/stress/load.h"

namespace holdout {
namespace {

TEST(Stress, TenMinutesOfMixedLoadKeepMemoryFlat) {
  constexpr int64_t kRows = 20'000;
  v1::Policy policy;
  policy.set_max_answers(1'000'000'000);
  const Served served(kRows, policy, {"--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0"});

  const Competitions host(served.owner);
  const File file = File::FromBytes("f.csv", CustomersCsv(kRows));
  v1::Rules rules;
  rules.set_metric("accuracy");
  rules.set_guard(v1::GUARD_GAUSSIAN);
  rules.add_target_columns("churned");
  const std::vector<std::function<void(const std::string&)>> kinds = {
      [&](const std::string& /*name*/) { Must(served.analyst.AskOne(served.session, "churned")); },
      [&](const std::string& /*name*/) {
        Must(served.analyst.Ask(served.session, {{{"with.age > 9"}}, file}));
      },
      [&](const std::string& /*name*/) {
        Must(served.analyst.Run(served.session,
                                {Ridge({"churned"}, {{"age", {{0, 99}}}}, 0.5, 100)}));
      },
      [&](const std::string& name) {
        EXPECT_FALSE(served.analyst.AskOne(served.session, name).ok());
        EXPECT_FALSE(served.analyst.OpenSession("customers").ok());
        EXPECT_FALSE(served.daemon.Connect(name).ListDatasets().ok());
      },
      [&](const std::string& name) {
        Must(host.Create(name, rules, file));
        Must(Competitions(served.daemon.Connect(Must(host.AddTeams(name, {"t"}))[0].token()))
                 .Submit(name, file));
        EXPECT_EQ(httplib::Client(served.daemon.page())
                      .Get("/api/v1/competitions/" + name + "/leaderboard")
                      ->status,
                  200);
        EXPECT_EQ(httplib::Client(served.daemon.metrics()).Get("/metrics")->status, 200);
        Must(host.Delete(name));
      }};
  std::atomic<int64_t> turns = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kinds.size());
  for (size_t i = 0; i < kinds.size(); ++i) {
    threads.emplace_back([&, i](const std::stop_token& stop) {
      // The pauses keep the ledger, and so the disk, small.
      for (; !stop.stop_requested(); absl::SleepFor(absl::Milliseconds(i == 0 ? 1 : 50)))
        kinds[i](absl::StrCat("n", ++turns));
    });
  }
  std::array<double, 10> peaks = {};
  for (size_t minute = 0; minute < peaks.size(); ++minute) {
    for (int second = 0; second < 60; ++second) {
      absl::SleepFor(absl::Seconds(1));
      peaks[minute] = std::max(peaks[minute], served.daemon.Memory("VmRSS"));
    }
    std::cout << absl::StrFormat("Minute %d: at most %.1f MB, after %d turns", minute + 1,
                                 peaks[minute] / 1e6, turns.load())
              << std::endl;
  }
  threads.clear();
  EXPECT_LT(peaks.back(), 1.1 * *std::max_element(peaks.begin(), peaks.begin() + 5));
  EXPECT_EQ(served.daemon.Maintain({"verify"}).exit_code, 0);
}

}  // namespace
}  // namespace holdout
