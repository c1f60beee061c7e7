#pragma once

#include <memory>
#include <string>

#include "server/store/format.h"
#include "server/store/store.h"

namespace holdout {

// Opens the store in a PostgreSQL database, which any number of servers may share. While that
// cannot be reached, transactions are UNAVAILABLE, and later ones connect again.
absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url,
                                                         const StoreOptions& options);

}  // namespace holdout
