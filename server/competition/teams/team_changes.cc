#include "server/competition/teams/team_changes.h"

#include "server/access/catalog.h"
#include "server/competition/board/ranking.h"
#include "server/competition/changes.h"
#include "server/competition/teams/teams.h"
#include "server/privacy/composition.h"
#include "server/store/model_runs.h"
#include "server/store/sessions.h"
#include "server/table/text.h"
#include "server/team_guard/team_guard.h"

namespace holdout {
namespace {

// What one of two merging teams brings.
struct Partner {
  // The least loss that the guard has told it.
  double BestLoss(const v1::Competition& competition) const {
    double best = INFINITY;
    for (const SubmissionRecord& each : submissions) {
      if (each.IsScored() && !each.submission.stale())
        best = std::min(best, Loss(competition, each.submission.score()));
    }
    return best;
  }

  TeamRecord team;
  SessionRecord session;
  std::vector<SubmissionRecord> submissions;
};

absl::StatusOr<Partner> ReadPartner(Transaction& transaction, const CompetitionRecord& record,
                                    const std::string& name) {
  Partner partner;
  ASSIGN_OR_RETURN(partner.team, RequireTeamNamed(transaction, record, name));
  const v1::Team& details = partner.team.details;
  if (details.baseline() || !details.disqualified().empty()) {
    return Invalid("%s is %s, and so cannot be merged.", Quoted(details.name()),
                   details.baseline() ? "a baseline" : "disqualified");
  }
  ASSIGN_OR_RETURN(partner.session, TeamSession(transaction, partner.team.id));
  ASSIGN_OR_RETURN(partner.submissions, SubmissionsOf(transaction, partner.team.id));
  return partner;
}

// Each team's answers stay charged to its own session. The merged team's limit counts them all.
absl::Status MergeSpending(Transaction& transaction, const v1::Competition& competition,
                           Partner& into, const Partner& from, v1::MergeTeamsResponse& response) {
  const v1::Rules& rules = competition.rules();
  v1::Team& details = into.team.details;
  if (from.session.used.answers == 0 && from.submissions.empty()) return absl::OkStatus();
  details.set_merged(true);
  details.set_forfeited(details.forfeited() + from.team.details.forfeited());
  if (GuardOf(rules).AddsNoise()) {
    const auto [once, each] = PriceOf(competition);
    details.set_forfeited(details.forfeited() + (once + each - 1) / each);
    const int64_t answers = into.session.used.answers + from.session.used.answers;
    if (answers <= rules.policy().max_answers()) return absl::OkStatus();
    response.add_warnings(absl::StrFormat(
        "the two have had more answers than one team may, which cost epsilon %.3g together.",
        EpsilonOfAnswers(competition, answers)));
  }
  if (!GuardOf(rules).shows_the_best) return absl::OkStatus();
  if (HasIntervals(competition))
    response.add_warnings(
        "the merged team has climbed two ladders, so its later scores have no interval.");
  if (from.BestLoss(competition) >= into.BestLoss(competition)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Secret<State> better, MechanismState(transaction, from.session.id));
  return SaveMechanismState(transaction, into.session.id, better);
}

}  // namespace

absl::StatusOr<v1::UpdateTeamResponse> UpdateTeam(const Context& context,
                                                  const v1::UpdateTeamRequest& request) {
  if (Excerpt(request.reason(), 500) != request.reason())
    return Invalid("A reason is one line of at most 500 characters.");
  v1::UpdateTeamResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, RequireCompetition(transaction, request.competition()));
    ASSIGN_OR_RETURN(TeamRecord team, RequireTeamNamed(transaction, record, request.team()));
    v1::Team& details = team.details;
    if (request.remove()) {
      *response.mutable_team() = details;
      return RemoveTeam(context, transaction, record, team);
    }
    const auto announce = [&](const std::string& what, const std::string& aside = "") {
      return Announce(context, transaction, record,
                      absl::StrCat("The team ", details.name(), " ", what), details.name(), aside);
    };
    if (!request.new_name().empty()) {
      ASSIGN_OR_RETURN(const std::string name,
                       FreeTeamName(transaction, record, request.new_name(), team.id));
      RETURN_IF_ERROR(announce(absl::StrCat("is now called ", name, ".")));
      details.add_former_names(details.name());
      details.set_name(name);
    }
    if (request.disqualified()) {
      details.set_disqualified(request.reason().empty() ? "No reason was given."
                                                        : request.reason());
      RETURN_IF_ERROR(announce("was disqualified.", details.disqualified()));
    } else if (request.has_disqualified() && !details.disqualified().empty()) {
      details.clear_disqualified();
      RETURN_IF_ERROR(announce("is ranked again."));
    }
    *response.mutable_team() = details;
    return SaveTeam(transaction, team, NameKey(details.name()));
  }));
  return response;
}

absl::StatusOr<v1::MergeTeamsResponse> MergeTeams(const Context& context,
                                                  const v1::MergeTeamsRequest& request) {
  v1::MergeTeamsResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, RequireCompetition(transaction, request.competition()));
    ASSIGN_OR_RETURN(Partner into, ReadPartner(transaction, record, request.team()));
    ASSIGN_OR_RETURN(const Partner from, ReadPartner(transaction, record, request.other()));
    if (into.team.id == from.team.id) return Invalid("A team cannot be merged with itself.");
    RETURN_IF_ERROR(MergeSpending(transaction, record.description, into, from, response));
    int64_t number = std::ssize(into.submissions);
    for (const SubmissionRecord& each : from.submissions)
      RETURN_IF_ERROR(
          MoveSubmission(transaction, record.description, each, into.team.id, ++number));
    RETURN_IF_ERROR(MoveRuns(transaction, record.id, from.team.id, into.team.id));
    v1::Team& details = into.team.details;
    details.add_former_names(from.team.details.name());
    details.mutable_former_names()->MergeFrom(from.team.details.former_names());
    RETURN_IF_ERROR(MergeTeam(transaction, from.team, into.team.id));
    RETURN_IF_ERROR(SaveTeam(transaction, into.team, NameKey(details.name())));
    (*response.mutable_team() = details).set_submissions(number);
    if (number + details.forfeited() >= record.description.rules().max_submissions())
      response.add_warnings("the merged team has no submission left.");
    return Announce(context, transaction, record,
                    absl::StrCat("The team ", from.team.details.name(), " was merged into ",
                                 details.name(), "."),
                    details.name());
  }));
  return response;
}

}  // namespace holdout
