#include "server/competition/board/ranking.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "absl/algorithm/container.h"
#include "server/access/timestamp.h"
#include "server/guard/owner_views.h"
#include "server/metric/bounds.h"

namespace holdout {
namespace {

// The best of j scores with equal truth is about sqrt(2 ln j) deviations above it, so sending
// near-copies must not pay.
void Tally(const v1::Competition& competition, const v1::Submission& submission,
           TeamStanding& standing) {
  v1::LeaderboardEntry& entry = standing.entry;
  if (entry.submissions() == 0 ||
      Loss(competition, submission.score()) < Loss(competition, entry.best_score())) {
    entry.set_best_score(submission.score());
    entry.set_noise(submission.noise());
    entry.set_guarantee(submission.guarantee());
    submission.has_lower() ? entry.set_lower(submission.lower()) : entry.clear_lower();
    submission.has_upper() ? entry.set_upper(submission.upper()) : entry.clear_upper();
    *entry.mutable_also() = submission.also();
    standing.since = FromTimestamp(submission.time());
  }
  entry.set_submissions(entry.submissions() + 1);
  *entry.mutable_last_submission_time() = submission.time();
  const double luck =
      entry.noise() * std::sqrt(2 * std::log(static_cast<double>(entry.submissions())));
  entry.set_public_score(entry.best_score() + Loss(competition, luck));
  entry.set_score(entry.public_score());
  if (standing.public_scores.empty() || standing.public_scores.back().second != entry.score())
    standing.public_scores.emplace_back(FromTimestamp(submission.time()), entry.score());
}

struct Placed {
  const TeamStanding* team;
  int64_t rank = 0;
  int64_t public_rank = 0;
  int64_t highest_rank = 0;
  int64_t lowest_rank = 0;
  std::pair<int64_t, int64_t> tied = {};
};

// Baselines stand among the teams, but take no rank.
void SortAndNumber(const v1::Competition& competition,
                   double (v1::LeaderboardEntry::*score)() const, std::vector<Placed>& all) {
  const auto loss = [&](const Placed& each) {
    return Loss(competition, (each.team->entry.*score)());
  };
  absl::c_stable_sort(all, [&](const Placed& a, const Placed& b) {
    return std::tuple(loss(a), a.team->since) < std::tuple(loss(b), b.team->since);
  });
  const Placed* above = nullptr;
  int64_t teams = 0;
  for (Placed& each : all) {
    if (each.team->entry.baseline()) continue;
    ++teams;
    each.rank = above != nullptr && loss(*above) == loss(each) ? above->rank : teams;
    above = &each;
  }
}

// Widens each team's span of ranks over the neighbours that are within the noise of it.
void MarkIndistinct(std::vector<Placed>& all) {
  std::vector<Placed*> teams;
  std::vector<std::pair<double, double>> scores;  // With the square of their noise.
  for (Placed& each : all) {
    const v1::LeaderboardEntry& entry = each.team->entry;
    if (entry.baseline()) continue;
    teams.push_back(&each);
    scores.emplace_back(entry.public_score(), entry.noise() * entry.noise());
  }
  for (size_t i = 0; i < teams.size(); ++i) {
    const auto close = [&](size_t other) {
      const double gap = (scores[i].first - scores[other].first) / 1.96;
      return gap * gap < scores[i].second + scores[other].second;
    };
    size_t first = i;
    size_t last = i;
    while (first > 0 && close(first - 1)) --first;
    while (last + 1 < teams.size() && close(last + 1)) ++last;
    teams[i]->public_rank = teams[i]->rank;
    teams[i]->highest_rank = teams[first]->rank;
    teams[i]->lowest_rank = teams[last]->rank;
  }
}

// `all` is by final score.
void MarkTies(const v1::Competition& competition, std::vector<Placed>& all) {
  std::vector<Placed*> teams;
  std::vector<const Secret<std::vector<ExactScores>>*> finals;
  for (Placed& each : all) {
    if (each.team->entry.baseline()) continue;
    teams.push_back(&each);
    finals.push_back(&each.team->counted);
  }
  const auto spans = DisclosedTies(competition, finals);
  for (size_t i = 0; i < teams.size(); ++i) teams[i]->tied = spans[i];
}

// `all` is by name.
void AddHistory(const v1::Competition& competition, const std::vector<Placed>& all,
                v1::Leaderboard& board) {
  std::vector<std::tuple<absl::Time, size_t, size_t>> steps;
  for (size_t team = 0; team < all.size(); ++team) {
    const TeamStanding& standing = *all[team].team;
    for (size_t i = 0; !standing.entry.baseline() && i < standing.public_scores.size(); ++i)
      steps.emplace_back(standing.public_scores[i].first, team, i);
  }
  absl::c_sort(steps);
  std::set<std::pair<double, size_t>> order;
  for (const auto& [time, team, step] : steps) {
    const auto& scores = all[team].team->public_scores;
    if (step > 0) order.erase({Loss(competition, scores[step - 1].second), team});
    order.emplace(Loss(competition, scores[step].second), team);
    const double top = Loss(competition, order.begin()->first);
    if (!board.history().empty() && board.history().rbegin()->score() == top) continue;
    v1::Lead& lead = *board.add_history();
    *lead.mutable_time() = ToTimestamp(time);
    lead.set_team(all[order.begin()->second].team->entry.team());
    lead.set_score(top);
  }
}

}  // namespace

std::vector<v1::Submission> Show(const v1::Competition& competition,
                                 const std::vector<SubmissionRecord>& records, bool to_owner) {
  const std::string bound = BoundOf(TaskOf(competition));
  std::vector<v1::Submission> shown(records.size());
  std::vector<v1::Submission*> ranked;
  for (size_t i = 0; i < records.size(); ++i) {
    shown[i] = Disclosed(records[i], competition, to_owner);
    shown[i].set_bound(bound);
    if (shown[i].has_lower()) shown[i].set_guarantee(GuaranteeOf(competition.rules()));
    if (IsRanked(shown[i])) ranked.push_back(&shown[i]);
  }
  absl::c_sort(ranked, [&](auto* a, auto* b) {
    return FinalOrder(competition, *a) < FinalOrder(competition, *b);
  });
  // Noise can make a team's best look worse than an early try, and its latest is often its best.
  if (competition.rules_version() >= 1 && GuardOf(competition.rules()).AddsNoise() &&
      ranked.size() > 1 && !ranked[0]->chosen()) {
    const auto latest = absl::c_max_element(ranked, [](auto* a, auto* b) {
      return std::pair(FromTimestamp(a->time()), a->number()) <
             std::pair(FromTimestamp(b->time()), b->number());
    });
    if (latest != ranked.begin()) std::rotate(ranked.begin() + 1, latest, latest + 1);
  }
  for (int64_t i = 0; i < std::min(std::ssize(ranked), competition.rules().max_finals()); ++i)
    ranked[i]->set_is_final(true);
  return shown;
}

std::shared_ptr<const TeamStanding> StandingOf(const v1::Competition& competition,
                                               const TeamRecord& team,
                                               const std::vector<SubmissionRecord>& records) {
  std::vector<v1::Submission> submissions = Show(competition, records, /*to_owner=*/false);
  std::erase_if(submissions, std::not_fn(IsRanked));
  if (submissions.empty() || team.merged_into != 0 || IsWithdrawn(competition, team.details) ||
      !team.details.disqualified().empty())
    return nullptr;
  absl::c_stable_sort(submissions, [](const auto& a, const auto& b) {
    return FromTimestamp(a.time()) < FromTimestamp(b.time());
  });
  const auto standing = std::make_shared<TeamStanding>();
  v1::LeaderboardEntry& entry = standing->entry;
  entry.set_team(team.details.name());
  entry.set_baseline(team.details.baseline());
  for (const v1::Submission& submission : submissions) Tally(competition, submission, *standing);
  double best = INFINITY;
  for (const v1::Submission& each : submissions) {
    if (!each.is_final() || !each.has_private_score() ||
        Loss(competition, each.private_score()) >= best)
      continue;
    best = Loss(competition, each.private_score());
    entry.set_score(each.private_score());
    standing->counted = records.at(each.number() - 1).exact;
    *entry.mutable_also() = each.also();
  }
  return standing;
}

v1::Leaderboard Rank(const v1::Competition& competition, const TeamStandings& teams) {
  std::vector<Placed> all;
  for (const auto& team : teams) {
    if (team.second != nullptr) all.push_back({team.second.get()});
  }
  absl::c_sort(all, [](const Placed& a, const Placed& b) {
    return a.team->entry.team() < b.team->entry.team();
  });
  v1::Leaderboard board;
  AddHistory(competition, all, board);
  SortAndNumber(competition, &v1::LeaderboardEntry::public_score, all);
  MarkIndistinct(all);
  if (competition.closed()) {
    SortAndNumber(competition, &v1::LeaderboardEntry::score, all);
    MarkTies(competition, all);
  }
  for (const Placed& each : all) {
    v1::LeaderboardEntry& entry = *board.add_entries() = each.team->entry;
    entry.set_rank(each.rank);
    entry.set_public_rank(each.public_rank);
    entry.set_highest_rank(each.highest_rank);
    entry.set_lowest_rank(each.lowest_rank);
    entry.set_tied_from(each.tied.first);
    entry.set_tied_to(each.tied.second);
  }
  return board;
}

}  // namespace holdout
