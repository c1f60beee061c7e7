#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/store/format.h"
#include "server/store/store.h"

namespace holdout {

// Opens the SQLite database at `path`. A file that is damaged, of another program or
// of a newer format is refused, never replaced. The caller must keep other servers away from it.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& path,
                                                       const StoreOptions& options);

}  // namespace holdout
