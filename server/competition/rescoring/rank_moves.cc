#include "server/competition/rescoring/rank_moves.h"

#include <set>

#include "absl/algorithm/container.h"
#include "server/competition/board/ranking.h"

namespace holdout {
namespace {

v1::Leaderboard ExactBoard(const v1::Competition& competition,
                           const std::map<int64_t, RescoredTeam>& teams, bool mended) {
  TeamStandings standings;
  for (const auto& [id, team] : teams) {
    std::vector<SubmissionRecord> submissions = team.submissions;
    for (SubmissionRecord& each : submissions) {
      v1::Submission& submission = each.submission;
      const auto found = mended ? team.scores.find(submission.number()) : team.scores.end();
      if (found != team.scores.end()) each.exact = Secret(std::vector{found->second});
      if (mended) submission.set_stale(team.IsLeftOut(each));
      submission.set_score(Disclosed(each, competition, /*to_owner=*/true).exact_public_score());
      submission.clear_noise();
      submission.clear_no_improvement();
    }
    standings[id] = StandingOf(competition, team.record, submissions);
  }
  return Rank(competition, standings);
}

}  // namespace

std::vector<v1::RankMove> RankMoves(v1::Competition competition,
                                    std::map<int64_t, RescoredTeam> teams) {
  std::erase_if(teams, [&](const auto& entry) {
    return IsWithdrawn(competition, entry.second.record.details);
  });

  competition.set_closed(true);
  const v1::Leaderboard before = ExactBoard(competition, teams, /*mended=*/false);
  v1::Leaderboard after = ExactBoard(competition, teams, /*mended=*/true);
  std::map<std::string, const v1::LeaderboardEntry*> earlier;
  for (const v1::LeaderboardEntry& entry : before.entries()) earlier[entry.team()] = &entry;
  absl::c_stable_sort(*after.mutable_entries(), [&](const auto& a, const auto& b) {
    return Loss(competition, a.public_score()) < Loss(competition, b.public_score());
  });
  std::set<std::string> still_ranked;
  for (const v1::LeaderboardEntry& entry : after.entries()) still_ranked.insert(entry.team());
  for (const v1::LeaderboardEntry& entry : before.entries()) {
    if (!still_ranked.contains(entry.team())) after.add_entries()->set_team(entry.team());
  }
  std::vector<v1::RankMove> moves;
  for (const v1::LeaderboardEntry& now : after.entries()) {
    const v1::LeaderboardEntry& then = earlier.contains(now.team())
                                           ? *earlier.at(now.team())
                                           : v1::LeaderboardEntry::default_instance();
    v1::RankMove& move = moves.emplace_back();
    move.set_team(now.team());
    move.set_public_rank_before(then.public_rank());
    move.set_public_rank_after(now.public_rank());
    move.set_private_rank_before(then.rank());
    move.set_private_rank_after(now.rank());
    move.set_public_score_before(then.public_score());
    move.set_public_score_after(now.public_score());
    move.set_private_score_before(then.score());
    move.set_private_score_after(now.score());
  }
  return moves;
}

}  // namespace holdout
