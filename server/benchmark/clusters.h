// Drawing a benchmark's open rows, by rows or by whole clusters.

#pragma once

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "holdout/v1/benchmark.pb.h"
#include "server/table/table.h"
#include "server/testset/split.h"

namespace holdout {

// In the order of the file's rows.
struct DrawnSplit {
  Column sides;         // As in kSideColumn.
  Column clusters;      // As in kClusterColumn. It is empty without clusters.
  Column cluster_keys;  // As in kClusterKeyColumn.
  RowOrder open_rows;
  RowOrder units;  // The number of each row's cluster, or the row's own.
};

// The sides that rows and clusters have had in earlier editions.
class KnownSides {
 public:
  // `split` is as SplitAloneOf gives it. What an earlier call has said stands.
  void Add(const Table& split, bool all_open);

  std::optional<bool> IsOpen(absl::string_view id) const;
  std::optional<bool> IsOpenCluster(double key) const;

  bool seals_the_rest = false;

 private:
  absl::flat_hash_map<uint64_t, bool> rows_;
  absl::flat_hash_map<double, bool> clusters_;
};

// It reads nothing but the ids and the `cluster` column, and puts the counts in `benchmark`.
absl::StatusOr<DrawnSplit> DrawSplit(const Sheet& sheet, const TextColumn& ids,
                                     std::optional<size_t> cluster, const KnownSides& known,
                                     SplitKey& key, v1::Benchmark& benchmark);

}  // namespace holdout
