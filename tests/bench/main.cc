// The benchmark of docs/performance.md, which tests/bench/run.sh runs.

#include <hwy/targets.h>

#include <charconv>
#include <fstream>
#include <iostream>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "tests/bench/bench.h"
#include "tests/bench/floors.h"

namespace holdout::bench {

Columns MakeColumns(int64_t rows) {
  Columns columns;
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> uniform;
  for (int64_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < 4; ++i) columns[i].push_back(uniform(engine));
    columns[4].push_back(uniform(engine) < columns[0].back() ? 1 : 0);
  }
  return columns;
}

std::string ToCsv(const Columns& columns) {
  std::string csv = "x1,x2,x3,x4,y\n";
  std::array<char, 32> text;
  for (size_t row = 0; row < columns[0].size(); ++row) {
    for (const std::vector<double>& column : columns) {
      csv.append(text.data(), std::to_chars(text.begin(), text.end(), column[row]).ptr) += ',';
    }
    csv.back() = '\n';
  }
  return csv;
}

void AddRoomy(const Daemon& daemon, const std::string& name, const File& file) {
  v1::NewDataset dataset;
  dataset.set_name(name);
  dataset.set_narrow(true);
  dataset.mutable_policy()->set_max_answers(10'000'000);
  dataset.mutable_policy()->set_epsilon(1e4);
  Must(Owner(daemon.Connect(daemon.owner_token())).AddDataset(dataset, file));
}

Seat Sit(const Daemon& daemon, const std::string& dataset) {
  static int analysts = 0;

  const Owner owner(daemon.Connect(daemon.owner_token()));
  const Client client =
      daemon.Connect(Must(owner.AddAnalyst(absl::StrFormat("a%d", ++analysts), dataset)).token());
  return {client, Must(client.OpenSession(dataset)).session_id()};
}

std::map<std::string, double> RunPeers(const std::vector<std::string>& arguments) {
  const char* python = std::getenv("PEERS");
  const char* script = std::getenv("PEERS_SCRIPT");
  if (python == nullptr || script == nullptr) return {};
  std::vector<std::string> words = {script};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Finished outcome = RunProgram(python, words);
  std::cerr << outcome.err;
  std::map<std::string, double> times;
  for (const absl::string_view line : absl::StrSplit(outcome.out, '\n', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(line, ": ");
    times[parts.first] = std::stod(parts.second);
  }
  return times;
}

void Compare(const std::string& work, double ours, const std::map<std::string, double>& others,
             const std::string& suffix) {
  std::cout << absl::StrFormat("%s: %.4g ms", work, 1000 * ours);
  for (const auto& other : others) {
    if (!other.first.ends_with(suffix)) continue;
    std::cout << absl::StrFormat("; %s %.4g ms (%.2fx)",
                                 other.first.substr(0, other.first.size() - suffix.size()),
                                 1000 * other.second, other.second / ours);
  }
  std::cout << std::endl;
}

std::string Processor() {
  std::ifstream facts("/proc/cpuinfo");
  std::string line;
  while (std::getline(facts, line) && !line.starts_with("model name")) {
  }
  return absl::StrCat(line.substr(std::min(line.find(": "), line.size())), ", with ",
                      hwy::TargetName(hwy::SupportedTargets() & -hwy::SupportedTargets()));
}

void Tenfold() {
  TenfoldScans();
  TenfoldTraffic();
  TenfoldFiles();
}

}  // namespace holdout::bench

int main(int argc, char** argv) try {
  namespace bench = holdout::bench;
  absl::SetMutexDeadlockDetectionMode(
      absl::OnDeadlockCycle::kIgnore);  // As in holdoutd, for the echo's sake.
  const std::map<std::string, void (*)()> parts = {
      {"echo", bench::ServeEcho},  {"evaluations", bench::Evaluations},
      {"files", bench::Files},     {"leaks", bench::Leaks},
      {"scans", bench::Scans},     {"tables", bench::Tables},
      {"traffic", bench::Traffic}, {"tenfold", bench::Tenfold},
      {"widths", bench::Widths}};
  std::vector<std::string> names(argv + 1, argv + argc);
  if (names.empty())
    names = {"scans", "tables", "traffic", "files", "evaluations", "leaks", "widths"};
  if (names[0] != "echo") std::cout << "The processor" << bench::Processor() << std::endl;
  for (const std::string& name : names) {
    if (!parts.contains(name))
      throw std::runtime_error(
          "The parts are scans, tables, traffic, files, evaluations, leaks, widths and tenfold.");
    parts.at(name)();
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
