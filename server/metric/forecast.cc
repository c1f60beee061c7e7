#include "server/metric/forecast.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "server/mechanism/purse.h"
#include "server/metric/figure_claim.h"
#include "server/metric/open_score.h"
#include "server/metric/scorer.h"
#include "server/privacy/search.h"

namespace holdout {
namespace {

constexpr int64_t kMostCells = 40'000;  // Of a made-up model.
constexpr double kRoomOfFourInFive = 0.84;

// Standard normal noise. Two models share most of it, as two good models do.
class ModelNoise {
 public:
  explicit ModelNoise(size_t model) : own_(model + 1) {}

  double Next() { return std::sqrt(0.9) * first_(shared_) + std::sqrt(0.1) * second_(own_); }

 private:
  std::mt19937_64 shared_{0};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a forecast is repeatable.
  std::mt19937_64 own_;
  std::normal_distribution<double> first_;
  std::normal_distribution<double> second_;
};

// The posterior of each class, after a noisy sign of the true one.
std::vector<Column> MadeUpProbabilities(const Column& targets, size_t classes, ModelNoise noise) {
  const double signal = 1.27 + 0.5 * std::log(static_cast<double>(classes) / 2);
  std::vector<Column> columns(classes, Column(targets.size()));
  std::vector<double> counts(classes, 0.5);
  for (const double target : targets) {
    if (target >= 0 && target < static_cast<double>(classes)) ++counts[static_cast<size_t>(target)];
  }
  for (size_t row = 0; row < targets.size(); ++row) {
    double sum = 0;
    for (size_t c = 0; c < classes; ++c) {
      const double sign = (targets[row] == static_cast<double>(c) ? signal : 0) + noise.Next();
      sum += columns[c][row] = counts[c] * std::exp(signal * sign);
    }
    for (Column& column : columns) column[row] /= sum;
  }
  if (classes == 2) columns.erase(columns.begin());
  return columns;
}

Column MadeUpNumbers(const Task& task, Column values, ModelNoise noise) {
  if (task.metric->input == Input::kAnything) {
    for (double& value : values) value = noise.Next() < 0.52 ? task.range->high : task.range->low;
    return values;
  }
  const bool logs = task.metric->in_logarithms;
  const auto rows = static_cast<double>(values.size());
  for (double& value : values) value = logs ? std::log1p(value) : value;
  const double mean = std::reduce(values.begin(), values.end()) / rows;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / rows;
  for (double& value : values) {
    value += std::sqrt(variance) * noise.Next() / 2;
    value = logs ? std::expm1(value) : value;
  }
  return values;
}

Table MadeUpModel(const Task& task, const Column& targets, ModelNoise noise) {
  Table model = {.rows = std::ssize(targets)};
  model.columns = task.metric->HasClasses()
                      ? MadeUpProbabilities(targets, task.labels.size(), noise)
                      : std::vector<Column>{MadeUpNumbers(task, targets, noise)};
  for (size_t i = 0; i < model.columns.size(); ++i)
    model.schema.Add(model.columns.size() == 1 ? "p" : absl::StrCat("p", i), ColumnType::kNumber);
  return model;
}

}  // namespace

std::optional<Widths> ForecastWidths(Task task, Side open, const Split& split, double confidence) {
  if (const int64_t most =
          std::max<int64_t>(kMostCells / std::max<int64_t>(std::ssize(task.labels), 2), 4000);
      open.clusters.empty() && open.units > most) {
    RowOrder sample(most);
    for (int64_t i = 0; i < most; ++i) sample[i] = static_cast<uint32_t>(i * open.units / most);
    open = {.targets = SelectRows(open.targets, open.targets.columns.size() - 1, sample),
            .units = most};
    open.targets.schema.Add("", ColumnType::kNumber);
    open.targets.columns.emplace_back();
  }
  const double factor = static_cast<double>(split.open_units) / static_cast<double>(open.units);
  if (task.labels.size() == 2) task.threshold = 0.5;
  if (task.metric->input == Input::kAnything) task.expression = std::string("p");
  for (size_t model = 0; model < 2; ++model)
    open.models.push_back(MadeUpModel(task, open.targets.columns[0], ModelNoise(model)));

  const std::optional<OpenScore> score = ScoreOpenRows({{task}}, open, confidence);
  if (!score) return std::nullopt;
  Widths widths = {(score->ordinary.high - score->ordinary.low) / 2 / std::sqrt(factor)};
  if (!CanBeCertified(*task.metric)) return widths;

  const std::optional<FigureClaim> single = FigureClaim::Fit({{task}}, {open}, split);
  if (!single) return std::nullopt;
  const std::shared_ptr<const Evidence> evidence = single->open().Scaled(factor);
  const auto half_width = [](Range range) { return (range.high - range.low) / 2; };
  const Purse fresh = Purse::Holding(1 - confidence);
  Purse later = fresh;
  for (int i = 1; i < 100; ++i) later = later.After({Finding::Kind::kConfirmed});
  widths.first = half_width(fresh.IfConfirmed(*evidence));
  widths.hundredth = half_width(later.IfConfirmed(*evidence));
  widths.final = half_width(evidence->ForecastBounds(later.FinalLevel(1)));

  if (const auto paired = FigureClaim::Fit({{task, task}}, {open}, split)) {
    const std::shared_ptr<const Evidence> gain = paired->open().Scaled(factor);
    const double end = gain->ForecastBounds(fresh.debt, kRoomOfFourInFive).low;
    if (end > gain->Limits().low) widths.least_gain = gain->OpenScore() - end;
  }
  return widths;
}

Side MadeUpRows(const Metric& metric, int64_t open_rows, double positives) {
  const int64_t rows = std::min(open_rows, kMostCells / 2);
  Side side = {.targets = {.rows = rows, .columns = {Column(rows), Column(rows)}}, .units = rows};
  side.targets.schema.Add("y", ColumnType::kNumber);
  side.targets.schema.Add("", ColumnType::kNumber);
  std::mt19937_64 engine(rows + 2);
  std::normal_distribution<double> normal;
  for (int64_t row = 0; row < rows; ++row) {
    double& target = side.targets.columns[0][row];
    target =
        metric.HasClasses()
            ? static_cast<double>(static_cast<double>(row) < positives * static_cast<double>(rows))
            : normal(engine);
    if (metric.in_logarithms) target = std::expm1(target);
  }
  return side;
}

std::optional<double> GrowthToShow(const Evidence& evidence, double sign, double bar,
                                   double confidence) {
  constexpr double kMostGrowth = 1e6;
  const auto shows = [&](double factor) {
    const double level = Purse::Holding(1 - confidence).debt;
    return ChanceOf(evidence.Scaled(factor)->AtLeast(sign, bar, level), level) >= 0.8;
  };
  if (!shows(kMostGrowth)) return std::nullopt;
  return LeastThatHolds(1, kMostGrowth, shows);
}

}  // namespace holdout
