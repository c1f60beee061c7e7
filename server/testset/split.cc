#include "server/testset/split.h"

#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/system/crypto.h"

namespace holdout {

uint64_t DrawOf(absl::string_view seed, absl::string_view id) {
  const absl::string_view whole = absl::StripSuffix(id, ".0");
  if (!whole.empty() && std::all_of(whole.begin(), whole.end(), absl::ascii_isdigit))
    id = whole.substr(std::min(whole.find_first_not_of('0'), whole.size() - 1));
  return StableHash(absl::StrCat(seed, id));
}

std::vector<bool> ChooseUnits(const TextColumn& ids, int64_t wanted, SplitKey& key) {
  std::vector<uint64_t> draws(ids.size());
  for (size_t i = 0; i < draws.size(); ++i) draws[i] = DrawOf(key.seed, ids[i]);
  if (!key.limit) {
    std::vector<uint64_t> sorted = draws;
    sorted.push_back(std::numeric_limits<uint64_t>::max());
    std::nth_element(sorted.begin(), sorted.begin() + wanted, sorted.end());
    key.limit = sorted[wanted];
  }
  std::vector<bool> chosen(draws.size());
  for (size_t i = 0; i < draws.size(); ++i) chosen[i] = draws[i] < *key.limit;
  return chosen;
}

}  // namespace holdout
