// The owner's commands on teams.

#include "absl/strings/str_cat.h"
#include "client/cli/describe.h"
#include "client/cli/invocation.h"
#include "client/cli/terminal.h"
#include "holdout/competitions.h"
#include "server/base/status.h"
#include "server/wire/csv.h"

namespace holdout::cli {
namespace {

absl::Status AddTeams(const Invocation& call) {
  const std::string competition = call.Text("--competition");
  std::optional<File> list;
  if (call.Has("--from")) {
    ASSIGN_OR_RETURN(File file, File::Open(call.Text("--from")));
    list = std::move(file);
  }
  std::vector<std::string> warnings;
  const auto teams =
      Competitions(call.client())
          .AddTeams(competition, call.Texts("NAME"), list ? &*list : nullptr, &warnings);
  RETURN_IF_ERROR(teams.status());
  if (!list && teams->size() == 1) {
    const v1::Team& team = teams->front();
    call.Print(team,
               absl::StrCat(DescribeToken(team.name(), team.token()),
                            "Next, with that token: holdout submit ", competition, " FILE\n"));
    return absl::OkStatus();
  }
  v1::AddTeamsResponse added;
  added.mutable_teams()->Add(teams->begin(), teams->end());
  added.mutable_warnings()->Add(warnings.begin(), warnings.end());
  std::string csv = "team,token\n";
  for (const v1::Team& team : *teams)
    absl::StrAppend(&csv, SpreadsheetCell(team.name()), ",", team.token(), "\n");
  call.Print(added, csv, &added.warnings());
  return absl::OkStatus();
}

absl::Status ListTeams(const Invocation& call) {
  return call.ShowAll(Competitions(call.client()).ListTeams(call.Text("--competition")),
                      &v1::ListTeamsResponse::mutable_teams,
                      [](const std::vector<v1::Team>& teams) {
                        Rows rows = {{"TEAM", "TOKEN", "SUBMISSIONS", "DISQUALIFIED"}};
                        for (const v1::Team& team : teams) {
                          rows.push_back({team.name(),
                                          team.baseline() ? "none: a baseline"
                                                          : (team.revoked() ? "revoked" : "active"),
                                          absl::StrCat(team.submissions()), team.disqualified()});
                        }
                        return Tabulate(teams.empty() ? rows : WithoutEmptyColumns(rows));
                      });
}

absl::Status ChangeTeam(const Invocation& call, std::optional<bool> disqualified) {
  v1::UpdateTeamRequest request;
  request.set_competition(call.Text("--competition"));
  request.set_team(call.Text("NAME"));
  request.set_new_name(call.Text("NEW"));
  if (call.Has("NEW") && request.new_name().empty())
    return absl::InvalidArgumentError("The new name is empty.");
  request.set_reason(call.Text("--reason"));
  if (disqualified) request.set_disqualified(*disqualified);
  return call.Show(Competitions(call.client()).UpdateTeam(request), [](const v1::Team& team) {
    return absl::StrCat(
        "The team ", team.name(),
        team.disqualified().empty() ? " takes part.\n" : " is disqualified, and is not ranked.\n");
  });
}

absl::Status RemoveTeam(const Invocation& call) {
  v1::UpdateTeamRequest request;
  request.set_competition(call.Text("--competition"));
  request.set_team(call.Text("NAME"));
  request.set_remove(true);
  return call.Show(Competitions(call.client()).UpdateTeam(request),
                   [](const v1::Team& team) { return team.name() + " was removed.\n"; });
}

absl::Status MergeTeams(const Invocation& call) {
  RETURN_IF_ERROR(call.Confirm(
      absl::StrCat("Merge ", call.Text("FROM"), " into ", call.Text("INTO"), " for good?")));
  ASSIGN_OR_RETURN(const auto merged, Competitions(call.client())
                                          .MergeTeams(call.Text("--competition"), call.Text("INTO"),
                                                      call.Text("FROM")));
  call.Print(merged.team(),
             absl::StrCat("The team ", merged.team().name(), " now has ",
                          Count(merged.team().submissions(), "submission"),
                          ". Both tokens work for it.\n"),
             &merged.warnings());
  return absl::OkStatus();
}

}  // namespace

Command TeamCommands() {
  const Parameter name = Argument("NAME", "The team");
  const Parameter competition = {"--competition", "COMPETITION", "The competition",
                                 Parameter::kRequired};
  return {.name = "team",
          .about = "Add and manage a competition's teams (owner)",
          .commands = {
              {"add",
               "Add teams, and print their tokens this once",
               "holdout team add --from teams.txt --competition churn > tokens.csv",
               {{"NAME", "", "Each team", Parameter::kAny},
                competition,
                {"--from", "FILE", "One name a line, or a table with a column `team` or `name`"}},
               AddTeams},
              {"list",
               "List the teams",
               "holdout team list --competition churn",
               {competition},
               ListTeams},
              {"rename",
               "Give a team another name",
               "holdout team rename Otters Beavers --competition churn",
               {name, Argument("NEW", "Its new name"), competition},
               [](const Invocation& call) { return ChangeTeam(call, std::nullopt); }},
              {"remove",
               "Delete a baseline, or a team that has sent nothing",
               "holdout team remove Otters --competition churn",
               {name, competition},
               RemoveTeam},
              {"merge",
               "Make one team of two. Their submissions add up",
               "holdout team merge Otters Voles --competition churn",
               {Argument("INTO", "The team that keeps its name"),
                Argument("FROM", "The team that is merged into it"), competition, YesFlag()},
               MergeTeams},
              {"disqualify",
               "Take a team out of the ranking, and stop its submissions",
               "holdout team disqualify Otters --reason 'Copied' --competition churn",
               {name,
                competition,
                {"--reason", "TEXT", "The reason, which the team can read and the ledger keeps"}},
               [](const Invocation& call) { return ChangeTeam(call, true); }},
              {"reinstate",
               "Put a disqualified team back in the ranking",
               "holdout team reinstate Otters --competition churn",
               {name, competition},
               [](const Invocation& call) { return ChangeTeam(call, false); }},
              {"revoke",
               "End a team's token",
               "holdout team revoke Otters --competition churn",
               {name, competition},
               RevokeToken},
              {"replace-token",
               "Give a team a new token, and end the old one",
               "holdout team replace-token Otters --competition churn",
               {name, competition},
               ReplaceToken},
          }};
}

}  // namespace holdout::cli
