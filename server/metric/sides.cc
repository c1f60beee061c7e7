#include "server/metric/sides.h"

#include <algorithm>
#include <cmath>

#include "server/metric/scorer.h"
#include "server/query/scan.h"
#include "server/system/thread_pool.h"

namespace holdout {

namespace {

// The most rows that each segment plausibly has on a side of this many. It reads the open rows
// alone.
std::vector<size_t> RoomForSegments(const Table& benchmark, SegmentNumbers segments, double usage,
                                    size_t rows) {
  const RowOrder open = RowsWithUsage(benchmark, kPublicRow);
  std::vector<size_t> room(segments.count + 1);
  for (const size_t row : open) ++room[static_cast<size_t>((*segments.numbers)[row] + 1)];
  const double ratio = static_cast<double>(rows) / static_cast<double>(open.size());
  for (size_t& count : room) {
    const auto seen = static_cast<double>(count);
    const double likely =
        ratio * seen + 7 * std::sqrt(ratio * (1 + ratio) * seen) + 50 * (1 + ratio);
    count = 1 + (usage == kPublicRow ? count : std::min(static_cast<size_t>(likely), rows));
  }
  return room;
}

// The first `count` of `rows` are the segment's. The others are filling, and count for nothing.
Side PartOf(const Side& side, const RowOrder& rows, size_t count, double segment, Column& places) {
  Side part = {.targets = SelectRows(side.targets, side.targets.columns.size() - 1, rows),
               .units = side.units};
  part.targets.schema.Add("", ColumnType::kNumber);
  Column& numbers = part.targets.columns.emplace_back(rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    numbers[i] = (segment + 1) * static_cast<double>(i < count) - 1;
  for (const Table& model : side.models)
    part.models.push_back(SelectRows(model, model.columns.size(), rows));
  if (side.clusters.empty()) return part;
  part.clusters = Gather(side.clusters, rows);
  if (std::ssize(rows) >= side.units) return part;
  // Each cluster takes the place of its last row as its number.
  for (size_t i = 0; i < rows.size(); ++i)
    places[static_cast<size_t>(part.clusters[i])] = static_cast<double>(i);
  for (double& cluster : part.clusters) cluster = places[static_cast<size_t>(cluster)];
  return part;
}

// How many sealed rows a segment has is secret, so each part is filled up to its `room`, and the
// time of the work on it follows from that.
std::vector<Side> PartsOf(const Side& side, const std::vector<size_t>& room) {
  std::vector<RowOrder> rows(room.begin(), room.end());  // The first is for the rows in no segment.
  std::vector<size_t> counts(room.size());
  for (uint32_t row = 0; row < side.targets.rows; ++row) {
    const auto place = static_cast<size_t>(side.segments()[row] + 1);
    rows[place][counts[place]++] = row;
    if (counts[place] == rows[place].size()) rows[place].resize(2 * counts[place]);
  }
  std::vector<Side> parts(room.size() - 1);
  ThreadPool::Shared().ForEachRange(
      parts.size(), 1 + parts.size() / 8, [&](size_t begin, size_t end) {
        Column places(side.clusters.empty() ? 0 : side.units);
        for (size_t i = begin; i < end; ++i)
          parts[i] = PartOf(side, rows[i + 1], counts[i + 1], static_cast<double>(i), places);
      });
  return parts;
}

}  // namespace

const Column& Side::weights() const {
  static const Column none;
  return weighted() ? targets.columns[1] : none;
}

const Side& Side::For(const Figure& figure) const {
  return figure.segment && !by_segment.empty() ? by_segment.at(static_cast<size_t>(*figure.segment))
                                               : *this;
}

Side SideOf(const Table& benchmark, double usage, const std::vector<const Table*>& models,
            SegmentNumbers segments) {
  const RowOrder rows = RowsWithUsage(benchmark, usage);
  Side side = {.targets = SelectRows(benchmark, 1, rows), .units = std::ssize(rows)};
  if (const std::optional<size_t> column = benchmark.schema.Find(kWeightColumn)) {
    side.targets.schema.Add(" weight", ColumnType::kNumber);
    side.targets.columns.push_back(Gather(benchmark.columns[*column], rows));
  }
  side.targets.schema.Add("", ColumnType::kNumber);
  side.targets.columns.push_back(segments.count > 0 ? Gather(*segments.numbers, rows) : Column());
  for (const Table* model : models)
    side.models.push_back(SelectRows(*model, model->columns.size(), rows));
  if (const std::optional<size_t> column = benchmark.schema.Find(kClusterColumn)) {
    side.clusters = Gather(benchmark.columns[*column], rows);
    side.units =
        static_cast<int64_t>(*std::max_element(side.clusters.begin(), side.clusters.end())) + 1;
  }
  if (segments.count > 0)
    side.by_segment = PartsOf(side, RoomForSegments(benchmark, segments, usage, rows.size()));
  return side;
}

RowOrder RowsOf(const Figure& figure, const Side& side) {
  RowOrder rows;
  rows.reserve(side.targets.rows);
  for (uint32_t row = 0; row < side.targets.rows; ++row) {
    if (!figure.segment || side.segments()[row] == *figure.segment) rows.push_back(row);
  }
  return rows;
}

Column ByCluster(const Column& values, const Side& side) {
  Column sums(std::min(side.units, side.targets.rows));
  for (size_t row = 0; row < values.size(); ++row)
    sums[static_cast<size_t>(side.clusters[row])] += values[row];
  return sums;
}

Column ByUnit(Column values, const Figure& figure, const Side& side, const Split& split,
              size_t first) {
  if (figure.segment) {
    const Column& segments = side.segments();
    for (size_t row = 0; row < values.size(); ++row)
      values[row] *= static_cast<double>(segments[first + row] == *figure.segment);
  }
  const Column& weights = side.weights();
  for (size_t row = 0; !weights.empty() && row < values.size(); ++row)
    values[row] *= weights[first + row];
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
