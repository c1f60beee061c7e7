// The commands with which the owner changes a running competition, and reads its results.

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_join.h"
#include "client/cli/describe.h"
#include "client/cli/describe_competition.h"
#include "client/cli/file_flags.h"
#include "client/cli/material_flags.h"
#include "client/cli/rules_flags.h"
#include "client/cli/terminal.h"
#include "holdout/competitions.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

absl::Status UpdateCompetition(const Invocation& call) {
  const Competitions competitions(call.client());
  const std::string name = call.Text("NAME");
  ASSIGN_OR_RETURN(const v1::Competition before, competitions.Get(name));
  ASSIGN_OR_RETURN(v1::UpdateCompetitionRequest request, ReadUpdate(call, before.rules()));
  ASSIGN_OR_RETURN(const Materials materials, OpenMaterials(call));
  request.set_competition(name);
  request.set_validate_only(call.Has("--check"));
  v1::UpdateCompetitionResponse updated;
  if (materials.empty() || request.fields_size() + request.remove_files_size() > 0) {
    ASSIGN_OR_RETURN(updated, competitions.Update(request));
  }
  if (!request.validate_only()) {
    RETURN_IF_ERROR(
        SendMaterials(call, materials, *updated.mutable_changes(), *updated.mutable_warnings()));
    ASSIGN_OR_RETURN(*updated.mutable_competition(), competitions.Get(name));
  }
  std::string text = updated.changes().empty() ? "It was like that already.\n" : "";
  for (const std::string& change : updated.changes()) text += Wrap(change);
  if (request.validate_only()) text += "That is what would happen. Nothing was changed.\n";
  call.Print(updated, text, &updated.warnings(), /*flatten=*/"competition");
  return absl::OkStatus();
}

std::string DescribeRescoring(const v1::RescoreResponse& rescoring) {
  const auto moved = [](const std::string& before, const std::string& after) {
    return before == after ? after : before + " to " + after;
  };
  Rows rows = {{"TEAM", "PUBLIC RANK", "PUBLIC SCORE", "PRIVATE RANK", "PRIVATE SCORE"}};
  for (const v1::RankMove& move : rescoring.moves()) {
    rows.push_back(
        {move.team(),
         moved(RankCell(move.public_rank_before()), RankCell(move.public_rank_after())),
         moved(ScoreCell(move.public_score_before()), ScoreCell(move.public_score_after())),
         moved(RankCell(move.private_rank_before()), RankCell(move.private_rank_after())),
         moved(ScoreCell(move.private_score_before()), ScoreCell(move.private_score_after()))});
  }
  std::string text =
      rows.size() > 1 ? Tabulate(rows) + "These are exact scores, which only you see.\n" : "";
  if (!rescoring.left_out().empty()) {
    text += Wrap(
        "These cannot be rescored, as their files were not kept or the scorer failed, and so "
        "are not ranked afterwards: " +
        absl::StrJoin(rescoring.left_out(), ", ",
                      [](std::string* out, const auto& each) {
                        absl::StrAppend(out, each.team(), " ", each.number());
                      }) +
        ".");
  }
  return text + Wrap(rescoring.note());
}

absl::Status RescoreCompetition(const Invocation& call) {
  const Competitions competitions(call.client());
  const std::string name = call.Text("NAME");
  ASSIGN_OR_RETURN(const File solution, OpenFile(call, call.Text("FILE")));
  ASSIGN_OR_RETURN(const v1::MendSolutionResponse mended, competitions.Mend(name, solution));
  const auto rescore = [&](bool apply) {
    return competitions.Rescore(
        name, mended.solution_version(), apply,
        [](int64_t done, int64_t all) { DrawProgress("of the submissions are scored", done, all); },
        call.Has("--drop-stale"));
  };
  ASSIGN_OR_RETURN(v1::RescoreResponse rescoring, rescore(call.Has("--yes")));
  std::string text = DescribeRescoring(rescoring);
  if (!rescoring.applied() && isatty(STDIN_FILENO) != 0) {
    ClearProgress();
    std::cerr << PrintableLines(std::exchange(text, ""));
    RETURN_IF_ERROR(call.Confirm("Change all scores of " + name + "?"));
    ASSIGN_OR_RETURN(rescoring, rescore(true));
  }
  call.Print(rescoring,
             text + (rescoring.applied()
                         ? absl::StrCat("Rescored ", Count(rescoring.done(), "submission"), ".\n")
                         : "Nothing was changed. Pass --yes to change the scores.\n"),
             &mended.warnings());
  return absl::OkStatus();
}

absl::Status PrintGrades(const Invocation& call) {
  std::optional<File> roster;
  if (call.Has("--roster")) {
    ASSIGN_OR_RETURN(roster, File::Open(call.Text("--roster")));
  }
  return call.Show(
      Competitions(call.client()).Grades(call.Text("NAME"), roster ? &*roster : nullptr),
      [](const v1::GetGradesResponse& grades) { return grades.csv(); });
}

absl::Status ListSimilar(const Invocation& call) {
  return call.Show(
      Competitions(call.client()).ListSimilar(call.Text("NAME")),
      [](const v1::ListSimilarResponse& similar) -> std::string {
        if (similar.pairs().empty()) return "No two teams have sent nearly the same predictions.\n";
        Rows rows = {{"FIRST", "NUMBER", "LATER", "NUMBER", "ALIKE"}};
        for (const v1::SimilarPair& pair : similar.pairs()) {
          rows.push_back(
              {pair.first().team(), absl::StrCat(pair.first().number()), pair.second().team(),
               absl::StrCat(pair.second().number()),
               pair.identical() ? "identical" : absl::StrFormat("%.1f%%", 100 * pair.agreement())});
        }
        return Tabulate(rows) +
               "Teams that use the same method can be this alike without copying.\n";
      });
}

absl::Status AddScorer(const Invocation& call) {
  v1::AddScorerResponse added;
  ASSIGN_OR_RETURN(*added.mutable_token(),
                   Competitions(call.client()).AddScorer(call.Text("NAME")));
  call.Print(added, absl::StrCat(DescribeToken("the scorer", added.token()),
                                 "Next, with that token: python -m holdout.scorer ",
                                 call.Text("NAME"), " metric.py\n"));
  return absl::OkStatus();
}

}  // namespace

std::vector<Command> HostingCommands() {
  const Parameter name = Argument("NAME", "The competition");
  return {
      {"update", "Change its dates, limits, description, files or join code (owner)",
       "holdout competition update churn --deadline 2030-02-07 --daily 10",
       Parameters{name} + UpdateFlags() + MaterialFlags() +
           Parameters{{"--check", "", "Only say what would change, and what that would cost"}},
       UpdateCompetition},
      {"rescore", "Score every submission again, against a mended solution (owner)",
       "holdout competition rescore churn mended.csv --yes",
       Parameters{
           name,
           Argument("FILE", "The mended solution, with the same ids"),
           {"--yes", "", "Change the scores. Without it, you first see how the ranks would move"},
           {"--drop-stale", "",
            "Go on although some submissions cannot be rescored, and do not rank those"}} +
           FileFlags("The column of ids. Default: as before"),
       RescoreCompetition},
      {"grades",
       "Print each team's rank, scores and the baselines that it beat, as CSV (owner)",
       "holdout competition grades churn --roster roster.csv > grades.csv",
       {name,
        {"--roster", "FILE", "A table with a column `team`, to whose rows the results are joined"}},
       PrintGrades},
      {"similar",
       "List the teams that sent the same predictions, or nearly (owner)",
       "holdout competition similar churn",
       {name},
       ListSimilar},
      {"add-scorer",
       "Print a new token for the worker that runs your own metric (owner)",
       "holdout competition add-scorer masks",
       {name},
       AddScorer},
  };
}

}  // namespace holdout::cli
