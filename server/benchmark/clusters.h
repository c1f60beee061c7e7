// Drawing a new benchmark's open rows, by rows or by whole clusters.

#pragma once

#include <optional>

#include "holdout/v1/benchmark.pb.h"
#include "server/table/table.h"
#include "server/testset/split.h"

namespace holdout {

// In the order of the file's rows.
struct DrawnSplit {
  Column sides;     // As in kSideColumn.
  Column clusters;  // As in kClusterColumn. It is empty without clusters.
  RowOrder open_rows;
  RowOrder units;  // The number of each row's cluster, or the row's own.
};

// It reads nothing but the ids and the `cluster` column, and puts the counts in `benchmark`.
absl::StatusOr<DrawnSplit> DrawSplit(const Sheet& sheet, const TextColumn& ids,
                                     std::optional<size_t> cluster, SplitKey& key,
                                     v1::Benchmark& benchmark);

}  // namespace holdout
