#include "server/competition/teams/teams.h"

#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/access/sessions.h"
#include "server/access/tokens.h"
#include "server/base/problem.h"
#include "server/base/wording.h"
#include "server/competition/changes.h"
#include "server/competition/rules.h"
#include "server/competition/teams/team_list.h"
#include "server/competition/teams/top_up.h"
#include "server/mechanism/cost.h"
#include "server/store/model_runs.h"
#include "server/store/submissions.h"
#include "server/system/crypto.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// It gets a token, which `team` may have already, unless it is a baseline or has an origin.
absl::StatusOr<TeamRecord> AddTeam(const Context& context, Transaction& transaction,
                                   const CompetitionRecord& record, const std::string& typed,
                                   TeamRecord team = {}) {
  const v1::Competition& competition = record.description;
  ASSIGN_OR_RETURN(const std::string name, FreeTeamName(transaction, record, typed));
  ASSIGN_OR_RETURN(const auto analyst, InsertAnalyst(transaction, name, context.now(), record.id));
  team.id = analyst.id;
  team.details.set_name(name);
  if (!team.details.baseline() && team.origin == 0) {
    ASSIGN_OR_RETURN(
        *team.details.mutable_token(),
        IssueToken(context, transaction, analyst, competition.name(), team.details.token()));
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

// A roster is often sent again with a few more lines, so only a name that was typed must be new.
absl::StatusOr<std::vector<std::string>> NewNames(Transaction& transaction,
                                                  const CompetitionRecord& record,
                                                  const v1::AddTeamsRequest& request,
                                                  const std::vector<std::string>& listed,
                                                  v1::AddTeamsResponse& response) {
  std::vector<std::string> names(request.names().begin(), request.names().end());
  std::set<std::string> keys;
  for (const std::string& name : names) {
    if (!keys.insert(NameKey(name)).second)
      return NameTaken(
          name, absl::StrCat("The team ", Quoted(name),
                             " is named twice, apart from case and spacing. No team was added."));
  }
  Examples repeated;
  Examples existing;
  for (const std::string& name : listed) {
    ASSIGN_OR_RETURN(const auto team,
                     FindTeam(transaction, record.id, NormalizeText(name), NameKey(name)));
    if (team || !keys.insert(NameKey(name)).second) {
      (team ? existing : repeated).Add([&] { return Quoted(name); });
    } else {
      names.push_back(name);
    }
  }
  if (!repeated.empty())
    response.add_warnings("a name that is on several lines gets one team: " + repeated.ToString() +
                          ".");
  if (!existing.empty())
    response.add_warnings("these are teams already, and keep their tokens: " + existing.ToString() +
                          ".");
  return names;
}

absl::StatusOr<v1::Team> JoinedBefore(Transaction& transaction, const CompetitionRecord& record,
                                      const Caller& holder) {
  if (holder.competition_id != record.id || holder.is_scorer || holder.is_runner)
    return WrongSetting("token", "must be a new one");
  ASSIGN_OR_RETURN(const TeamRecord team, TeamById(transaction, holder.analyst_id));
  return team.details;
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
                                                  " that can be joined. Ask its owner."));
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
  ASSIGN_OR_RETURN(const auto listed, request.has_names_file() ? ReadTeamList(request.names_file())
                                                               : std::vector<std::string>());
  if (listed.empty() && request.names().empty()) return Invalid("No team was named.");
  v1::AddTeamsResponse response;
  const absl::Status status = context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto record, RequireCompetition(transaction, request.competition()));
    if (record.description.closed() && !record.description.rules().late_submissions())
      return RequireOpen(record.description, context.now());
    ASSIGN_OR_RETURN(const auto names, NewNames(transaction, record, request, listed, response));
    RETURN_IF_ERROR(RequireRoom(transaction, record, std::ssize(names)));
    for (const std::string& name : names) {
      TeamRecord team;
      if (request.validate_only()) {
        ASSIGN_OR_RETURN(*team.details.mutable_name(), FreeTeamName(transaction, record, name));
      } else {
        ASSIGN_OR_RETURN(team, AddTeam(context, transaction, record, name));
      }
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
  if (absl::string_view digits = request.token();
      !digits.empty() && !(absl::ConsumePrefix(&digits, "hd_") && digits.size() == 64 &&
                           absl::c_all_of(digits, absl::ascii_isxdigit)))
    return WrongSetting("token", "must be hd_ and 64 random hexadecimal digits");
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
    if (const auto holder = Authenticate(transaction, HashToken(request.token()));
        !absl::IsUnauthenticated(holder.status())) {
      RETURN_IF_ERROR(holder.status());
      ASSIGN_OR_RETURN(*response.mutable_team(), JoinedBefore(transaction, record, *holder));
      response.mutable_team()->set_token(request.token());
      return absl::OkStatus();
    }
    if (const absl::Status name = FreeTeamName(transaction, record, request.team()).status();
        absl::IsAlreadyExists(name)) {
      return Reworded(name,
                      absl::StrCat(name.message(),
                                   " If that is your team, sign in with its token, which a "
                                   "teammate can give you. The owner can replace a lost one."));
    }
    if (!record.description.rules().late_submissions())
      RETURN_IF_ERROR(RequireOpen(record.description, context.now()));
    RETURN_IF_ERROR(RequireRoom(transaction, record, 1));
    TeamRecord team;
    team.details.set_token(request.token());
    ASSIGN_OR_RETURN(team, AddTeam(context, transaction, record, request.team(), team));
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

absl::Status RemoveTeam(const Context& context, Transaction& transaction,
                        const CompetitionRecord& record, const TeamRecord& team) {
  ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, team.id));
  ASSIGN_OR_RETURN(const auto runs, RunsOf(transaction, record.id, team.id));
  const std::string& name = team.details.name();
  if (!team.details.baseline() && (!submissions.empty() || !runs.empty() || team.details.merged()))
    return Invalid("%s has sent something, which must stay on record. Disqualify it instead.",
                   Quoted(name));
  if (absl::c_any_of(submissions, [](const SubmissionRecord& each) {
        return !each.IsScored() && !each.HasFailed();
      }))
    return Invalid("%s waits for the scorer, and can be removed once it has its score.",
                   Quoted(name));
  RETURN_IF_ERROR(SetTokenHash(transaction, team.id, ""));
  RETURN_IF_ERROR(MergeTeam(transaction, team, team.id));
  return Announce(
      context, transaction, record,
      absl::StrCat(team.details.baseline() ? "The baseline " : "The team ", name, " was removed."),
      name);
}

absl::StatusOr<TeamRecord> BaselineNamed(const Context& context, Transaction& transaction,
                                         const CompetitionRecord& record, const std::string& name,
                                         bool replace) {
  absl::StatusOr<TeamRecord> found = RequireTeamNamed(transaction, record, name);
  if (found.ok() && found->details.baseline()) {
    if (!replace) return found;
    RETURN_IF_ERROR(RemoveTeam(context, transaction, record, *found));
  }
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
