#include "server/competition/board/leaderboard.h"

#include <set>
#include <vector>

#include "absl/strings/match.h"
#include "server/access/catalog.h"
#include "server/access/paging.h"
#include "server/competition/board/views.h"
#include "server/table/text.h"

namespace holdout {
namespace {

Reader ReaderOf(const Caller* caller) {
  return caller != nullptr && caller->is_owner ? Reader::kOwner : Reader::kAnyone;
}

// In each of these, a null caller has no token.
absl::StatusOr<v1::ListCompetitionsResponse> ListFor(const Context& context, const Caller* caller) {
  v1::ListCompetitionsResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto all, AllCompetitions(transaction));
    for (const CompetitionRecord& record : all) {
      if (caller != nullptr && !caller->is_owner) {
        ASSIGN_OR_RETURN(const auto team, TeamOf(transaction, *caller, record.id));
        if (!team) continue;
      }
      v1::Competition& view = *response.add_competitions();
      ASSIGN_OR_RETURN(view, ViewOf(transaction, record, ReaderOf(caller)));
      view.mutable_rules()->clear_description();
    }
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<CompetitionRecord> FindFor(Transaction& transaction, const Caller* caller,
                                          const std::string& name) {
  return caller != nullptr ? RequireCompetition(transaction, *caller, name)
                           : RequireCompetition(transaction, name);
}

absl::StatusOr<v1::GetCompetitionResponse> GetFor(const Context& context, const Caller* caller,
                                                  const std::string& name) {
  v1::GetCompetitionResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, FindFor(transaction, caller, name));
    ASSIGN_OR_RETURN(*response.mutable_competition(),
                     ViewOf(transaction, record, ReaderOf(caller)));
    return absl::OkStatus();
  }));
  return response;
}

absl::Status WarnOfRevoked(Transaction& transaction, const CompetitionRecord& record,
                           v1::Leaderboard& board) {
  ASSIGN_OR_RETURN(const auto teams, AllTeams(transaction, record.id));
  Examples revoked;
  for (const TeamRecord& team : teams) {
    if (IsWithdrawn(record.description, team.details))
      revoked.Add([&] { return Quoted(team.details.name()); });
  }
  if (revoked.empty()) return absl::OkStatus();
  board.add_warnings(absl::StrCat(
      "a team whose token is revoked is not ranked: ", revoked.ToString(), ".",
      record.description.closed() ? "" : " A new token before the close ranks it again."));
  return absl::OkStatus();
}

void FillEntries(const RankedTeams& ranked, const v1::GetLeaderboardRequest& request,
                 int64_t skipped, v1::GetLeaderboardResponse& response) {
  v1::Leaderboard& board = *response.mutable_leaderboard();
  const std::string search = NameKey(request.search());
  int64_t matching = 0;
  for (int i = 0; i < ranked.board.entries_size(); ++i) {
    const v1::LeaderboardEntry& entry = ranked.board.entries(i);
    if (entry.team() == request.team()) *board.mutable_own_entry() = entry;
    if (!search.empty() && !absl::StrContains(ranked.keys[i], search)) continue;
    if (matching++ >= skipped &&
        (request.page_size() == 0 || board.entries_size() < request.page_size()))
      *board.add_entries() = entry;
  }
  board.set_total_entries(matching);
  if (matching - skipped > board.entries_size())
    response.set_next_page_token(absl::StrCat(skipped + board.entries_size()));
  // A page has only the end of a long history.
  const auto& history = ranked.board.history();
  board.mutable_history()->Add(
      history.end() - (request.page_size() == 0 ? history.size() : std::min(history.size(), 200)),
      history.end());
  board.set_note(ranked.board.note());
}

absl::StatusOr<v1::GetLeaderboardResponse> LeaderboardFor(
    const Context& context, const Caller* caller, const v1::GetLeaderboardRequest& request) {
  ASSIGN_OR_RETURN(const int64_t skipped, ParsePageToken(request.page_token()));
  if (request.page_size() < 0) return Invalid("A page's size cannot be negative.");
  v1::GetLeaderboardResponse response;
  v1::Leaderboard& board = *response.mutable_leaderboard();
  std::shared_ptr<const RankedTeams> ranked;
  const Reader reader = ReaderOf(caller);
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, FindFor(transaction, caller, request.competition()));
    v1::Competition& competition = *board.mutable_competition();
    ASSIGN_OR_RETURN(competition, ViewOf(transaction, record, reader));
    competition.mutable_rules()->clear_description();
    if (competition.rules().hide_leaderboard() && !competition.closed() && reader != Reader::kOwner)
      return absl::OkStatus();
    ASSIGN_OR_RETURN(ranked, RankTeams(*context.views, transaction, record));
    return reader == Reader::kOwner ? WarnOfRevoked(transaction, record, board) : absl::OkStatus();
  }));
  if (ranked != nullptr) FillEntries(*ranked, request, skipped, response);
  return response;
}

}  // namespace

absl::StatusOr<v1::ListCompetitionsResponse> ListCompetitions(const Context& context,
                                                              const Caller& caller) {
  return ListFor(context, &caller);
}

absl::StatusOr<v1::GetCompetitionResponse> GetCompetition(
    const Context& context, const Caller& caller, const v1::GetCompetitionRequest& request) {
  return GetFor(context, &caller, request.competition());
}

absl::StatusOr<v1::GetLeaderboardResponse> GetLeaderboard(
    const Context& context, const Caller& caller, const v1::GetLeaderboardRequest& request) {
  return LeaderboardFor(context, &caller, request);
}

absl::StatusOr<v1::ListCompetitionsResponse> ListPublicCompetitions(const Context& context) {
  return ListFor(context, nullptr);
}

absl::StatusOr<v1::GetCompetitionResponse> GetPublicCompetition(
    const Context& context, const v1::GetCompetitionRequest& request) {
  return GetFor(context, nullptr, request.competition());
}

absl::StatusOr<v1::GetLeaderboardResponse> GetPublicLeaderboard(
    const Context& context, const v1::GetLeaderboardRequest& request) {
  return LeaderboardFor(context, nullptr, request);
}

}  // namespace holdout
