#include "server/competition/scorer.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "server/base/status.h"
#include "server/competition/solution.h"
#include "server/query/compile.h"

namespace holdout {
namespace {

// The first `columns` columns of those rows.
Table Select(const Table& table, size_t columns, const RowOrder& rows) {
  Table part = {.schema = Schema(table.schema.missing()), .rows = std::ssize(rows)};
  for (size_t i = 0; i < columns; ++i) {
    part.schema.Add(table.schema.names()[i], table.schema.type(i));
    part.columns.push_back(Gather(table.columns[i], rows));
  }
  return part;
}

Shape ShapeOf(const v1::Rules& rules, const Table& targets, Scorer::Bounded bounded) {
  Shape shape = {.classes = rules.labels_size(),
                 .list_length = static_cast<int>(targets.columns.size()) - 1,
                 .k = static_cast<int>(rules.k()),
                 .expression = rules.expression(),
                 .centre = targets.columns[0][0]};  // Secret, but noisy R2 always has a range.
  if (bounded == Scorer::Bounded::kNo) return shape;
  shape.clip = rules.clip();
  if (rules.has_error_cap()) shape.error_cap = rules.error_cap();
  if (rules.has_range()) {
    shape.range = {rules.range().low(), rules.range().high()};
    shape.centre = std::midpoint(shape.range.low, shape.range.high);
  }
  return shape;
}

}  // namespace

double ExactMean(const Column& values) {
  return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L) / values.size());
}

Column Ranks(const Column& values) {
  // The high half sorts as the value does, and the low half is its row.
  LongVector<hwy::uint128_t> sorted(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const auto bits = std::bit_cast<uint64_t>(values[row] + 0.0);
    sorted[row] = {row, bits >> 63 != 0 ? ~bits : bits | uint64_t{1} << 63};
  }
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
  Column ranks(values.size());
  for (size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end].hi == sorted[first].hi) ++end;
    const double rank = static_cast<double>(first + end) / static_cast<double>(2 * sorted.size());
    for (size_t i = first; i < end; ++i) ranks[sorted[i].lo] = rank;
  }
  return ranks;
}

absl::StatusOr<Scorer> Scorer::Make(const v1::Competition& competition, const Table& solution,
                                    const Table& predictions, Part part, Bounded bounded) {
  const double usage =
      part == Part::kPrivate && competition.private_rows() > 0 ? kPrivateRow : kPublicRow;
  RowOrder rows(solution.rows + 1);
  size_t count = 0;
  for (int64_t row = 0; row < solution.rows; ++row) {
    rows[count] = row;
    count += solution.columns.back()[row] == usage ? 1 : 0;
  }
  rows.resize(count);
  Scorer scorer;
  scorer.metric_ = FindMetric(competition.rules().metric());
  scorer.targets_ = Select(solution, solution.columns.size() - 1, rows);
  scorer.predictions_ = Select(predictions, predictions.columns.size(), rows);
  if (scorer.metric_->input == Input::kRanking) {
    scorer.predictions_.columns[0] = Ranks(scorer.predictions_.columns[0]);
  }
  RETURN_IF_ERROR(scorer.Bound(competition, bounded));
  return scorer;
}

absl::Status Scorer::Bound(const v1::Competition& competition, Bounded bounded) {
  programs_.clear();
  means_ = metric_->means(ShapeOf(competition.rules(), targets_, bounded));
  for (const Mean& mean : means_) {
    absl::StatusOr<Program> program =
        Compile(mean.expression, {targets_.schema, &predictions_.schema});
    if (!program.ok()) return Invalid("The metric's expression, %s", program.status().message());
    // A team can make a row's value missing, as with a log of a negative, and must not gain by it.
    const size_t value = program->size() - 1;
    program->push_back(
        {.op = Op::kConstant,
         .constant = competition.higher_is_better() ? mean.range.low : mean.range.high});
    program->push_back({.op = Op::kCoalesce, .operands = {value, value + 1}});
    programs_.push_back({*std::move(program), mean.range});
  }
  return absl::OkStatus();
}

size_t Scorer::once() const {
  return std::count_if(means_.begin(), means_.end(), [](const Mean& mean) { return mean.once; });
}

Column Scorer::Rows(size_t mean) const {
  Column values = RowValues(programs_[mean].program, targets_, &predictions_);
  const Range range = means_[mean].range;
  for (double& value : values) value = std::clamp(value, range.low, range.high);
  return values;
}

std::vector<double> Scorer::ExactMeans() const {
  std::vector<double> means;
  for (size_t i = 0; i < means_.size(); ++i) {
    means.push_back(ExactMean(Rows(i)));
  }
  return means;
}

void Scorer::Clamp(std::vector<double>& means) const {
  for (size_t i = 0; i < means.size(); ++i)
    means[i] = std::clamp(means[i], means_[i].range.low, means_[i].range.high);
}

double Scorer::Score(std::vector<double> means) const {
  Clamp(means);
  return std::clamp(metric_->combine(means), metric_->limits.low, metric_->limits.high);
}

double Scorer::Noise(std::vector<double> means, double sigma) const {
  Clamp(means);
  const double score = metric_->combine(means);
  double noise = 0;
  for (size_t i = 0; i < means.size(); ++i) {
    // The worse of a step each way, as the score may be flat on one side.
    const double value = means[i];
    double moved = 0;
    for (const double step : {sigma, -sigma}) {
      means[i] = value + step * (means_[i].range.high - means_[i].range.low);
      moved = std::max(moved, std::abs(metric_->combine(means) - score));
    }
    means[i] = value;
    noise = std::hypot(noise, moved);
  }
  // A denominator that noise has taken to zero leaves the score meaningless, and no worse.
  const bool linear = means.size() == 1;
  return linear ? noise : std::min(noise, std::max(1.0, sigma));
}

absl::StatusOr<double> ExactScore(const v1::Competition& competition, const Table& solution,
                                  const Table& predictions, Scorer::Part part) {
  ASSIGN_OR_RETURN(const Scorer scorer,
                   Scorer::Make(competition, solution, predictions, part, Scorer::Bounded::kNo));
  return scorer.Score(scorer.ExactMeans());
}

}  // namespace holdout
