#include "server/query/scan.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "server/base/status.h"
#include "server/query/flush_subnormals.h"
#include "server/query/pipeline.h"

namespace holdout {
namespace {

constexpr double kWorkBetweenAsking = 1e8;  // Some tens of milliseconds.

// A pipeline takes far more memory than its programs, so one pass has about this many instructions.
constexpr size_t kMostInAPass = 16 * kMostShared;

// Takes the first of `programs`, and those after it that fit within `most` instructions in all.
std::span<const BoundedProgram> TakeSome(std::span<const BoundedProgram>& programs, size_t most) {
  size_t count = 1;
  for (size_t size = programs[0].program.size(); count < programs.size(); ++count) {
    size += programs[count].program.size();
    if (size > most) break;
  }
  return std::exchange(programs, programs.subspan(count)).first(count);
}

std::vector<int64_t> ScanOnce(std::span<const BoundedProgram> programs, const Table& dataset,
                              const Table* own, ThreadPool& pool,
                              const std::function<bool()>& stop) {
  std::vector<Pipeline> pipelines;
  for (std::span<const BoundedProgram> rest = programs; !rest.empty();)
    pipelines.emplace_back(TakeSome(rest, kMostShared), dataset, own, Pipeline::Gives::kSums);
  const auto rows = static_cast<size_t>(dataset.rows);
  const size_t workers = WorkOf(programs, dataset.rows) < kWorkToShare ? 1 : pool.threads();
  // Workers take long stretches of rows, but enough of them that all end at about the same time.
  const size_t stretch =
      kBlockRows * std::clamp<size_t>(rows / kBlockRows / (16 * workers), 1, 256);
  std::atomic<size_t> next = 0;
  std::atomic<bool> stopped = false;
  const std::thread::id asker = stop ? std::this_thread::get_id() : std::thread::id();
  const auto blocks_between_asking =
      static_cast<size_t>(kWorkBetweenAsking / (WorkOf(programs, kBlockRows) + 1)) + 1;
  std::vector<std::atomic<int64_t>> all_sums(programs.size());
  pool.ForEach(workers, [&](size_t /*worker*/) {
    const FlushSubnormals flush;
    Pipeline::Workspace workspace;
    std::vector<int64_t> sums(programs.size());
    size_t blocks = 0;
    for (size_t begin = 0; (begin = next.fetch_add(stretch)) < rows;) {
      for (size_t first = begin; first < std::min(begin + stretch, rows); first += kBlockRows) {
        if (stopped) return;
        if (++blocks % blocks_between_asking == 0 && std::this_thread::get_id() == asker)
          stopped = stop();
        int64_t* its_sums = sums.data();
        for (const Pipeline& pipeline : pipelines) {
          pipeline.AddSums(first, workspace, its_sums);
          its_sums += pipeline.programs();
        }
      }
    }
    for (size_t i = 0; i < sums.size(); ++i) all_sums[i] += sums[i];
  });
  return {all_sums.begin(), all_sums.end()};
}

}  // namespace

absl::Status CheckRange(Range range) {
  constexpr double kLargest = 1e150;
  if (!(std::abs(range.low) <= kLargest && std::abs(range.high) <= kLargest)) {
    return Invalid("range %g:%g: both ends must be numbers between -1e150 and 1e150.", range.low,
                   range.high);
  }
  if (range.high - range.low < 1 / kLargest) {
    return Invalid("range %g:%g: the low end must be below the high end.", range.low, range.high);
  }
  return absl::OkStatus();
}

double WorkOf(std::span<const BoundedProgram> programs, int64_t rows) {
  size_t instructions = 0;
  for (const BoundedProgram& bounded : programs) instructions += bounded.program.size();
  return static_cast<double>(instructions) * static_cast<double>(rows);
}

Secret<std::vector<int64_t>> Scan(const std::vector<BoundedProgram>& programs, const Table& dataset,
                                  const Table* own, ThreadPool& pool,
                                  const std::function<bool()>& stop) {
  std::vector<int64_t> sums;
  for (std::span<const BoundedProgram> rest = programs; !rest.empty();) {
    const std::vector<int64_t> more =
        ScanOnce(TakeSome(rest, kMostInAPass), dataset, own, pool, stop);
    sums.insert(sums.end(), more.begin(), more.end());
    if (!rest.empty() && stop && stop()) break;
  }
  sums.resize(programs.size());
  return Secret(std::move(sums));
}

Column RowValues(const Program& program, const Table& dataset, const Table* own) {
  const BoundedProgram bounded = {program};
  const Pipeline pipeline({&bounded, 1}, dataset, own);
  Pipeline::Workspace workspace;
  const FlushSubnormals flush;
  Column values(dataset.rows);
  for (size_t first = 0; first < values.size(); first += kBlockRows) {
    const Operand block = pipeline.Values(first, workspace);
    const size_t rows = std::min(kBlockRows, values.size() - first);
    for (size_t row = 0; row < rows; ++row) values[first + row] = block.values[row & block.mask];
  }
  return values;
}

}  // namespace holdout
