#include "server/benchmark/clusters.h"

#include <algorithm>
#include <array>

#include "absl/container/flat_hash_map.h"
#include "server/base/status.h"
#include "server/metric/scorer.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {

absl::StatusOr<DrawnSplit> DrawSplit(const Sheet& sheet, const TextColumn& ids,
                                     std::optional<size_t> cluster, SplitKey& key,
                                     v1::Benchmark& benchmark) {
  const size_t rows = sheet.lines.size();
  RowOrder unit_of_row(rows);
  std::vector<int64_t> sizes;
  TextColumn cluster_ids;
  absl::flat_hash_map<absl::string_view, size_t> by_cell;
  for (size_t row = 0; row < rows; ++row) {
    unit_of_row[row] = row;
    if (!cluster) continue;
    const absl::string_view cell = sheet.cells[*cluster][row];
    if (cell.empty()) {
      return Invalid(
          "%s: line %d has no cluster. A row that stands alone needs a value of its own.",
          sheet.name, sheet.lines[row]);
    }
    unit_of_row[row] = by_cell.try_emplace(cell, by_cell.size()).first->second;
    if (by_cell.size() > sizes.size()) cluster_ids.Add(cell);
    sizes.resize(by_cell.size());
    ++sizes[unit_of_row[row]];
  }
  const auto units = static_cast<int64_t>(cluster ? sizes.size() : rows);
  if (units < 2) {
    return Invalid("%s: a benchmark needs at least two %s, one to be open and one to be sealed.",
                   sheet.name, cluster ? "clusters" : "rows");
  }
  const std::vector<bool> open =
      ChooseUnits(cluster ? cluster_ids : ids, OpenUnits(units, benchmark.rules()), key);
  if (const auto count = std::count(open.begin(), open.end(), true); count == 0 || count == units)
    return Invalid(
        "%s: all of these rows were %s in an earlier benchmark, and keep that side. Add others.",
        sheet.name, count == 0 ? "sealed" : "open");

  std::array<int64_t, 2> counts = {};  // Of the sealed clusters, and of the open ones.
  std::vector<double> numbers;
  for (size_t unit = 0; unit < sizes.size(); ++unit)
    numbers.push_back(static_cast<double>(counts[open[unit] ? 1 : 0]++));
  DrawnSplit split;
  for (size_t row = 0; row < rows; ++row) {
    split.sides.push_back(open[unit_of_row[row]] ? kPublicRow : kPrivateRow);
    if (open[unit_of_row[row]]) split.open_rows.push_back(row);
    if (cluster) split.clusters.push_back(numbers[unit_of_row[row]]);
  }
  benchmark.set_open_rows(std::ssize(split.open_rows));
  benchmark.set_sealed_rows(static_cast<int64_t>(rows) - benchmark.open_rows());
  benchmark.set_sealed_clusters(counts[0]);
  benchmark.set_open_clusters(counts[1]);
  if (cluster) benchmark.set_largest_cluster(*std::max_element(sizes.begin(), sizes.end()));
  split.units = std::move(unit_of_row);
  return split;
}

}  // namespace holdout
