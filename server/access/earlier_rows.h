// The test sets that have had the rows of a new one: on this server, or on one that shares its
// RowMemory.

#pragma once

#include <string>
#include <vector>

#include "server/access/context.h"
#include "server/testset/fingerprint.h"

namespace holdout {

struct EarlierTestSet {
  bool IsBenchmark() const { return rows.history.confidence > 0; }

  std::string name;
  int64_t purse_id;  // As in FingerprintRecord.
  EarlierRows rows;
};

// Those of other servers come first. It leaves out any whose split the owner has set aside. It must
// be called within the context's memory.
absl::StatusOr<std::vector<EarlierTestSet>> FindEarlierRows(const Context& context,
                                                            Transaction& transaction,
                                                            const RowFingerprint& rows,
                                                            const std::string& name);

// The same, in transactions of its own.
absl::StatusOr<std::vector<EarlierTestSet>> FindEarlierRows(const Context& context,
                                                            const RowFingerprint& rows,
                                                            const std::string& name);

// That of the last of them whose split can be drawn again, or else a new one.
std::string SeedFor(const std::vector<EarlierTestSet>& earlier, RandomSource& random);

}  // namespace holdout
