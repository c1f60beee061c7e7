#include "server/competition/submissions/submissions.h"

#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/base/problem.h"
#include "server/competition/board/ranking.h"
#include "server/competition/rules.h"
#include "server/competition/submissions/entrant.h"
#include "server/competition/submissions/submit.h"

namespace holdout {
namespace {

// Waits for the memory that all of a team's submissions take, as they are read and as they are
// sent.
absl::Status MakeRoomForAll(Transaction& transaction, const Caller& caller, int64_t team_id) {
  ASSIGN_OR_RETURN(const SubmissionTotals totals, TotalsOfTeam(transaction, team_id));
  return totals.count > 100 ? caller.hold(8000 * totals.count) : absl::OkStatus();
}

absl::Status CheckChoice(const v1::Competition& competition,
                         const std::vector<SubmissionRecord>& submissions,
                         const v1::ChooseFinalsRequest& request, const std::set<int64_t>& numbers) {
  std::set<int64_t> chosen;
  for (const SubmissionRecord& each : submissions) {
    if (each.submission.chosen()) chosen.insert(each.submission.number());
  }
  const auto& previous = request.previous().numbers();
  if (request.has_previous() && chosen != numbers &&
      chosen != std::set<int64_t>(previous.begin(), previous.end())) {
    return Because(
        kStaleChoice, {},
        absl::FailedPreconditionError(absl::StrCat(
            "The team's choice has been changed elsewhere, and is now ",
            chosen.empty() ? "empty" : absl::StrJoin(chosen, " and "), ". Nothing was changed.")));
  }
  if (const int64_t most = competition.rules().max_finals(); std::ssize(numbers) > most)
    return Invalid("A team chooses at most %d of its submissions, not %d.", most, numbers.size());
  for (const int64_t number : numbers) {
    if (number < 1 || number > std::ssize(submissions))
      return Invalid("The team has no submission %d.", number);
    const SubmissionRecord& each = submissions[number - 1];
    if (each.HasFailed() || each.submission.late() || each.submission.stale())
      return Invalid("Submission %d failed, was late or is stale, and so cannot be final.", number);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    const Context& context, const Caller& caller, const v1::ListSubmissionsRequest& request) {
  v1::ListSubmissionsResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TeamSeat seat, RequireSeat(transaction, caller, request.competition()));
    response.set_team(seat.team.details.name());
    response.set_disqualified(seat.team.details.disqualified());
    std::vector<TeamRecord> teams = {seat.team};
    if (caller.is_owner) {
      ASSIGN_OR_RETURN(teams, AllTeams(transaction, seat.competition.id));
    } else {
      ASSIGN_OR_RETURN(const Entrant entrant,
                       Entrant::Read(context, transaction, request.competition(), seat.team.id));
      *response.mutable_allowance() = entrant.Allowance();
    }
    const auto add = [&](const TeamRecord& team) -> absl::StatusOr<size_t> {
      RETURN_IF_ERROR(MakeRoomForAll(transaction, caller, team.id));
      ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, team.id));
      size_t bytes = 0;
      for (v1::Submission& shown : Show(seat.competition.description, submissions, caller.is_owner))
        bytes += (*response.add_submissions() = std::move(shown)).ByteSizeLong();
      return bytes;
    };
    return FillPage(teams, request.page_token(), response, add);
  }));
  return response;
}

absl::StatusOr<v1::ChooseFinalsResponse> ChooseFinals(const Context& context, const Caller& caller,
                                                      const v1::ChooseFinalsRequest& request) {
  RETURN_IF_ERROR(RequireTeam(caller));
  const std::set<int64_t> numbers(request.numbers().begin(), request.numbers().end());
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TeamSeat seat, RequireSeat(transaction, caller, request.competition()));
    return MakeRoomForAll(transaction, caller, seat.team.id);
  }));
  CompetitionRecord competition;
  std::vector<SubmissionRecord> submissions;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const TeamSeat seat, RequireSeat(transaction, caller, request.competition()));
    competition = seat.competition;
    if (!seat.team.details.disqualified().empty())
      return absl::PermissionDeniedError("The team is disqualified: " +
                                         seat.team.details.disqualified());
    RETURN_IF_ERROR(RequireOpen(competition.description, context.now()));
    ASSIGN_OR_RETURN(submissions, SubmissionsOf(transaction, seat.team.id));
    RETURN_IF_ERROR(CheckChoice(competition.description, submissions, request, numbers));
    for (SubmissionRecord& record : submissions) {
      if (record.submission.chosen() == numbers.contains(record.submission.number())) continue;
      record.submission.set_chosen(!record.submission.chosen());
      RETURN_IF_ERROR(SaveSubmissions(transaction, competition.description, {record}));
    }
    v1::LedgerEntry entry =
        NewEntry(context, v1::EVENT_FINALS_CHOSEN, request.competition(), seat.team.details.name());
    if (!MayRecord(context, entry)) {
      return absl::ResourceExhaustedError(
          "The team has changed its choice too often. It can again in a few minutes.");
    }
    entry.mutable_finals()->Add(numbers.begin(), numbers.end());
    return AppendToLedger(transaction, entry);
  }));
  v1::ChooseFinalsResponse response;
  for (v1::Submission& submission :
       Show(competition.description, submissions, /*to_owner=*/false)) {
    *response.add_submissions() = std::move(submission);
  }
  return response;
}

}  // namespace holdout
