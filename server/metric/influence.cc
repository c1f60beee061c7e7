#include "server/metric/influence.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "server/metric/scoring.h"

namespace holdout {
namespace {

constexpr size_t kFolds = 512;
constexpr size_t kBatches = 30;

// Stores hold what follows from its draws, which the standard fixes.
std::mt19937_64 FixedDraws() { return std::mt19937_64(1); }  // NOLINT(cert-msc32-c,cert-msc51-cpp)

// Rows that share a fold have random signs, so the folds' squares add up to about the rows' own.
std::vector<double> ErrorsOfRows(const Task& task, const std::vector<Scorer>& slices) {
  std::vector<double> folds(kFolds);
  const size_t groups = slices.size() / task.targets;
  for (size_t target = 0; target < task.targets; ++target) {
    std::mt19937_64 signs = FixedDraws();
    size_t place = 0;
    for (const Scorer& slice : std::span(slices).subspan(target * groups, groups)) {
      Column influence(slice.targets().rows);
      std::vector<double> means;
      if (task.metric->influence == nullptr) means = slice.Means(task).value();
      AddInfluence(task, slice, std::move(means), 1 / static_cast<double>(slices.size()),
                   influence);
      for (const double part : influence)
        folds[place++ % kFolds] += (1 - 2 * static_cast<int>(signs() % 2)) * part;
    }
  }
  folds.resize(std::min<size_t>(kFolds, slices.size() == 1 ? slices[0].targets().rows : kFolds));
  return folds;
}

// Where a row has no part of its own, the scores of random batches of rows vary as the whole would.
std::vector<double> ErrorsOfBatches(const Task& task, const Table& solution,
                                    const Table& predictions, const RowOrder& rows) {
  std::vector<RowOrder> batches(std::clamp<size_t>(rows.size() / 20, 2, kBatches));
  std::mt19937_64 draws = FixedDraws();
  for (const uint32_t row : rows) batches[draws() % batches.size()].push_back(row);
  std::vector<double> scores;
  for (const RowOrder& batch : batches) {
    if (!batch.empty())
      scores.push_back(MeanScore(task, SlicesOf(task, solution, predictions, batch)).value());
  }
  const auto count = static_cast<double>(scores.size());
  const double mean = std::reduce(scores.begin(), scores.end()) / count;
  for (double& score : scores) score = (score - mean) / std::sqrt(count * (count - 1));
  return scores;
}

}  // namespace

void AddInfluence(const Task& task, const Scorer& scorer, std::vector<double> means, double sign,
                  Column& influence) {
  const Pairs pairs = {scorer.targets().columns[0], scorer.predictions().columns[0],
                       scorer.weights()};
  const double rows = pairs.weights.empty()
                          ? static_cast<double>(influence.size())
                          : std::reduce(pairs.weights.begin(), pairs.weights.end());
  if (task.metric->influence != nullptr) {
    const Column own = task.metric->influence(pairs);
    for (size_t row = 0; row < own.size(); ++row) influence[row] += sign * own[row];
    return;
  }
  const std::vector<BoundedProgram> programs = scorer.Programs(task).value();
  for (size_t i = 0; i < programs.size(); ++i) {
    Column gaps = scorer.Rows(programs[i]);
    const double mean = means[i];
    for (size_t row = 0; row < gaps.size(); ++row)
      gaps[row] = pairs.Weight(row) * (gaps[row] - mean) / rows;
    const double step =
        1e-3 * std::sqrt(std::inner_product(gaps.begin(), gaps.end(), gaps.begin(), 0.0));
    if (!(step > 1e-13 * std::abs(mean))) continue;
    const auto score_at = [&](double value) { return means[i] = value, task.metric->score(means); };
    const double above = score_at(mean + step);
    const double slope = sign * (above - score_at(mean - step)) / (2 * step);
    means[i] = mean;
    for (size_t row = 0; row < gaps.size(); ++row) influence[row] += slope * gaps[row];
  }
}

std::string FoldedErrors(const Task& task, const Table& solution, const Table& predictions,
                         const RowOrder& rows, const std::vector<Scorer>& slices) {
  const std::vector<double> errors = task.metric->couples_rows
                                         ? ErrorsOfBatches(task, solution, predictions, rows)
                                         : ErrorsOfRows(task, slices);
  const std::vector<float> floats(errors.begin(), errors.end());
  return {reinterpret_cast<const char*>(floats.data()), floats.size() * sizeof(float)};
}

double PairedError(const std::string& first, const std::string& second) {
  std::array<std::array<float, kFolds>, 2> both = {};
  first.copy(reinterpret_cast<char*>(both[0].data()), sizeof(both[0]));
  second.copy(reinterpret_cast<char*>(both[1].data()), sizeof(both[1]));
  return std::sqrt(std::transform_reduce(both[0].begin(), both[0].end(), both[1].begin(), 0.0,
                                         std::plus(),
                                         [](double a, double b) { return (a - b) * (a - b); }));
}

}  // namespace holdout
