#include "server/benchmark/segments.h"

#include <cmath>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "server/testset/labels.h"

namespace holdout {

std::optional<SegmentedColumn> SegmentsIn(const TextColumn& cells, const RowOrder& open_rows) {
  const auto name_of = [&](size_t row) { return cells[row].empty() ? "(empty)" : cells[row]; };
  absl::flat_hash_map<absl::string_view, double> places;
  for (const size_t row : open_rows) {
    places.try_emplace(name_of(row));
    if (places.size() > kMaxSegmentsOfAColumn || cells[row].size() > 200) return std::nullopt;
  }
  std::set<std::pair<double, absl::string_view>> sorted;
  for (const auto& entry : places)
    sorted.emplace(LabelNumber(entry.first).value_or(INFINITY), entry.first);
  SegmentedColumn column = {.numbers = Column(cells.size())};
  for (const auto& entry : sorted) {
    places[entry.second] = static_cast<double>(column.names.size());
    column.names.emplace_back(entry.second);
  }
  for (size_t row = 0; row < cells.size(); ++row) {
    const auto found = places.find(name_of(row));
    column.numbers[row] = found == places.end() ? -1 : found->second;
  }
  return column;
}

}  // namespace holdout
