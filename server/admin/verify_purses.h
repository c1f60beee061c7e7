#pragma once

#include <map>
#include <string>
#include <vector>

#include "holdout/v1/ledger.pb.h"
#include "server/store/benchmarks.h"

namespace holdout {

// Recomputes each benchmark's purse, and what each analyst has spent, from the ledger's looks.
class PurseChecker {
 public:
  // Each entry of the ledger, in order.
  void Replay(const v1::LedgerEntry& entry);

  // Adds to `problems` whatever differs from the store.
  absl::Status Check(Transaction& transaction, const BenchmarkRecord& benchmark,
                     std::vector<std::string>& problems);

 private:
  struct KeptLook {
    int64_t entry;
    std::string analyst;
    Finding finding;
    double debt;
    int64_t benchmark_id;
    std::string carried = {};  // If it is set, this is no look, but a purse from another server.
  };

  std::map<int64_t, std::vector<KeptLook>> looks_;  // By the purse's id.
};

}  // namespace holdout
