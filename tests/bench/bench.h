// What the parts of the benchmark share. Times are in seconds.

#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout::bench {

std::string Processor();

void Scans();
void Tables();
void Traffic();
void Files();
void Evaluations();
void Leaks();
void Widths();

// The same work at ten times the size, with no peers.
void TenfoldScans();
void TenfoldTraffic();
void TenfoldFiles();

inline double Time(absl::FunctionRef<void()> work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// After one run to warm up.
inline double MedianTime(int runs, absl::FunctionRef<void()> work) {
  work();
  std::vector<double> times(runs);
  for (double& time : times) time = Time(work);
  return Median(times);
}

// Uniform x1 to x4, and a label y of 0 or 1.
using Columns = std::array<std::vector<double>, 5>;
Columns MakeColumns(int64_t rows);
std::string ToCsv(const Columns& columns);

// Under a policy that no benchmark can spend.
void AddRoomy(const Daemon& daemon, const std::string& name, const File& file);

struct Seat {
  Client client;
  std::string session;
};
Seat Sit(const Daemon& daemon, const std::string& dataset);

// The times that tests/bench/peers.py prints, by name.
std::map<std::string, double> RunPeers(const std::vector<std::string>& arguments);

// One line: ours, and each other whose name ends in `suffix`, with its ratio to ours.
void Compare(const std::string& work, double ours, const std::map<std::string, double>& others,
             const std::string& suffix = "");

}  // namespace holdout::bench
