#include "server/benchmark/clusters.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "server/base/status.h"
#include "server/metric/scorer.h"
#include "server/privacy/sampler.h"
#include "server/testset/roles.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {

absl::StatusOr<DrawnSplit> DrawSplit(const Sheet& sheet, std::optional<size_t> cluster,
                                     RandomSource& random, v1::Benchmark& benchmark) {
  const size_t rows = sheet.lines.size();
  RowOrder unit_of_row(rows);
  std::vector<int64_t> sizes;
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
    sizes.resize(by_cell.size());
    ++sizes[unit_of_row[row]];
  }
  const auto units = static_cast<int64_t>(cluster ? sizes.size() : rows);
  if (units < 2) {
    return Invalid("%s: a benchmark needs at least two %s, one to be open and one to be sealed.",
                   sheet.name, cluster ? "clusters" : "rows");
  }
  const std::vector<bool> open = RandomSubset(units, OpenUnits(units, benchmark.rules()), random);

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
  return split;
}

// A category, such as a country, has few values that each have many rows.
void WarnIfClustered(const Sheet& sheet, size_t column, const RowOrder& open_rows,
                     Warnings& warnings) {
  const std::string& name = sheet.schema.names()[column];
  const bool named_so = IsNamedLikeAnId(name);
  absl::flat_hash_map<absl::string_view, int64_t> counts;
  int64_t rows = 0;
  for (const size_t row : open_rows) {
    const absl::string_view cell = sheet.cells[column][row];
    if (cell.empty() || sheet.schema.IsMissing(cell)) continue;
    if (!named_so && !std::isnan(sheet.columns[column][row])) return;
    ++counts[cell];
    ++rows;
  }
  const int64_t values = std::ssize(counts);
  const bool many = named_so ? values >= 10 : values >= 20 && values * 50 >= rows;
  if (!many || (rows - values) * 10 < rows) return;
  warnings.push_back(absl::StrFormat(
      "%s repeats as the id of a person or a session would: %d open rows have %d values. If rows "
      "with the same value are alike, the intervals are too narrow. Make the benchmark with "
      "⟦cluster_column⟧ %s then.",
      Backquoted(name), rows, values, Quoted(name)));
}

}  // namespace holdout
