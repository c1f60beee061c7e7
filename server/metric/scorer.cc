#include "server/metric/scorer.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "server/base/status.h"

namespace holdout {

Table SelectRows(const Table& table, size_t columns, const RowOrder& rows) {
  Table part = {.schema = Schema(table.schema.missing()), .rows = std::ssize(rows)};
  for (size_t i = 0; i < columns; ++i) {
    part.schema.Add(table.schema.names()[i], table.schema.type(i));
    part.columns.push_back(Gather(table.columns[i], rows));
  }
  return part;
}

RowOrder RowsWithUsage(const Table& solution, double usage) {
  const Column& usages = solution.columns.back();
  RowOrder rows(std::count(usages.begin(), usages.end(), usage) + 1);
  size_t count = 0;
  for (uint32_t row = 0; row < solution.rows; ++row) {
    rows[count] = row;
    count += usages[row] == usage ? 1 : 0;
  }
  rows.resize(count);
  return count == 0 && usage == kPrivateRow ? RowsWithUsage(solution, kPublicRow) : rows;
}

Column Ranks(Column values, const Column& weights) {
  // A key's high bits sort as its value does, and the low ones are its row.
  const uint64_t row_bits = std::bit_ceil(values.size()) - 1;
  LongVector<uint64_t> sorted(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const auto bits = std::bit_cast<uint64_t>(values[row] + 0.0);
    sorted[row] = ((bits >> 63 != 0 ? ~bits : bits | uint64_t{1} << 63) & ~row_bits) | row;
  }
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
  const auto value = [&](uint64_t key) { return values[key & row_bits]; };
  const auto before = [&](uint64_t a, uint64_t b) { return value(a) < value(b); };
  const double all = weights.empty() ? static_cast<double>(values.size())
                                     : std::reduce(weights.begin(), weights.end(), 1e-300);
  double below = 0;
  for (size_t first = 0, run_end = 0, end = 0; first < sorted.size(); first = end) {
    if (first == run_end) {  // The values of a run may differ in the bits that were dropped.
      while (++run_end < sorted.size() && (sorted[run_end] ^ sorted[first]) <= row_bits) {
      }
      if (!std::is_sorted(sorted.data() + first, sorted.data() + run_end, before))
        std::sort(sorted.data() + first, sorted.data() + run_end, before);
    }
    while (++end < run_end && !before(sorted[first], sorted[end])) {
    }
    double tied = 0;
    for (size_t i = first; i < end; ++i)
      tied += weights.empty() ? 1 : weights[sorted[i] & row_bits];
    // These values are not read again, so their ranks take their places.
    for (size_t i = first; i < end; ++i) values[sorted[i] & row_bits] = (below + tied / 2) / all;
    below += tied;
  }
  return values;
}

std::optional<Table> InputOf(const Task& task, const Table& model) {
  const Input input = task.metric->input;
  Table labels = {.rows = model.rows};
  labels.schema.Add("p", ColumnType::kNumber);
  if (const auto own = model.schema.Find(input == Input::kLabel ? kOwnLabels : kOwnMargins);
      own && (input == Input::kLabel || input == Input::kRanking)) {
    labels.columns = {model.columns[*own]};
    return labels;
  }
  if (input != Input::kLabel || (!task.threshold && model.columns.size() == 1)) return std::nullopt;
  // As scikit-learn's `predict` does, this gives a tie to the earlier class.
  labels.columns = {Column(model.rows)};
  Column& places = labels.columns[0];
  Column most = task.threshold ? Column(model.rows, *task.threshold) : model.columns[0];
  for (size_t place = 1; place < (task.threshold ? 2 : model.columns.size()); ++place) {
    const Column& numbers = model.columns[task.threshold ? 0 : place];
    for (int64_t row = 0; row < model.rows; ++row) {
      places[row] = numbers[row] > most[row] ? static_cast<double>(place) : places[row];
      most[row] = std::max(most[row], numbers[row]);
    }
  }
  return labels;
}

Scorer::Scorer(const Task& task, const Table& solution, const Table& predictions,
               const RowOrder& rows, size_t target) {
  const size_t columns =
      solution.columns.size() - 1 - (task.weighted ? 1 : 0) - (task.grouped ? 1 : 0);
  const auto one_column = [&](const Table& table, const char* name) {
    Table part = {.rows = std::ssize(rows)};
    part.schema.Add(name, ColumnType::kNumber);
    part.columns.push_back(Gather(table.columns[target], rows));
    return part;
  };
  targets_ = task.targets > 1 ? one_column(solution, "y") : SelectRows(solution, columns, rows);
  predictions_ = task.targets > 1 ? one_column(predictions, "p")
                                  : SelectRows(predictions, predictions.columns.size(), rows);
  if (task.weighted) weights_ = Gather(WeightsOf(task, solution), rows);
  if (std::optional<Table> input = InputOf(task, predictions_)) predictions_ = *std::move(input);
  Column& p = predictions_.columns[0];
  if (task.metric->input == Input::kRanking) p = Ranks(std::move(p), weights_);
  if (task.metric->derive == nullptr) return;
  Pairs pairs = {.y = targets_.columns[0], .p = p, .weights = weights_, .beta = task.beta};
  if (task.metric->TakesTexts()) {
    pairs.true_texts = Gather(solution.texts, rows);
    pairs.predicted_texts = Gather(predictions.texts, rows);
  }
  p = task.metric->derive(pairs);
}

// The first target is secret, but it serves only where there is no range, and so no noise.
Formula Scorer::FormulaOf(const Task& task) const {
  return Formula(task, static_cast<int>(targets_.columns.size()) - 1, targets_.columns[0][0]);
}

absl::StatusOr<std::vector<BoundedProgram>> Scorer::Programs(const Task& task) const {
  return FormulaOf(task).Compile({targets_.schema, &predictions_.schema});
}

Column Scorer::Rows(const BoundedProgram& mean) const {
  Column values = RowValues(mean.program, targets_, &predictions_);
  for (double& value : values) value = std::clamp(value, mean.range.low, mean.range.high);
  return values;
}

absl::StatusOr<std::vector<double>> Scorer::Means(const Task& task) const {
  ASSIGN_OR_RETURN(const std::vector<BoundedProgram> programs, Programs(task));
  std::vector<double> means;
  for (size_t i = 0; i < programs.size(); ++i) {
    const BoundedProgram& program = programs[i];
    // A metric may ask for one mean several times, to lessen its noise.
    if (i > 0 && program.program == programs[i - 1].program &&
        program.range.low == programs[i - 1].range.low &&
        program.range.high == programs[i - 1].range.high) {
      means.push_back(means.back());
      continue;
    }
    const Column values = Rows(program);
    means.push_back(
        weights_.empty()
            ? static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L) /
                                  values.size())
            : Pairs{values, values, weights_}.Mean([&](size_t row) { return values[row]; }));
  }
  return means;
}

absl::StatusOr<double> Scorer::Score(const Task& task) const {
  ASSIGN_OR_RETURN(std::vector<double> means, Means(task));
  return FormulaOf(task).Score(std::move(means));
}

}  // namespace holdout
