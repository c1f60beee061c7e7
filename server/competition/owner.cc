#include "server/competition/owner.h"

#include <utility>

#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/upload.h"
#include "server/competition/board/leaderboard.h"
#include "server/competition/submissions/packages.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/scorer_jobs.h"
#include "server/competition/submissions/scores.h"
#include "server/guard/owner_views.h"
#include "server/store/submissions.h"
#include "server/store/teams.h"
#include "server/table/text.h"
#include "server/team_guard/team_guard.h"

namespace holdout {

namespace {

// So that no rank changes after the close, but by the owner's own act.
absl::Status SettleTeam(Transaction& transaction, const CompetitionRecord& record, TeamRecord team,
                        bool fail_pending) {
  team.details.set_withdrawn(team.details.revoked());
  if (team.details.withdrawn())
    RETURN_IF_ERROR(SaveTeam(transaction, team, NameKey(team.details.name())));
  if (!HasAScorer(record.description.rules())) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, team.id));
  for (const SubmissionRecord& each : submissions) {
    if (each.submission.state() != v1::SUBMISSION_STATE_PENDING || each.submission.late()) continue;
    if (!fail_pending) {
      return Invalid(
          "Submission %d of %s is still pending, and its score could change the final ranks. Close "
          "once the scorer has finished, or pass ⟦fail_pending⟧ to count all such as failed.",
          each.submission.number(), Quoted(team.details.name()));
    }
    RETURN_IF_ERROR(FailSubmission(transaction, record, each,
                                   "The competition was closed before it was scored.", ""));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OwnersFile> ReadOwnersFile(const Context& context, const std::string& competition,
                                          const Upload& upload, Warnings& warnings) {
  OwnersFile file;
  ASSIGN_OR_RETURN(file.competition, context.store.Read([&](Transaction& transaction) {
    return RequireCompetition(transaction, competition);
  }));
  const v1::Competition& description = file.competition.description;
  ASSIGN_OR_RETURN(file.solution,
                   context.tables.Get(file.competition.id, description.solution_version()));
  ASSIGN_OR_RETURN(file.predictions, ReadSubmission(description, *file.solution->ids, upload,
                                                    PiecesOf(upload.bytes), warnings));
  return file;
}

absl::StatusOr<v1::TestSubmissionResponse> TestSubmission(const Context& context,
                                                          const Caller& caller,
                                                          const v1::TestSubmissionRequest& request,
                                                          const Upload& upload) {
  Warnings warnings;
  ASSIGN_OR_RETURN(const OwnersFile file,
                   ReadOwnersFile(context, request.competition(), upload, warnings));
  const v1::Competition& competition = file.competition.description;
  if (HasAScorer(competition.rules()))
    return Invalid("The file is valid, but only the scorer can score it. Send it as a ⟦baseline⟧.");
  ASSIGN_OR_RETURN(
      const std::vector<ExactScores> scores,
      ScoreForTheOwner(caller, ScoringOf(competition), *file.solution, file.predictions));
  v1::Submission tried;
  *tried.mutable_also() = AlsoScoresOf(competition);
  PutExactScores(scores, tried);
  v1::TestSubmissionResponse response;
  response.set_public_score(tried.exact_public_score());
  response.set_private_score(tried.private_score());
  *response.mutable_also() = tried.also();
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

absl::StatusOr<v1::CloseCompetitionResponse> CloseCompetition(
    const Context& context, const v1::CloseCompetitionRequest& request) {
  v1::CloseCompetitionResponse response;

  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(CompetitionRecord record,
                     RequireCompetition(transaction, request.competition()));
    if (!record.description.closed()) {
      RETURN_IF_ERROR(SettleRuns(context, transaction, record, request.fail_pending()));
      ASSIGN_OR_RETURN(const auto teams, AllTeams(transaction, record.id));
      for (const TeamRecord& team : teams)
        RETURN_IF_ERROR(SettleTeam(transaction, record, team, request.fail_pending()));
      record.description.set_closed(true);
      RETURN_IF_ERROR(SaveCompetition(transaction, record));
      RETURN_IF_ERROR(AppendToLedger(
          transaction, NewEntry(context, v1::EVENT_COMPETITION_CLOSED, request.competition(), "")));
    }

    return absl::OkStatus();
  }));
  v1::GetLeaderboardRequest whole;
  whole.set_competition(request.competition());
  ASSIGN_OR_RETURN(auto board, GetLeaderboard(context, {.is_owner = true}, whole));
  response.mutable_leaderboard()->Swap(board.mutable_leaderboard());
  return response;
}

absl::StatusOr<v1::DeleteCompetitionResponse> DeleteCompetition(
    const Context& context, const v1::DeleteCompetitionRequest& request) {
  ASSIGN_OR_RETURN(const Warnings warnings,
                   EraseRows(context, v1::EVENT_COMPETITION_DELETED, request.competition(),
                             [&](Transaction& transaction) -> absl::StatusOr<int64_t> {
                               ASSIGN_OR_RETURN(
                                   const auto record,
                                   RequireCompetition(transaction, request.competition()));
                               return record.id;
                             }));
  v1::DeleteCompetitionResponse response;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
