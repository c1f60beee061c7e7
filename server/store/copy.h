#pragma once

#include "server/store/store.h"

namespace holdout {

// Copies a store, as of one moment, into a new one with the same key and format. It is all or
// nothing, and refuses a target that has been used.
absl::Status CopyStore(Store& from, Store& to);

}  // namespace holdout
