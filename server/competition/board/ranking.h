// Pure functions of the stored submissions.

#pragma once

#include <map>
#include <memory>
#include <vector>

#include "absl/time/time.h"
#include "server/store/competitions.h"
#include "server/store/submissions.h"
#include "server/store/teams.h"

namespace holdout {

// A team is not ranked while its token is revoked. The close settles that for good.
inline bool IsWithdrawn(const v1::Competition& competition, const v1::Team& team) {
  return competition.closed() ? team.withdrawn() : team.revoked();
}

// One team's submissions, with `is_final` set, and without the scores that the reader may not see.
std::vector<v1::Submission> Show(const v1::Competition& competition,
                                 const std::vector<SubmissionRecord>& records, bool to_owner);

// All that a leaderboard needs of one team. It is public: before the close it uses released scores
// alone. It depends on whether the competition is closed, and on its `max_finals`.
struct TeamStanding {
  v1::LeaderboardEntry entry;                                // Without its ranks.
  absl::Time since;                                          // When its best was submitted.
  std::vector<std::pair<absl::Time, double>> public_scores;  // Whenever that changed.
  Secret<std::vector<ExactScores>> counted =
      {};  // After the close: of the submission that ranks it.
};
using TeamStandings = std::map<int64_t, std::shared_ptr<const TeamStanding>>;

// Null if the team is not on the leaderboard.
std::shared_ptr<const TeamStanding> StandingOf(const v1::Competition& competition,
                                               const TeamRecord& team,
                                               const std::vector<SubmissionRecord>& records);

// Its entries and its history.
v1::Leaderboard Rank(const v1::Competition& competition, const TeamStandings& teams);

}  // namespace holdout
