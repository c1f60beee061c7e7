// The split and the purse belong to the rows. A benchmark on rows that have been in one keeps that
// split and shares that purse, or is refused.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/access/earlier_rows.h"

namespace holdout {

struct Lineage {
  RowHistory history;  // Its key has no limit if the split is still to be drawn.
  int64_t purse_id = 0;
  std::vector<EarlierTestSet> benchmarks = {};  // Those that it continues.
};

// Takes the earlier open fraction and confidence into `rules`, unless `asked` has others.
absl::StatusOr<Lineage> LineageOf(const std::string& name,
                                  const std::vector<EarlierTestSet>& earlier,
                                  const v1::BenchmarkRules& asked, RandomSource& random,
                                  v1::BenchmarkRules& rules);

// `sides` are those that have been drawn, as in kSideColumn.
absl::Status RequireTheSameSides(const Lineage& lineage, const Column& sides);

// In the commit, with what has the rows by then. It is UNAVAILABLE if that is news.
absl::Status RequireNoNewcomer(const Lineage& lineage, const std::vector<EarlierTestSet>& earlier);

}  // namespace holdout
