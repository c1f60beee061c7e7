#include "server/store/table_cache.h"

#include <utility>

#include "server/store/datasets.h"
#include "server/store/tables.h"

namespace holdout {

absl::StatusOr<std::shared_ptr<const Table>> TableCache::Get(int64_t dataset_id) {
  std::shared_ptr<const Table> table;
  while (!Lookup(dataset_id, table)) {
    const absl::MutexLock lock(&loading_);
    if (Lookup(dataset_id, table)) break;
    ASSIGN_OR_RETURN(Table loaded, store_.Read([&](Transaction& transaction) {
      return LoadTable(transaction, dataset_id);
    }));
    Put(dataset_id, std::move(loaded));
  }
  if (table == nullptr) return DatasetDeleted();
  return table;
}

bool TableCache::Holds(int64_t dataset_id) {
  std::shared_ptr<const Table> unused;
  return Lookup(dataset_id, unused);
}

void TableCache::Put(int64_t dataset_id, Table table) {
  auto shared = std::make_shared<const Table>(std::move(table));
  const absl::MutexLock lock(&mutex_);
  tables_.try_emplace(dataset_id, std::move(shared));
}

void TableCache::Drop(int64_t dataset_id) {
  const absl::MutexLock lock(&mutex_);
  tables_[dataset_id] = nullptr;
}

bool TableCache::Lookup(int64_t dataset_id, std::shared_ptr<const Table>& table) {
  const absl::MutexLock lock(&mutex_);
  const auto found = tables_.find(dataset_id);
  if (found == tables_.end()) return false;
  table = found->second;
  return true;
}

}  // namespace holdout
