#include "server/access/earlier_rows.h"

#include <set>
#include <utility>

#include "server/system/crypto.h"

namespace holdout {

absl::StatusOr<std::vector<EarlierTestSet>> FindEarlierRows(const Context& context,
                                                            Transaction& transaction,
                                                            const RowFingerprint& rows,
                                                            const std::string& name) {
  ASSIGN_OR_RETURN(std::vector<FingerprintRecord> records, context.remembered->Fingerprints());
  ASSIGN_OR_RETURN(const auto stored, AllFingerprints(transaction));
  records.insert(records.end(), stored.begin(), stored.end());
  std::vector<EarlierTestSet> earlier;
  std::set<std::string> set_aside;
  for (const FingerprintRecord& record : records) {
    std::optional<EarlierRows> same = rows.Recognize(record.bytes, name);
    if (!same) continue;
    set_aside.insert(same->history.supersedes.begin(), same->history.supersedes.end());
    earlier.push_back({record.name, record.purse_id, *std::move(same)});
  }
  std::erase_if(earlier,
                [&](const auto& each) { return set_aside.contains(each.rows.history.key.seed); });
  return earlier;
}

absl::StatusOr<std::vector<EarlierTestSet>> FindEarlierRows(const Context& context,
                                                            const RowFingerprint& rows,
                                                            const std::string& name) {
  std::vector<EarlierTestSet> earlier;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    return context.remembered->Within([&] {
      ASSIGN_OR_RETURN(earlier, FindEarlierRows(context, transaction, rows, name));
      return absl::OkStatus();
    });
  }));
  return earlier;
}

std::string SeedFor(const std::vector<EarlierTestSet>& earlier, RandomSource& random) {
  const auto latest = std::find_if(
      earlier.rbegin(), earlier.rend(),
      [](const EarlierTestSet& each) { return each.rows.same_ids && each.rows.history.key.limit; });
  return latest != earlier.rend() ? latest->rows.history.key.seed : RandomHex(random, 2);
}

}  // namespace holdout
