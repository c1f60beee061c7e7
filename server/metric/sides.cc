#include "server/metric/sides.h"

#include <algorithm>

#include "server/metric/scorer.h"
#include "server/query/scan.h"

namespace holdout {

const Column& Side::weights() const {
  static const Column none;
  return weighted() ? targets.columns[1] : none;
}

Side SideOf(const Table& benchmark, double usage, const std::vector<const Table*>& models,
            const Column* segments) {
  const RowOrder rows = RowsWithUsage(benchmark, usage);
  Side side = {.targets = SelectRows(benchmark, 1, rows), .units = std::ssize(rows)};
  if (const std::optional<size_t> column = benchmark.schema.Find(kWeightColumn)) {
    side.targets.schema.Add(" weight", ColumnType::kNumber);
    side.targets.columns.push_back(Gather(benchmark.columns[*column], rows));
  }
  side.targets.schema.Add("", ColumnType::kNumber);
  side.targets.columns.push_back(segments != nullptr ? Gather(*segments, rows)
                                                     : Column(rows.size()));
  for (const Table* model : models)
    side.models.push_back(SelectRows(*model, model->columns.size(), rows));
  if (const std::optional<size_t> column = benchmark.schema.Find(kClusterColumn)) {
    side.clusters = Gather(benchmark.columns[*column], rows);
    side.units =
        static_cast<int64_t>(*std::max_element(side.clusters.begin(), side.clusters.end())) + 1;
  }
  return side;
}

RowOrder RowsOf(const Figure& figure, const Side& side) {
  RowOrder rows;
  rows.reserve(side.targets.rows);
  for (int64_t row = 0; row < side.targets.rows; ++row) {
    if (!figure.segment || side.segments()[row] == *figure.segment) rows.push_back(row);
  }
  return rows;
}

Column ByCluster(const Column& values, const Side& side) {
  Column sums(side.units);
  for (size_t row = 0; row < values.size(); ++row)
    sums[static_cast<size_t>(side.clusters[row])] += values[row];
  return sums;
}

Column ByUnit(Column values, const Figure& figure, const Side& side, const Split& split) {
  if (figure.segment) {
    const Column& segments = side.segments();
    for (size_t row = 0; row < values.size(); ++row)
      values[row] *= static_cast<double>(segments[row] == *figure.segment);
  }
  const Column& weights = side.weights();
  for (size_t row = 0; row < weights.size(); ++row) values[row] *= weights[row];
  if (side.clusters.empty()) return values;
  Column sums = ByCluster(values, side);
  for (double& sum : sums) sum /= static_cast<double>(split.largest_cluster);
  return sums;
}

Column SharesOf(const BoundedProgram& bounded, const Side& side, const Table& predictions) {
  Column values = RowValues(bounded.program, side.targets, &predictions);
  const Range range = bounded.range;
  const double scale = 1 / (range.high - range.low);
  for (double& value : values)
    value = (std::min(std::max(range.low, value), range.high) - range.low) * scale;
  return values;
}

}  // namespace holdout
