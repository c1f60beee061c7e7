#include "server/benchmark/clusters.h"

#include <algorithm>
#include <array>

#include "absl/container/flat_hash_map.h"
#include "server/base/status.h"
#include "server/metric/scorer.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

double KeyOfCluster(absl::string_view name) { return static_cast<double>(DrawOf("", name) >> 11); }

std::optional<bool> SideIn(const auto& sides, auto key) {
  const auto found = sides.find(key);
  return found == sides.end() ? std::nullopt : std::optional(found->second);
}

// A unit keeps the side of any row of it that has had one, and a cluster its own.
absl::Status KeepKnownSides(const Sheet& sheet, const TextColumn& ids,
                            std::optional<size_t> cluster, const RowOrder& units,
                            const KnownSides& known, std::vector<bool>& open) {
  std::vector<std::optional<bool>> kept(open.size());
  for (size_t row = 0; row < units.size(); ++row) {
    const absl::string_view name = cluster ? sheet.cells[*cluster][row] : "";
    for (const std::optional<bool> side :
         {known.IsOpen(ids[row]),
          cluster ? known.IsOpenCluster(KeyOfCluster(name)) : std::nullopt}) {
      if (!side) continue;
      if (kept[units[row]].value_or(*side) != *side) {
        return Invalid(
            "%s: the cluster %s on line %d would join open rows to sealed ones. Leave out the rows "
            "of one side, "
            "or pass ⟦fresh⟧.",
            sheet.name, Quoted(name), sheet.lines[row]);
      }
      kept[units[row]] = side;
    }
  }
  for (size_t unit = 0; unit < open.size(); ++unit)
    open[unit] = kept[unit].value_or(open[unit] && !known.seals_the_rest);
  return absl::OkStatus();
}

}  // namespace

void KnownSides::Add(const Table& split, bool all_open) {
  for (int64_t row = 0; row < split.rows; ++row) {
    const bool open = all_open || split.columns.back()[row] == kPublicRow;
    rows_.try_emplace(DrawOf("", split.ids->all()[row]), open);
    if (split.columns.size() > 1) clusters_.try_emplace(split.columns[0][row], open);
  }
}

std::optional<bool> KnownSides::IsOpen(absl::string_view id) const {
  return rows_.empty() ? std::nullopt : SideIn(rows_, DrawOf("", id));
}

std::optional<bool> KnownSides::IsOpenCluster(double key) const { return SideIn(clusters_, key); }

absl::StatusOr<DrawnSplit> DrawSplit(const Sheet& sheet, const TextColumn& ids,
                                     std::optional<size_t> cluster, const KnownSides& known,
                                     SplitKey& key, v1::Benchmark& benchmark) {
  const size_t rows = sheet.lines.size();
  RowOrder unit_of_row(rows);
  std::vector<int64_t> sizes;
  TextColumn cluster_ids;
  absl::flat_hash_map<absl::string_view, uint32_t> by_cell;
  for (uint32_t row = 0; row < rows; ++row) {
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
  std::vector<bool> open =
      ChooseUnits(cluster ? cluster_ids : ids, OpenUnits(units, benchmark.rules()), key);
  RETURN_IF_ERROR(KeepKnownSides(sheet, ids, cluster, unit_of_row, known, open));
  if (const auto count = std::count(open.begin(), open.end(), true); count == 0 || count == units)
    return Invalid(
        "%s: all of these rows would be %s, since they keep the side that they had. Add others.",
        sheet.name, count == 0 ? "sealed" : "open");

  std::array<int64_t, 2> counts = {};  // Of the sealed clusters, and of the open ones.
  std::vector<double> numbers;
  for (size_t unit = 0; unit < sizes.size(); ++unit)
    numbers.push_back(static_cast<double>(counts[open[unit] ? 1 : 0]++));
  DrawnSplit split;
  for (uint32_t row = 0; row < rows; ++row) {
    split.sides.push_back(open[unit_of_row[row]] ? kPublicRow : kPrivateRow);
    if (open[unit_of_row[row]]) split.open_rows.push_back(row);
    if (!cluster) continue;
    split.clusters.push_back(numbers[unit_of_row[row]]);
    split.cluster_keys.push_back(KeyOfCluster(sheet.cells[*cluster][row]));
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
