// A team is an analyst of one competition, with one grant and one session. So is a baseline, which
// has no token. A competition's scorer is such an analyst too, but has no grant and is no team.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "holdout/v1/competition.pb.h"
#include "server/store/transaction.h"

namespace holdout {

// A scorer and a runner are stored as teams are, under names that no team can have.
inline constexpr const char* kScorerName = " scorer";

inline constexpr const char* kRunnerPrefix = " runner ";

struct TeamRecord {
  int64_t id = 0;
  v1::Team details;         // Without its token and its count of submissions.
  int64_t origin = 0;       // The team of an earlier phase whose token works for this one.
  int64_t merged_into = 0;  // It is then no team any more. That of a removed one is its own id.
  int64_t competition_id = 0;
};

// Stores all but `revoked`. `key` is the same for names that count as the same.
absl::Status SaveTeam(Transaction& transaction, const TeamRecord& team, absl::string_view key);

// Marks the team as changed, for TeamsChangedAfter.
absl::Status TouchTeam(Transaction& transaction, int64_t team_id);

// From now on, the tokens that worked for `team` work for `into`. Its name is free again.
absl::Status MergeTeam(Transaction& transaction, const TeamRecord& team, int64_t into);

absl::StatusOr<TeamRecord> TeamById(Transaction& transaction, int64_t id);

// The team with this name, or else one with this key.
absl::StatusOr<std::optional<TeamRecord>> FindTeam(Transaction& transaction, int64_t competition_id,
                                                   absl::string_view name, absl::string_view key);

// The team that has this origin. It may have been merged.
absl::StatusOr<std::optional<TeamRecord>> FindTeamByOrigin(Transaction& transaction,
                                                           int64_t competition_id, int64_t origin);

// By name. The second has merged teams too, and takes a revision of the competition's dataset.
absl::StatusOr<std::vector<TeamRecord>> AllTeams(Transaction& transaction, int64_t competition_id);
absl::StatusOr<std::vector<TeamRecord>> TeamsChangedAfter(Transaction& transaction,
                                                          int64_t competition_id, int64_t revision);

// With the merged and the revoked ones, and with baselines and removed teams if those `count`.
absl::StatusOr<int64_t> CountTeams(Transaction& transaction, int64_t competition_id,
                                   bool baselines_count);

}  // namespace holdout
