#include "server/competition/board/views.h"

#include "absl/strings/str_cat.h"
#include "server/base/wording.h"
#include "server/competition/board/ranking.h"
#include "server/metric/bounds.h"
#include "server/privacy/composition.h"
#include "server/store/datasets.h"
#include "server/store/sessions.h"
#include "server/table/text.h"

namespace holdout {
namespace {

std::string NoteOnReaders(const v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  if (!GuardOf(rules).AddsNoise()) return "";
  const int64_t teams = rules.has_max_teams() ? rules.max_teams() : 100;
  return absl::StrFormat(
      " Epsilon %g covers one team's scores. Whoever reads the leaderboard%s learns from all "
      "teams' scores: %s%s that use every submission cost epsilon %.3g together.",
      rules.policy().epsilon(), rules.hide_leaderboard() ? " after the close" : "",
      rules.has_max_teams() ? "the " : "the teams have no cap, and ", Count(teams, "team"),
      EpsilonOfAnswers(competition, teams * rules.policy().max_answers()));
}

}  // namespace

absl::StatusOr<v1::Competition> ViewOf(Transaction& transaction, const CompetitionRecord& record,
                                       Reader reader) {
  v1::Competition competition = record.description;
  const v1::Rules& rules = competition.rules();
  const Task task = TaskOf(competition);
  competition.set_bound(BoundOf(task));
  competition.set_guard_note(GuardOf(rules).describe(rules));
  if (!competition.bound().empty()) {
    absl::StrAppendFormat(competition.mutable_note(),
                          " Public scores and their intervals are %s: %s. The plain metric, which "
                          "private scores use, can be much worse.",
                          competition.bound(), EffectOfBound(task));
  }
  *competition.mutable_note() += NoteOnReaders(competition);
  if (reader != Reader::kOwner) {
    competition.clear_solution_columns();
    return competition;
  }
  if (rules.join_code().empty() && competition.can_join()) {
    ASSIGN_OR_RETURN(*competition.mutable_rules()->mutable_join_code(),
                     JoinCodeOf(transaction, record.id));
  }
  if (!GuardOf(rules).AddsNoise()) return competition;
  ASSIGN_OR_RETURN(const double rho, ReservedRho(transaction, record.id));
  ASSIGN_OR_RETURN(const int64_t answers, AnswersUsedOn(transaction, record.id));
  v1::DatasetTotal& total = *competition.mutable_total();
  if (rules.has_total_epsilon()) total.set_total_epsilon(rules.total_epsilon());
  total.set_delta(rules.policy().delta());
  total.set_rho_reserved(rho);
  total.set_epsilon_reserved(ZcdpEpsilon(rho, total.delta()));
  total.set_epsilon_spent(EpsilonOfAnswers(competition, answers));
  return competition;
}

absl::StatusOr<std::shared_ptr<const RankedTeams>> RankTeams(ViewCache& views,
                                                             Transaction& transaction,
                                                             const CompetitionRecord& record) {
  const v1::Competition& competition = record.description;
  const std::string key = absl::StrCat("teams ", record.id);
  const std::string basis =
      absl::StrCat(competition.closed(), " ", competition.rules().max_finals());
  ASSIGN_OR_RETURN(const int64_t revision, RevisionOf(transaction, record.id));
  const absl::MutexLock lock(&views.making());
  ViewCache::Kept<RankedTeams> kept = views.Find<RankedTeams>(key);
  if (kept.view != nullptr && kept.view->basis != basis) kept = {};
  if (kept.revision >= revision) return kept.view;

  const auto ranked = std::make_shared<RankedTeams>(RankedTeams{basis});
  if (kept.view != nullptr) ranked->standings = kept.view->standings;
  ASSIGN_OR_RETURN(const auto changed, TeamsChangedAfter(transaction, record.id, kept.revision));
  for (const TeamRecord& team : changed) {
    ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, team.id));
    ranked->standings[team.id] = StandingOf(competition, team, submissions);
  }
  v1::Leaderboard& board = ranked->board = Rank(competition, ranked->standings);
  for (const v1::LeaderboardEntry& entry : board.entries())
    ranked->keys.push_back(NameKey(entry.team()));
  if (!board.entries().empty())
    board.set_note("No rank is certain, since close teams could swap on other rows.");
  if (!board.entries().empty() && GuardOf(competition.rules()).AddsNoise()) {
    ASSIGN_OR_RETURN(const int64_t answers, AnswersUsedOn(transaction, record.id));
    absl::StrAppendFormat(
        board.mutable_note(),
        " A team's span of ranks covers the added noise alone, and not the luck of the rows."
        " All teams' scores so far cost epsilon %.3g together.",
        EpsilonOfAnswers(competition, answers));
  }
  views.Keep<RankedTeams>(key, {revision, ranked}, 2000 * ranked->standings.size());
  return ranked;
}

}  // namespace holdout
