#include "server/competition/teams/teams.h"

#include <set>

#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/access/sessions.h"
#include "server/base/problem.h"
#include "server/base/wording.h"
#include "server/competition/changes.h"
#include "server/competition/rules.h"
#include "server/competition/teams/team_list.h"
#include "server/competition/teams/top_up.h"
#include "server/mechanism/cost.h"
#include "server/store/submissions.h"
#include "server/system/crypto.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// It gets a token unless it is a baseline or has an origin.
absl::StatusOr<TeamRecord> AddTeam(const Context& context, Transaction& transaction,
                                   const CompetitionRecord& record, const std::string& typed,
                                   TeamRecord team = {}) {
  const v1::Competition& competition = record.description;
  ASSIGN_OR_RETURN(const std::string name, FreeTeamName(transaction, record, typed));
  ASSIGN_OR_RETURN(const auto analyst, InsertAnalyst(transaction, name, context.now(), record.id));
  team.id = analyst.id;
  team.details.set_name(name);
  if (!team.details.baseline() && team.origin == 0) {
    ASSIGN_OR_RETURN(*team.details.mutable_token(),
                     IssueToken(context, transaction, analyst, competition.name()));
  }
  RETURN_IF_ERROR(SaveTeam(transaction, team, NameKey(name)));

  // A guard without noise has no epsilon, and charges one answer for a submission.
  v1::Policy policy = competition.rules().policy();
  if (!policy.has_sigma()) policy.set_max_answers(competition.rules().max_submissions());
  RETURN_IF_ERROR(SaveGrant(transaction, analyst.id, record.id, policy,
                            GrantRho(FromProto(policy), competition.public_rows())));
  ASSIGN_OR_RETURN(const auto grant, FindGrant(transaction, analyst.id, competition.name()));
  RETURN_IF_ERROR(StartSession(context, transaction, grant.value(), "").status());
  return team;
}

// A revoked or merged team keeps its place, as what it has learned is not given back.
absl::Status RequireRoom(Transaction& transaction, const CompetitionRecord& record, int64_t added) {
  v1::Rules rules = record.description.rules();
  const int64_t most = rules.has_max_teams() ? rules.max_teams() : kMaxCount;
  ASSIGN_OR_RETURN(const int64_t taken, PlacesTaken(transaction, record));
  if (taken + added <= most) return absl::OkStatus();
  rules.clear_description();  // The details of an error must be short.
  return Refusal(absl::StrFormat("%s has room for %s in all, and has %d. No team was added.",
                                 record.description.name(), Count(most, "team"), taken),
                 rules);
}

absl::StatusOr<CompetitionRecord> RequireCode(Transaction& transaction,
                                              const v1::JoinCompetitionRequest& request) {
  ASSIGN_OR_RETURN(auto record, FindCompetition(transaction, request.competition()));
  ASSIGN_OR_RETURN(const std::string code, JoinCodeOf(transaction, record ? record->id : 0));
  // The time that comparing digests takes tells a guesser nothing.
  if (!code.empty() && Digest(code) == Digest(NormalizeText(request.code())))
    return *std::move(record);
  return absl::PermissionDeniedError(absl::StrCat("That is not the code of a competition ",
                                                  Quoted(request.competition()),
                                                  " that can be joined. Ask its host."));
}

}  // namespace

absl::StatusOr<std::string> FreeTeamName(Transaction& transaction, const CompetitionRecord& record,
                                         const std::string& name, int64_t own_id) {
  std::string normal = NormalizeText(name);
  if (Excerpt(normal, 64) != normal || NameKey(normal).empty()) {
    return Invalid("%s cannot name a team. Use 1 to 64 characters, and no control character.",
                   Quoted(normal));
  }
  ASSIGN_OR_RETURN(const auto existing, FindTeam(transaction, record.id, normal, NameKey(normal)));
  if (!existing || existing->id == own_id) return normal;
  const std::string& taken = existing->details.name();
  return NameTaken(
      normal,
      absl::StrFormat(
          "The name %s is taken: a team of %s has it already.%s No team was %s.", Quoted(taken),
          record.description.name(),
          taken == normal ? "" : " Names that differ only in case or spacing count as the same.",
          own_id == 0 ? "added" : "renamed"));
}

absl::StatusOr<TeamRecord> RequireTeamNamed(Transaction& transaction,
                                            const CompetitionRecord& record,
                                            const std::string& name) {
  ASSIGN_OR_RETURN(auto team, FindTeam(transaction, record.id, NormalizeText(name), NameKey(name)));
  if (!team) return NoSuch("team", name, "ListTeams");
  return *std::move(team);
}

absl::StatusOr<v1::AddTeamsResponse> AddTeams(const Context& context,
                                              const v1::AddTeamsRequest& request) {
  std::vector<std::string> names(request.names().begin(), request.names().end());
  if (request.has_names_file()) {
    ASSIGN_OR_RETURN(const auto listed, ReadTeamList(request.names_file()));
    names.insert(names.end(), listed.begin(), listed.end());
  }
  if (names.empty()) return Invalid("No team was named.");
  v1::AddTeamsResponse response;
  const absl::Status status = context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, RequireCompetition(transaction, request.competition()));
    if (record.description.closed() && !record.description.rules().late_submissions())
      return RequireOpen(record.description, context.now());
    RETURN_IF_ERROR(RequireRoom(transaction, record, std::ssize(names)));
    std::set<std::string> keys;
    for (const std::string& name : names) {
      if (!keys.insert(NameKey(name)).second) {
        return NameTaken(name, absl::StrCat("The team ", Quoted(name),
                                            " is named twice, apart from case and spacing. No team "
                                            "was added."));
      }
      ASSIGN_OR_RETURN(const TeamRecord team, AddTeam(context, transaction, record, name));
      *response.add_teams() = team.details;
    }
    return absl::OkStatus();
  });
  RETURN_IF_ERROR(RecordIfRefused(
      context, NewEntry(context, v1::EVENT_REFUSED, request.competition(), ""), status));
  return response;
}

absl::StatusOr<v1::JoinCompetitionResponse> JoinCompetition(
    const Context& context, const std::string& address, const v1::JoinCompetitionRequest& request) {
  const std::string guesser = "guesses from " + address;
  {
    // One at a time, so that a class that joins at once is not taken for a run of guesses.
    static absl::Mutex guessing(absl::kConstInit);
    const absl::MutexLock lock(&guessing);
    if (!context.gate.MayGuess(guesser, context.now())) {
      return absl::ResourceExhaustedError(
          "Too many wrong codes have come from your address. Try again in ten seconds.");
    }
    const absl::Status code =
        context.store.Read([&](Transaction& each) { return RequireCode(each, request).status(); });
    if (!absl::IsPermissionDenied(code)) context.gate.ForgiveGuess(guesser, context.now());
    RETURN_IF_ERROR(code);
  }
  v1::JoinCompetitionResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const CompetitionRecord record, RequireCode(transaction, request));
    if (!record.description.rules().late_submissions())
      RETURN_IF_ERROR(RequireOpen(record.description, context.now()));
    RETURN_IF_ERROR(RequireRoom(transaction, record, 1));
    ASSIGN_OR_RETURN(const TeamRecord team, AddTeam(context, transaction, record, request.team()));
    *response.mutable_team() = team.details;
    return absl::OkStatus();
  }));
  return response;
}

absl::Status CarryTeamsOver(const Context& context, Transaction& transaction,
                            const CompetitionRecord& record) {
  ASSIGN_OR_RETURN(const auto earlier,
                   RequireCompetition(transaction, record.description.rules().teams_from()));
  ASSIGN_OR_RETURN(auto teams, AllTeams(transaction, earlier.id));
  std::erase_if(teams, [](const TeamRecord& team) {
    return team.details.baseline() || team.details.revoked() ||
           !team.details.disqualified().empty();
  });
  RETURN_IF_ERROR(RequireRoom(transaction, record, std::ssize(teams)));
  for (const TeamRecord& team : teams) {
    TeamRecord again = {.origin = team.origin != 0 ? team.origin : team.id};
    *again.details.mutable_former_names() = team.details.former_names();
    RETURN_IF_ERROR(AddTeam(context, transaction, record, team.details.name(), again).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<TeamRecord> BaselineNamed(const Context& context, Transaction& transaction,
                                         const CompetitionRecord& record, const std::string& name) {
  absl::StatusOr<TeamRecord> found = RequireTeamNamed(transaction, record, name);
  if (found.ok() && found->details.baseline()) return found;
  if (BaselinesTakePlaces(record.description.rules()))
    RETURN_IF_ERROR(RequireRoom(transaction, record, 1));
  TeamRecord baseline;
  baseline.details.set_baseline(true);
  ASSIGN_OR_RETURN(baseline, AddTeam(context, transaction, record, name, baseline));
  RETURN_IF_ERROR(Announce(context, transaction, record,
                           absl::StrCat("The baseline ", baseline.details.name(), " was added.")));
  return baseline;
}

absl::StatusOr<v1::ListTeamsResponse> ListTeams(const Context& context,
                                                const v1::ListTeamsRequest& request) {
  v1::ListTeamsResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, RequireCompetition(transaction, request.competition()));
    ASSIGN_OR_RETURN(const auto teams, AllTeams(transaction, record.id));
    return FillPage(teams, request.page_token(), response,
                    [&](const TeamRecord& each) -> absl::StatusOr<size_t> {
                      ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, each.id));
                      v1::Team& team = *response.add_teams() = each.details;
                      team.set_submissions(std::ssize(submissions));
                      return team.ByteSizeLong();
                    });
  }));
  return response;
}

}  // namespace holdout
