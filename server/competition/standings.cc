#include "server/competition/standings.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "server/access/audit.h"
#include "server/access/catalog.h"
#include "server/competition/predictions.h"
#include "server/competition/ranking.h"
#include "server/competition/rules.h"
#include "server/competition/submit.h"

namespace holdout {
namespace {

struct Entered {
  v1::Competition competition;
  std::vector<SubmissionRecord> submissions;
};

// With the submissions of one team, or of all for 0.
absl::StatusOr<Entered> Load(Transaction& transaction, const Caller& caller,
                             const std::string& name, int64_t team_id) {
  ASSIGN_OR_RETURN(const CompetitionRecord record, RequireCompetition(transaction, caller, name));
  ASSIGN_OR_RETURN(auto submissions, SubmissionsOf(transaction, record.id, team_id));
  return Entered{record.description, std::move(submissions)};
}

absl::StatusOr<v1::GetLeaderboardResponse> Board(const Context& context, const Caller& caller,
                                                 const std::string& name, bool even_if_hidden) {
  ASSIGN_OR_RETURN(Entered entered, context.store.Read([&](Transaction& transaction) {
    return Load(transaction, caller, name, 0);
  }));
  const v1::Competition& competition = entered.competition;
  if (competition.rules().hide_board() && !competition.closed() && !even_if_hidden) {
    entered.submissions.clear();
  }
  v1::GetLeaderboardResponse response;
  *response.mutable_leaderboard() = Rank(competition, entered.submissions);
  return response;
}

}  // namespace

absl::StatusOr<v1::ListCompetitionsResponse> ListCompetitions(const Context& context,
                                                              const Caller& caller) {
  ASSIGN_OR_RETURN(const auto all, context.store.Read(AllCompetitions));
  v1::ListCompetitionsResponse response;
  for (const CompetitionRecord& record : all) {
    if (caller.is_owner || record.id == caller.competition_id)
      *response.add_competitions() = record.description;
  }
  return response;
}

absl::StatusOr<v1::GetSampleResponse> GetSample(const Context& context, const Caller& caller,
                                                const v1::GetSampleRequest& request) {
  ASSIGN_OR_RETURN(const CompetitionRecord record,
                   context.store.Read([&](Transaction& transaction) {
                     return RequireCompetition(transaction, caller, request.competition());
                   }));
  ASSIGN_OR_RETURN(int64_t row, ParsePageToken(request.page_token()));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Table> solution, context.tables.Get(record.id));
  v1::GetSampleResponse response;
  std::string& csv = *response.mutable_csv() = row == 0 ? SampleHeader(record.description) : "";
  const std::string cells = SampleCells(record.description);
  for (; row < solution->rows && csv.size() < kPageBytes; ++row) {
    absl::StrAppend(&csv, CsvCell(solution->ids->all()[row]), cells);
  }
  if (row < solution->rows) response.set_next_page_token(absl::StrCat(row));
  return response;
}

absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    const Context& context, const Caller& caller, const v1::ListSubmissionsRequest& request) {
  ASSIGN_OR_RETURN(const Entered entered, context.store.Read([&](Transaction& transaction) {
    return Load(transaction, caller, request.competition(), caller.analyst_id);
  }));
  v1::ListSubmissionsResponse response;
  for (v1::Submission& submission :
       Show(entered.competition, entered.submissions, caller.is_owner)) {
    *response.add_submissions() = std::move(submission);
  }
  if (!caller.is_owner) {
    *response.mutable_allowance() =
        AllowanceOf(entered.competition.rules(), entered.submissions, context.now());
  }
  return response;
}

absl::StatusOr<v1::ChooseFinalsResponse> ChooseFinals(const Context& context, const Caller& caller,
                                                      const v1::ChooseFinalsRequest& request) {
  RETURN_IF_ERROR(RequireTeam(caller));
  const std::set<int64_t> numbers(request.numbers().begin(), request.numbers().end());
  Entered entered;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(entered, Load(transaction, caller, request.competition(), caller.analyst_id));
    RETURN_IF_ERROR(RequireOpen(entered.competition, context.now()));
    if (const int64_t most = entered.competition.rules().finals(); std::ssize(numbers) > most) {
      return Invalid("A team chooses at most %d of its submissions, not %d.", most, numbers.size());
    }
    for (const int64_t number : numbers) {
      if (number < 1 || number > std::ssize(entered.submissions))
        return Invalid("The team has no submission %d.", number);
    }
    for (SubmissionRecord& record : entered.submissions) {
      if (record.submission.chosen() == numbers.contains(record.submission.number())) continue;
      record.submission.set_chosen(!record.submission.chosen());
      RETURN_IF_ERROR(SaveSubmission(transaction, record));
    }
    v1::LedgerEntry entry =
        NewEntry(context, v1::EVENT_FINALS_CHOSEN, request.competition(), caller.name);
    if (!MayRecord(context, entry)) {
      return absl::ResourceExhaustedError(
          "The team has changed its choice too often. It can again in a few minutes.");
    }
    entry.mutable_finals()->Add(numbers.begin(), numbers.end());
    return AppendToLedger(transaction, entry);
  }));
  v1::ChooseFinalsResponse response;
  for (v1::Submission& submission :
       Show(entered.competition, entered.submissions, /*to_owner=*/false)) {
    *response.add_submissions() = std::move(submission);
  }
  return response;
}

absl::StatusOr<v1::GetLeaderboardResponse> GetLeaderboard(
    const Context& context, const Caller& caller, const v1::GetLeaderboardRequest& request) {
  return Board(context, caller, request.competition(), caller.is_owner);
}

absl::StatusOr<v1::GetLeaderboardResponse> GetPublicLeaderboard(
    const Context& context, const v1::GetLeaderboardRequest& request) {
  return Board(context, {.is_owner = true}, request.competition(), /*even_if_hidden=*/false);
}

}  // namespace holdout
