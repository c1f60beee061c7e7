#pragma once

#include "server/store/store.h"

namespace holdout {

// FAILED_PRECONDITION if the store holds anything.
absl::Status RequireUnused(Transaction& transaction);

// Copies a store, as of one moment, into a new one with the same key and format. It is all or
// nothing, and refuses a target that has been used. Open the target anew before using it.
absl::Status CopyStore(Store& from, Store& to);

}  // namespace holdout
