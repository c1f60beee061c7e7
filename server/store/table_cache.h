#pragma once

#include <cstdint>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "server/store/store.h"
#include "server/table/table.h"

namespace holdout {

// Keeps datasets' rows in memory from their first use. Safe between threads.
class TableCache {
 public:
  explicit TableCache(Store& store) : store_(store) {}

  // Whether Get would return at once.
  bool Holds(int64_t dataset_id);

  // Not to be called inside a transaction.
  absl::StatusOr<std::shared_ptr<const Table>> Get(int64_t dataset_id);

  // Offers the table that was just stored, which saves loading it.
  void Put(int64_t dataset_id, Table table);

  // Forgets a deleted dataset for good. Scans that are under way keep their table.
  void Drop(int64_t dataset_id);

 private:
  // Whether the dataset is known, and if so its table, which is null once it is deleted.
  bool Lookup(int64_t dataset_id, std::shared_ptr<const Table>& table);

  Store& store_;
  absl::Mutex loading_;  // Requests that all miss the cache wait for one load.
  absl::Mutex mutex_ ABSL_ACQUIRED_AFTER(loading_);
  absl::flat_hash_map<int64_t, std::shared_ptr<const Table>> tables_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace holdout
