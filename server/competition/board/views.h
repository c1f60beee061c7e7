// A stored competition and its ranking, as a reply shows them.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/competition/board/ranking.h"
#include "server/store/view_cache.h"

namespace holdout {

enum class Reader { kAnyone, kOwner };

// With its `bound` and its whole `note`. The owner also gets its `total` and its join code.
absl::StatusOr<v1::Competition> ViewOf(Transaction& transaction, const CompetitionRecord& record,
                                       Reader reader);

// Immutable.
struct RankedTeams {
  std::string basis;  // The rules that the standings depend on.
  TeamStandings standings;
  v1::Leaderboard board;          // Its entries, history and note.
  std::vector<std::string> keys;  // The NameKey of each entry.
};

// It reads only the teams that have changed since the last call. Not for a transaction that writes.
absl::StatusOr<std::shared_ptr<const RankedTeams>> RankTeams(ViewCache& views,
                                                             Transaction& transaction,
                                                             const CompetitionRecord& record);

}  // namespace holdout
