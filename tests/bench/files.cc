#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <iostream>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "holdout/benchmarks.h"
#include "holdout/competitions.h"
#include "holdout/v1/benchmark_service.grpc.pb.h"
#include "tests/bench/bench.h"
#include "tests/bench/floors.h"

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

// The files of a solution and of shuffled predictions, with ids that count up or that must be
// hashed.
struct ScoredFiles {
  ScoredFiles(int rows, bool counting, int segments = 0) {
    const Columns columns = MakeColumns(rows);
    const auto id = [&](int row) { return counting ? row : int64_t{row} * 7919 % 10'000'019; };
    std::string csv = segments > 0 ? "id,y,part\n" : "id,y\n";
    for (int row = 0; row < rows; ++row) {
      absl::StrAppend(&csv, id(row), ",", columns[4][row]);
      if (segments > 0) absl::StrAppend(&csv, ",", static_cast<int>(columns[1][row] * segments));
      csv += '\n';
    }
    solution = folder.Write("solution.csv", csv);
    std::vector<int> order(rows);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937_64(2));
    csv = "id,y\n";
    for (const int row : order) absl::StrAppendFormat(&csv, "%d,%.16g\n", id(row), columns[0][row]);
    predictions = folder.Write("submission.csv", csv);
  }

  TempFolder folder;
  std::string solution;
  std::string predictions;
};

// The segments are public, so that AUC is certified in each.
void Evaluation(int rows, int segments = 0) {
  const ScoredFiles files(rows, /*counting=*/true, segments);
  Daemon daemon;
  v1::BenchmarkRules rules;
  for (const char* metric : {"auc", "log-loss"}) rules.add_metrics(metric);
  if (segments > 0) rules.add_public_columns("part");
  const Benchmarks benchmarks(daemon.Connect(daemon.owner_token()));
  Must(benchmarks.Create("b", rules, Must(File::Open(files.solution))));
  daemon.Stop(SIGTERM);  // The peak is then that of evaluating.
  daemon.Start();
  const double idle = daemon.Memory("VmRSS");
  v1::EvaluateRequest request;
  request.set_benchmark("b");
  request.set_by(segments > 0 ? "part" : "");
  int models = 0;
  const double time = MedianTime(rows > 1'000'000 ? 3 : 9, [&] {
    request.set_name(absl::StrCat(++models));
    Must(benchmarks.Evaluate(request, Must(File::Open(files.predictions))));
  });
  Compare(absl::StrCat("Evaluating ", rows, " shuffled rows by AUC and log loss, in ", segments,
                       " segments"),
          time,
          rows > 1'000'000 || segments > 0
              ? std::map<std::string, double>()
              : RunPeers({"auc", files.solution, files.predictions, "log-loss"}));
  std::cout << absl::StrFormat("  The server's peak memory: %.0f MB, from %.0f MB at its start",
                               daemon.Memory("VmHWM") / 1e6, idle / 1e6)
            << std::endl;
}

// Of models whose AUC runs evenly from about 0.65 to 0.85, on 10,000 rows.
void Ranking(int models) {
  const Columns columns = MakeColumns(10'000);
  const Daemon daemon;
  const Benchmarks benchmarks(daemon.Connect(daemon.owner_token()));
  std::mt19937_64 engine(3);
  const auto file = [&](auto value) {
    std::string csv = "id,y\n";
    for (size_t row = 0; row < columns[0].size(); ++row)
      absl::StrAppend(&csv, row, ",", value(row), "\n");
    return File::FromBytes("rows.csv", csv);
  };
  v1::BenchmarkRules rules;
  rules.add_metrics("auc");
  Must(benchmarks.Create("b", rules, file([&](size_t row) { return columns[4][row]; })));
  for (int model = 0; model < models; ++model) {
    std::normal_distribution<double> noise(0, 0.02 + 0.5 * model / models);
    Must(benchmarks.Evaluate("b", absl::StrCat(model),
                             file([&](size_t row) { return columns[0][row] + noise(engine); })));
  }
  v1::RankModelsRequest request;
  request.set_benchmark("b");
  Compare(absl::StrCat("A ranking of ", models, " models"),
          Time([&] { Must(benchmarks.Rank(request)); }), {});
}

// On 2,000 items, as the models on one benchmark grow in number.
void ManyModels() {
  const Daemon daemon;
  const Benchmarks benchmarks(daemon.Connect(daemon.owner_token()));
  std::mt19937_64 engine(1);
  const auto file = [&] {
    std::string csv = "id,acc\n";
    for (int row = 0; row < 2000; ++row) absl::StrAppend(&csv, row, ",", engine() % 2, "\n");
    return File::FromBytes("scores.csv", csv);
  };
  v1::BenchmarkRules rules;
  rules.set_publish_board(true);
  Must(benchmarks.Create("b", rules, file()));
  v1::EvaluateRequest request;
  request.set_benchmark("b");
  request.set_scores("acc");
  const auto stub = v1::BenchmarkService::NewStub(
      grpc::CreateChannel(daemon.address(), grpc::InsecureChannelCredentials()));
  const auto first_page = [&] {
    grpc::ClientContext context;
    context.AddMetadata("authorization", "Bearer " + daemon.owner_token());
    v1::GetBoardRequest page;
    page.set_benchmark("b");
    v1::GetBoardResponse board;
    if (!stub->GetBoard(&context, page, &board).ok()) throw std::runtime_error("No board.");
  };
  for (int models = 0; const int until : {100, 1000}) {
    std::vector<double> times;
    for (; models < until; ++models) {
      request.set_name(absl::StrCat(models));
      times.push_back(Time([&, scores = file()] { Must(benchmarks.Evaluate(request, scores)); }));
    }
    Compare(absl::StrCat("With ", until, " models, an evaluation"),
            Median({times.end() - 50, times.end()}), {});
    Compare("  A page of the board", MedianTime(200, first_page), {});
  }
}

void Submission(int rows, bool counting, bool kept) {
  const ScoredFiles files(rows, counting);
  const std::string& solution = files.solution;
  const std::string& path = files.predictions;
  Daemon daemon;
  const Competitions host(daemon.Connect(daemon.owner_token()));
  v1::Rules rules;
  rules.set_metric("auc");
  rules.set_guard(v1::GUARD_GAUSSIAN);
  rules.set_file_quota(kept ? int64_t{1} << 30 : 0);
  Must(host.Create("c", rules, Must(File::Open(solution))));

  daemon.Stop(SIGKILL);  // The peak is then that of submitting.
  daemon.Start();
  Must(host.GetSampleSubmission("c"));
  const double held = daemon.Memory("VmRSS");
  int teams = 0;  // A team's repeat would be answered from the store.
  std::vector<double> times(rows > 1'000'000 ? 3 : 9);
  for (double& time : times) {
    const Competitions team(
        daemon.Connect(Must(host.AddTeams("c", {absl::StrCat(++teams)}))[0].token()));
    time = Time([&] { Must(team.Submit("c", Must(File::Open(path)))); });
  }
  Compare(absl::StrCat("A shuffled submission of ", rows, " rows with ",
                       counting ? "consecutive" : "scattered", " ids", kept ? "" : ", not kept"),
          Median(times),
          rows > 1'000'000 ? std::map<std::string, double>() : RunPeers({"auc", solution, path}));
  std::cout << absl::StrFormat("  At its peak, the server holds %.0f MB more",
                               (daemon.Memory("VmHWM") - held) / 1e6)
            << std::endl;
}

}  // namespace

void Evaluations() {
  for (const int segments : {0, 20, 200}) Evaluation(1'000'000, segments);
  for (const int models : {20, 200}) Ranking(models);
  ManyModels();
}

void TenfoldFiles() {
  Submission(10'000'000, /*counting=*/true, /*kept=*/true);
  Evaluation(10'000'000);
}

void Files() {
  Compare("SQLite alone, storing 40 MiB in commits of 2", CommitTime(2 << 20, 20, 5), {});
  for (const bool counting : {true, false}) Submission(1'000'000, counting, /*kept=*/true);
  Submission(1'000'000, /*counting=*/true, /*kept=*/false);
  for (const int64_t rows : {1'000'000, 10'000'000}) Load(rows);
}

}  // namespace holdout::bench
