// Which rows are open or Public. A row's side follows from a random seed and its id alone, so the
// same seed gives it the same side in any file.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "server/table/column.h"

namespace holdout {

struct SplitKey {
  std::string seed;
  std::optional<uint64_t> limit = {};  // A unit is chosen if its draw is below this.
};

// The same for "7", "007" and "7.0". Stores hold what follows from it, so it must never change.
uint64_t DrawOf(absl::string_view seed, absl::string_view id);

// For each of these ids of rows or clusters, whether it is chosen. A key without a limit gets the
// one that chooses `wanted` of them.
std::vector<bool> ChooseUnits(const TextColumn& ids, int64_t wanted, SplitKey& key);

}  // namespace holdout
