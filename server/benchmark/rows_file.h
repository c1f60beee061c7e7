// From the owner's file to a benchmark's table, for its first edition or a later one.

#pragma once

#include <memory>
#include <string>

#include "server/access/tokens.h"
#include "server/benchmark/clusters.h"
#include "server/store/benchmarks.h"
#include "server/testset/fingerprint.h"
#include "server/testset/roles.h"

namespace holdout {

// A file whose ids and target have been found.
class RowsFile {
 public:
  static absl::StatusOr<std::unique_ptr<RowsFile>> Read(const Caller& owner, Pieces bytes,
                                                        const v1::FileOptions& file,
                                                        const v1::Benchmark& benchmark);

  const std::string& name() const { return sheet_.name; }
  const RowFingerprint& fingerprint() const { return *fingerprint_; }
  Warnings& warnings() { return sheet_.warnings; }
  const TextColumn& ids() const {
    return sheet_.id_column == roles_.id ? sheet_.ids : sheet_.cells[roles_.id];
  }

  // The first step draws the split. The second reads the rest, and makes the table, whose last
  // column is kSideColumn. Between them they fill in all that the record says of the rows.
  absl::StatusOr<DrawnSplit> Draw(const KnownSides& known, SplitKey& key,
                                  v1::Benchmark& benchmark) const;
  absl::StatusOr<Table> ToTable(const DrawnSplit& split, BenchmarkRecord& record);

 private:
  Sheet sheet_;
  Roles roles_;
  std::optional<RowFingerprint> fingerprint_;
};

}  // namespace holdout
