// The path of audit.h for a ranking, whose verdicts are chosen inside the commit, each after the
// last.

#pragma once

#include <string>
#include <vector>

#include "server/guard/audit.h"
#include "server/mechanism/ranking.h"

namespace holdout {

// Up to this many units in all pairings together, their claims are sharp.
inline constexpr double kMostSharpUnitsOfARanking = 5e6;

struct RankingRequest {
  const BenchmarkRecord& benchmark;
  std::string metric;
  const BenchmarkRows& rows;
  // By the place of each of the rows' models.
  std::vector<Task> tasks;
  std::vector<std::string> subjects;
  Wins wins;
  std::vector<Pairing> pairings;  // Without their claims.
  double most_debt;
  std::vector<ScoreRecord> open_scores =
      {};  // Each is kept, unless its model has that score already.
};

struct RankingReceipt {
  int64_t looks = 0;
  double debt = 0;  // What it added.
  v1::BenchmarkGrant grant = {};
};

// Stores the wins that are shown, and the doubt that a lost verdict casts on its pairings.
absl::StatusOr<RankingReceipt> AuditRanking(const Context& context, const Caller& caller,
                                            RankingRequest request);

}  // namespace holdout
