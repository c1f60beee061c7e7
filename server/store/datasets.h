// The descriptions of datasets. Their rows are in tables.h.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "holdout/v1/types.pb.h"
#include "server/store/transaction.h"

namespace holdout {

struct DatasetRecord {
  int64_t id = 0;
  v1::Dataset description;  // Its `total` holds the cap, but not what is reserved.
  v1::Policy requested;     // As the owner gave it, so that a grant solves for the same unknown.
  int64_t rows_file = 0;
};

// For a Draft. Until it is revealed, the dataset counts as deleted. The record's id is ignored.
absl::StatusOr<int64_t> InsertHiddenDataset(Transaction& transaction, const DatasetRecord& dataset);
absl::Status RevealDataset(Transaction& transaction, int64_t id, const DatasetRecord& dataset);
absl::StatusOr<int64_t> NextFileNumber(Transaction& transaction, int64_t id);

absl::Status SaveDescription(Transaction& transaction, int64_t id, const v1::Dataset& description);
// Makes the table in this file the dataset's rows, and drops the earlier ones.
absl::Status ReplaceRows(Transaction& transaction, int64_t id, int64_t file,
                         const v1::Dataset& description);

// Frees the name, drops the rows, and erases every other secret that came from them.
absl::Status EraseDataset(Transaction& transaction, int64_t id);

// None of these finds a deleted dataset, and only DatasetById finds that of a competition or a
// benchmark.
absl::StatusOr<std::optional<DatasetRecord>> FindDataset(Transaction& transaction,
                                                         absl::string_view name);
absl::StatusOr<DatasetRecord> DatasetById(Transaction& transaction, int64_t id);
absl::StatusOr<std::vector<DatasetRecord>> AllDatasets(Transaction& transaction);

// Whatever changes a board raises its dataset's revision, in the same transaction.
absl::Status RaiseRevision(Transaction& transaction, int64_t id);
absl::StatusOr<int64_t> RevisionOf(Transaction& transaction, int64_t id);

absl::StatusOr<std::vector<int64_t>> DeletedDatasetIds(Transaction& transaction);

// FAILED_PRECONDITION, for a request that needs the rows of a deleted dataset.
absl::Status DatasetDeleted();

}  // namespace holdout
