#include "server/competition/leaderboard.h"

#include <vector>

#include "server/access/catalog.h"
#include "server/competition/ranking.h"

namespace holdout {
namespace {

absl::StatusOr<v1::ListCompetitionsResponse> ListWhere(
    const Context& context, absl::FunctionRef<bool(const CompetitionRecord&)> shown) {
  ASSIGN_OR_RETURN(const auto all, context.store.Read(AllCompetitions));
  v1::ListCompetitionsResponse response;
  for (const CompetitionRecord& record : all) {
    if (shown(record)) *response.add_competitions() = record.description;
  }
  return response;
}

absl::StatusOr<v1::GetLeaderboardResponse> ReadLeaderboard(
    const Context& context, bool even_if_hidden,
    absl::FunctionRef<absl::StatusOr<CompetitionRecord>(Transaction&)> find) {
  CompetitionRecord record;
  std::vector<SubmissionRecord> submissions;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(record, find(transaction));
    const bool hidden =
        record.description.rules().hide_leaderboard() && !record.description.closed();
    if (hidden && !even_if_hidden) return absl::OkStatus();
    ASSIGN_OR_RETURN(submissions, SubmissionsOf(transaction, record.id, 0));
    return absl::OkStatus();
  }));
  v1::GetLeaderboardResponse response;
  *response.mutable_leaderboard() = Rank(record.description, submissions);
  return response;
}

}  // namespace

absl::StatusOr<v1::ListCompetitionsResponse> ListCompetitions(const Context& context,
                                                              const Caller& caller) {
  return ListWhere(context, [&](const CompetitionRecord& record) {
    return caller.is_owner || record.id == caller.competition_id;
  });
}

absl::StatusOr<v1::GetCompetitionResponse> GetCompetition(
    const Context& context, const Caller& caller, const v1::GetCompetitionRequest& request) {
  ASSIGN_OR_RETURN(const auto record, context.store.Read([&](Transaction& transaction) {
    return RequireCompetition(transaction, caller, request.competition());
  }));
  v1::GetCompetitionResponse response;
  *response.mutable_competition() = record.description;
  return response;
}

absl::StatusOr<v1::GetLeaderboardResponse> GetLeaderboard(
    const Context& context, const Caller& caller, const v1::GetLeaderboardRequest& request) {
  return ReadLeaderboard(context, caller.is_owner, [&](Transaction& transaction) {
    return RequireCompetition(transaction, caller, request.competition());
  });
}

absl::StatusOr<v1::ListCompetitionsResponse> ListPublicCompetitions(const Context& context) {
  return ListWhere(context, [](const CompetitionRecord& /*record*/) { return true; });
}

absl::StatusOr<v1::GetLeaderboardResponse> GetPublicLeaderboard(
    const Context& context, const v1::GetLeaderboardRequest& request) {
  return ReadLeaderboard(context, /*even_if_hidden=*/false, [&](Transaction& transaction) {
    return RequireCompetition(transaction, request.competition());
  });
}

}  // namespace holdout
