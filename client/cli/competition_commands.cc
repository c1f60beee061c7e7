// The commands that make, show and end a competition.

#include "absl/strings/str_cat.h"
#include "client/cli/describe.h"
#include "client/cli/describe_competition.h"
#include "client/cli/file_flags.h"
#include "client/cli/material_flags.h"
#include "client/cli/rules_flags.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "holdout/competitions.h"
#include "server/base/status.h"
#include "server/wire/exports.h"
#include "server/wire/tasks.h"

namespace holdout::cli {
namespace {

absl::Status Create(const Invocation& call) {
  ASSIGN_OR_RETURN(const v1::Rules rules, ReadRules(call));
  ASSIGN_OR_RETURN(const File file, OpenFile(call, call.Text("FILE")));
  ASSIGN_OR_RETURN(const Materials materials, OpenMaterials(call));
  const Competitions competitions(call.client());
  const std::string name = call.Text("NAME");
  ASSIGN_OR_RETURN(auto created, competitions.Create(name, rules, file));
  google::protobuf::RepeatedPtrField<std::string> done;
  if (absl::Status sent = SendMaterials(call, materials, done, *created.mutable_warnings());
      !sent.ok()) {
    competitions.Delete(name).IgnoreError();  // So that the mended command can be run again.
    return sent;
  }
  if (!materials.empty()) {
    ASSIGN_OR_RETURN(const v1::Competition stored, competitions.Get(name));
    *created.mutable_competition()->mutable_files() = stored.files();
    if (stored.has_features())
      *created.mutable_competition()->mutable_features() = stored.features();
    const auto files = static_cast<int>(materials.data.size());
    done.DeleteSubrange(done.size() - files, files);
  }
  std::string text = DescribeCompetition(created.competition());
  for (const std::string& sentence : done) text += Wrap(sentence);
  if (materials.secret.features)
    absl::StrAppend(&text, "\nNext: holdout runner add NAME --competition ", name);
  if (HasAScorer(rules)) absl::StrAppend(&text, "\nNext: holdout competition add-scorer ", name);
  absl::StrAppend(&text,
                  rules.join_code().empty() ? "\nNext: holdout team add NAME --competition " + name
                                            : "\nNext, each team runs: holdout competition join " +
                                                  name + " TEAM --code CODE",
                  "\n");
  call.Print(created.competition(), text, &created.warnings());
  return absl::OkStatus();
}

absl::Status ListCompetitions(const Invocation& call) {
  return call.ShowAll(
      Competitions(call.client()).List(), &v1::ListCompetitionsResponse::mutable_competitions,
      [](const std::vector<v1::Competition>& competitions) {
        Rows rows = {{"COMPETITION", "METRIC", "GUARD", "CLOSED", "CREATED"}};
        for (const v1::Competition& each : competitions) {
          rows.push_back({each.name(), each.rules().metric(),
                          ChoiceName(*v1::Guard_descriptor(), each.rules().guard()),
                          each.closed() ? "yes" : "no", TimeCell(each.create_time())});
        }
        return Tabulate(rows);
      });
}

absl::Status ShowCompetition(const Invocation& call) {
  return call.Show(
      Competitions(call.client()).Get(call.Text("NAME")), [](const v1::Competition& each) {
        const std::string& description = each.rules().description();
        return DescribeCompetition(each) + (description.empty() ? "" : "\n" + description + "\n");
      });
}

absl::Status Sample(const Invocation& call) {
  ASSIGN_OR_RETURN(const std::string csv,
                   Competitions(call.client()).GetSampleSubmission(call.Text("NAME")));
  v1::GetSampleSubmissionResponse sample;
  sample.set_csv(csv);
  call.Print(sample, csv);
  return absl::OkStatus();
}

absl::Status Test(const Invocation& call) {
  ASSIGN_OR_RETURN(const File file, OpenFile(call, call.Text("FILE")));
  return call.Show(Competitions(call.client()).Test(call.Text("NAME"), file),
                   [](const v1::TestSubmissionResponse& scores) {
                     std::string text =
                         absl::StrCat("Exactly: public ", ScoreCell(scores.public_score()),
                                      ", private ", ScoreCell(scores.private_score()), ".\n");
                     for (const v1::AlsoScore& also : scores.also()) {
                       absl::StrAppend(&text, "By ", also.metric(), ": public ",
                                       ScoreCell(also.exact_public_score()), ", private ",
                                       ScoreCell(also.private_score()), ".\n");
                     }
                     return text;
                   });
}

absl::Status ExportCompetition(const Invocation& call) {
  return call.Show(Competitions(call.client()).ListSubmissions(call.Text("NAME")), SubmissionsCsv);
}

absl::Status Close(const Invocation& call) {
  RETURN_IF_ERROR(
      call.Confirm("Close " + call.Text("NAME") + " for good, and publish its private scores?"));
  return call.Show(Competitions(call.client()).Close(call.Text("NAME"), call.Has("--fail-pending")),
                   DescribeLeaderboard);
}

absl::Status DeleteCompetition(const Invocation& call) {
  const std::string name = call.Text("NAME");
  RETURN_IF_ERROR(call.Confirm("Erase the solution and the leaderboard of " + name + " for good?"));
  return call.ShowDeleted(Competitions(call.client()).Delete(name));
}

}  // namespace

Command CompetitionCommands() {
  const Parameter name = Argument("NAME", "The competition");
  const Parameters id = FileFlags("The column of ids. Default: found by name");
  Command group = {
      .name = "competition",
      .about = "Host a competition, or join one",
      .commands = {
          {"create", "Start a competition from a solution file (owner)",
           "holdout competition create churn solution.csv --metric auc --guard ladder --daily 5",
           Parameters{name, Argument("FILE", "Ids, a target and optionally a Usage column")} +
               RulesFlags() + MaterialFlags() + id,
           Create},
          {"list",
           "List the competitions that you are in",
           "holdout competition list",
           {},
           ListCompetitions},
          {"show",
           "Show a competition's rules",
           "holdout competition show churn",
           {name},
           ShowCompetition},
          {"sample",
           "Print a valid submission",
           "holdout competition sample churn > sample.csv",
           {name},
           Sample},
          {"test", "Score a file exactly, with no record (owner)",
           "holdout competition test churn sample.csv",
           Parameters{name, Argument("FILE", "A submission")} + id, Test},
          {"export",
           "Print all scores as CSV",
           "holdout competition export churn > scores.csv",
           {name},
           ExportCompetition},
          {"close",
           "End it for good, and publish the private scores (owner)",
           "holdout competition close churn",
           {name,
            YesFlag(),
            {"--fail-pending", "", "Count submissions that still wait for the scorer as failed"}},
           Close},
          {"delete",
           "Erase the solution and the leaderboard (owner)",
           "holdout competition delete churn",
           {name, YesFlag()},
           DeleteCompetition},
      }};
  for (const auto& more : {EntrantCommands(), HostingCommands()})
    group.commands.insert(group.commands.end() - 2, more.begin(), more.end());
  return group;
}

}  // namespace holdout::cli
