#include "server/metric/figure_claim.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "server/metric/claim_forms.h"
#include "server/metric/formula.h"
#include "server/metric/scorer.h"

namespace holdout {

Column ClaimInputOf(const Figure& figure, size_t model, const Side& side) {
  const Task& task = figure.tasks[model];
  if (task.metric->parts != nullptr) return {};
  const Table& stored = side.models[figure.models[model]];
  const std::optional<Table> derived = InputOf(task, stored);
  const Table& predictions = derived ? *derived : stored;
  if (task.metric->IsRowMean())
    return SharesOf(Formula(task).Compile({side.targets.schema, &predictions.schema}).value()[0],
                    side, predictions);
  if (task.metric->input != Input::kRanking) return predictions.columns[0];
  if (!figure.segment) return Ranks(predictions.columns[0], side.weights());

  // Among the rows of the figure's segment on this side.
  const RowOrder rows = RowsOf(figure, side);
  const Column within = Ranks(Gather(predictions.columns[0], rows),
                              side.weighted() ? Gather(side.weights(), rows) : Column());
  Column ranks(predictions.rows, 0.5);
  for (size_t i = 0; i < rows.size(); ++i) ranks[rows[i]] = within[i];
  return ranks;
}

std::optional<FigureClaim> FigureClaim::Fit(const Figure& figure, SideInputs open,
                                            const Split& split, bool sharp) {
  FigureClaim fitted;
  fitted.figure_ = figure;
  fitted.split_ = split;
  fitted.sharp_ = sharp;
  const Task& task = figure.tasks[0];
  const Metric& metric = *task.metric;
  if (metric.parts != nullptr) {
    fitted.parts_ = FigureParts::Fit(figure, open.side, split);
    if (!fitted.parts_) return std::nullopt;
    fitted.open_ = fitted.parts_->open();
    return fitted;
  }

  const bool paired = fitted.scale_.paired = figure.tasks.size() == 2;
  fitted.form_ = (metric.claim != nullptr ? metric.claim : MeanForm)(paired);
  if (metric.IsRowMean()) {
    const Range range = Formula(task).means()[0].range;
    fitted.scale_.offset = paired ? 0 : range.low;
    fitted.scale_.unit = metric.is_root ? std::sqrt(range.high) : range.high - range.low;
  }
  fitted.sides_ = {fitted.Read(open), nullptr, static_cast<double>(open.side.units),
                   static_cast<double>(open.side.units) * static_cast<double>(split.sealed_units) /
                       static_cast<double>(split.open_units)};
  fitted.open_ = EvidenceOf(fitted.form_, fitted.scale_, fitted.sides_);
  return fitted.open_ ? std::optional(std::move(fitted)) : std::nullopt;
}

std::shared_ptr<const Evidence> FigureClaim::WithSealed(SideInputs sealed) const {
  if (parts_) return parts_->WithSealed(sealed.side);
  BothSides both = sides_;
  both.sealed = Read(sealed);
  return EvidenceOf(form_, scale_, std::move(both));
}

std::shared_ptr<const UnitValues> FigureClaim::Read(SideInputs side) const {
  std::array<Column, 2> own;
  std::array<const Column*, 2> inputs = {&own.front(), &own.back()};
  for (size_t model = 0; model < figure_.tasks.size(); ++model) {
    if (side.inputs != nullptr) inputs[model] = &(*side.inputs)[figure_.models[model]];
    if (side.inputs == nullptr) own[model] = ClaimInputOf(figure_, model, side.side);
  }
  const Column& y = side.side.targets.columns[0];
  const Column& a = *inputs[0];
  const auto b = [&](size_t row) { return scale_.paired ? (*inputs[1])[row] : 0; };

  // A row's values are linear in what the models give it. Ranks are public, and so need not be
  // taken to lie further apart than they do.
  std::vector<std::pair<double, double>> extremes = {{0, 0}, {1, 0}};
  if (scale_.paired) extremes.insert(extremes.end(), {{0, 1}, {1, 1}});
  if (figure_.tasks[0].metric->input == Input::kRanking) {
    size_t least = 0;
    size_t most = 0;
    Range gaps = Exactly(a[0] - b(0));
    for (size_t row = 0; row < y.size(); ++row) {
      const double gap = a[row] - b(row);
      if (gap < gaps.low) std::tie(gaps.low, least) = std::pair(gap, row);
      if (gap > gaps.high) std::tie(gaps.high, most) = std::pair(gap, row);
    }
    extremes = {{a[least], b(least)}, {a[most], b(most)}};
  }
  std::vector<Values> corners;
  for (const auto& [first, second] : extremes)
    corners.insert(corners.end(), {form_.values(0, first, second), form_.values(1, first, second)});
  // A unit may then count for less than one whole row.
  if (figure_.segment || side.side.weighted() || split_.largest_cluster > 0) corners.emplace_back();
  const auto units = std::make_shared<UnitValues>(side.side.units, std::move(corners));

  // A stretch of rows stays in the cache, but a cluster or a sharp claim needs all of them.
  const size_t stretch = sharp_ || !side.side.clusters.empty() ? y.size() : 1024;
  std::vector<Column> columns(form_.count);
  for (size_t first = 0; first < y.size(); first += stretch) {
    const size_t end = std::min(first + stretch, y.size());
    for (Column& column : columns) column.resize(end - first);
    for (size_t row = first; row < end; ++row) {
      const Values values = form_.values(y[row], a[row], b(row));
      for (size_t i = 0; i < columns.size(); ++i) columns[i][row - first] = values[i];
    }
    for (Column& column : columns)
      column = ByUnit(std::move(column), figure_, side.side, split_, first);
    units->Add(columns);
  }
  if (sharp_) units->Keep(std::move(columns));
  return units;
}

}  // namespace holdout
