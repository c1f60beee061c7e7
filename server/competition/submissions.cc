#include "server/competition/submissions.h"

#include <set>
#include <vector>

#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/competition/ranking.h"
#include "server/competition/rules.h"
#include "server/competition/submit.h"
#include "server/store/analysts.h"

namespace holdout {

absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    const Context& context, const Caller& caller, const v1::ListSubmissionsRequest& request) {
  v1::ListSubmissionsResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto competition,
                     RequireCompetition(transaction, caller, request.competition()));
    if (!caller.is_owner) response.set_team(caller.name);
    std::vector<AnalystRecord> teams = {{.id = caller.analyst_id}};
    if (caller.is_owner) {
      ASSIGN_OR_RETURN(teams, AllAnalysts(transaction, competition.id));
    }
    const auto add = [&](const AnalystRecord& team) -> absl::StatusOr<size_t> {
      ASSIGN_OR_RETURN(const auto records, SubmissionsOf(transaction, competition.id, team.id));
      if (!caller.is_owner)
        *response.mutable_allowance() =
            AllowanceOf(competition.description.rules(), records, context.now());
      size_t bytes = 0;
      for (v1::Submission& shown : Show(competition.description, records, caller.is_owner))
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
  CompetitionRecord competition;
  std::vector<SubmissionRecord> submissions;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(competition, RequireCompetition(transaction, caller, request.competition()));
    ASSIGN_OR_RETURN(submissions, SubmissionsOf(transaction, competition.id, caller.analyst_id));
    RETURN_IF_ERROR(RequireOpen(competition.description, context.now()));
    if (const int64_t most = competition.description.rules().max_finals();
        std::ssize(numbers) > most) {
      return Invalid("A team chooses at most %d of its submissions, not %d.", most, numbers.size());
    }
    for (const int64_t number : numbers) {
      if (number < 1 || number > std::ssize(submissions))
        return Invalid("The team has no submission %d.", number);
    }
    for (SubmissionRecord& record : submissions) {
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
       Show(competition.description, submissions, /*to_owner=*/false)) {
    *response.add_submissions() = std::move(submission);
  }
  return response;
}

}  // namespace holdout
