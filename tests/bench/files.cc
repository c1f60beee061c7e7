#include <iostream>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "holdout/competitions.h"
#include "tests/bench/bench.h"

namespace holdout::bench {
namespace {

void Load(int64_t rows) {
  const TempFolder folder;
  const std::string path = folder.Write("table.csv", ToCsv(MakeColumns(rows)));
  std::vector<double> times(3);
  double peak = 0;
  for (double& time : times) {
    const Daemon daemon;
    time = Time([&] { AddRoomy(daemon, "d", Must(File::Open(path))); });
    peak = std::max(peak, daemon.Memory("VmHWM"));
  }
  Compare(absl::StrCat("Loading ", rows, " rows"), Median(times), RunPeers({"load", path}));
  std::cout << absl::StrFormat("  The server's peak memory: %.0f MB, %.2f times the columns",
                               peak / 1e6, peak / (40 * static_cast<double>(rows)))
            << std::endl;
}

// With ids that count up, or else ones that must be hashed.
void Submission(bool counting) {
  constexpr int kRows = 1'000'000;
  const Columns columns = MakeColumns(kRows);
  const auto id = [&](int row) { return counting ? row : int64_t{row} * 7919 % 10'000'019; };
  const TempFolder folder;
  std::string csv = "id,y\n";
  for (int row = 0; row < kRows; ++row) absl::StrAppend(&csv, id(row), ",", columns[4][row], "\n");
  const std::string solution = folder.Write("solution.csv", csv);
  const Daemon daemon;
  const Competitions host(daemon.Connect(daemon.owner_token()));
  v1::Rules rules;
  rules.set_metric(v1::METRIC_AUC);
  Must(host.Create("c", rules, Must(File::Open(solution))));

  std::vector<int> order(kRows);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937_64(2));
  csv = "id,y\n";
  for (const int row : order) absl::StrAppendFormat(&csv, "%d,%.16g\n", id(row), columns[0][row]);
  const std::string path = folder.Write("submission.csv", csv);
  int teams = 0;  // A team's repeat would be answered from the store.
  std::vector<double> times(9);
  for (double& time : times) {
    const Competitions team(
        daemon.Connect(Must(host.AddTeams("c", {absl::StrCat(++teams)}))[0].token()));
    time = Time([&] { Must(team.Submit("c", Must(File::Open(path)))); });
  }
  Compare(absl::StrCat("A shuffled submission of 1000000 rows with ",
                       counting ? "consecutive" : "scattered", " ids"),
          Median(times), RunPeers({"auc", solution, path}));
}

}  // namespace

void Files() {
  for (const bool counting : {true, false}) Submission(counting);
  for (const int64_t rows : {1'000'000, 10'000'000}) Load(rows);
}

}  // namespace holdout::bench
