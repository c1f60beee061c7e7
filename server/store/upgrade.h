#pragma once

#include "server/store/transaction.h"

namespace holdout {

// Rewrites the messages that a store of format 1 or 2 holds in its blobs, which SQL cannot do. The
// tables must be those of the latest format.
absl::Status UpgradeMessages(Transaction& transaction);

}  // namespace holdout
