#include "server/testset/agreement.h"

#include <cmath>
#include <cstdint>
#include <functional>
#include <tuple>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace holdout {
namespace {

using ValuePairs = std::vector<std::pair<double, double>>;
using Renaming = absl::flat_hash_map<double, double>;

// It takes the commonest pairs first, and gives no two values the same name.
Renaming BestRenaming(const ValuePairs& pairs) {
  constexpr int64_t kCommon = 5;
  absl::flat_hash_map<std::pair<double, double>, int64_t> counts;
  for (const auto& pair : pairs) ++counts[pair];
  std::vector<std::tuple<int64_t, double, double>> common;
  for (const auto& [pair, count] : counts) {
    if (count >= kCommon) common.emplace_back(count, pair.first, pair.second);
  }
  absl::c_sort(common, std::greater<>());
  Renaming renaming;
  absl::flat_hash_set<double> taken;
  for (const auto& [count, from, to] : common) {
    if (!renaming.contains(from) && taken.insert(to).second) renaming[from] = to;
  }
  return renaming;
}

// The evidence is Chernoff's bound, less the price of having chosen the renaming.
Agreement AgreementUnder(const Renaming& renaming, const ValuePairs& pairs) {
  const auto rows = static_cast<double>(pairs.size());
  absl::flat_hash_map<double, double> counts;
  for (const auto& pair : pairs) ++counts[pair.second];
  double found = 0;
  double by_chance = 0;
  for (const auto& [first, second] : pairs) {
    const double renamed = renaming.contains(first) ? renaming.at(first) : first;
    found += renamed == second ? 1 : 0;
    by_chance += counts.contains(renamed) ? counts.at(renamed) / rows : 0;
  }
  if (!(found > by_chance + 1e-3)) return {};
  const double missed = rows - found;
  return {(found - by_chance) / (rows - by_chance),
          found * std::log(found / by_chance) +
              (missed > 0 ? missed * std::log(missed / (rows - by_chance)) : 0) -
              static_cast<double>(renaming.size()) * std::log(counts.size())};
}

}  // namespace

Agreement AgreementOf(const ValuePairs& pairs) {
  const Agreement plain = AgreementUnder({}, pairs);
  const Agreement renamed = AgreementUnder(BestRenaming(pairs), pairs);
  return renamed.evidence > plain.evidence ? renamed : plain;
}

}  // namespace holdout
