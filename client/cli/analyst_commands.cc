// The owner's commands on analysts and their grants.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/describe.h"
#include "client/cli/policy_flags.h"
#include "client/cli/terminal.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

// Whether the grant is on a benchmark, and not on a dataset. The flags of the other are refused.
absl::StatusOr<bool> IsForABenchmark(const Invocation& call) {
  const bool benchmark = call.Has("--benchmark");
  if (benchmark == call.Has("--dataset"))
    return absl::InvalidArgumentError("--dataset is required, or else --benchmark, but not both.");
  const Parameters others = benchmark ? PolicyFlags() : BenchmarkGrantFlags();
  const Parameter* stray = call.AnyOf(others);
  if (stray == nullptr) return benchmark;
  return absl::InvalidArgumentError(
      absl::StrCat(stray->name, " applies only to a ", benchmark ? "--dataset." : "--benchmark."));
}

absl::Status AddAnalyst(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool benchmark, IsForABenchmark(call));
  if (benchmark) return GrantBenchmark(call, /*new_analyst=*/true);
  ASSIGN_OR_RETURN(const v1::Policy policy, ReadPolicy(call));
  return call.Show(call.owner().AddAnalyst(call.Text("NAME"), call.Text("--dataset"), policy),
                   [](const v1::AddAnalystResponse& added) {
                     return absl::StrCat(DescribeGrant(added.grant()),
                                         DescribeToken(added.grant().analyst(), added.token()),
                                         "Next, with that token: holdout session open ",
                                         added.grant().dataset(), "\n");
                   });
}

absl::Status ListAnalysts(const Invocation& call) {
  return call.ShowAll(
      call.owner().ListAnalysts(), &v1::ListAnalystsResponse::mutable_analysts,
      [](const std::vector<v1::Analyst>& analysts) {
        Rows rows = {{"ANALYST", "TOKEN", "ADDED", "DATASETS"}};
        for (const v1::Analyst& analyst : analysts) {
          std::vector<std::string> datasets(analyst.benchmarks().begin(),
                                            analyst.benchmarks().end());
          for (const auto& grant : analyst.grants()) datasets.push_back(grant.dataset());
          rows.push_back({analyst.name(), analyst.revoked() ? "revoked" : "active",
                          TimeCell(analyst.create_time()), absl::StrJoin(datasets, ", ")});
        }
        return Tabulate(rows);
      });
}

absl::Status ShowAnalyst(const Invocation& call) {
  return call.Show(call.owner().GetAnalyst(call.Text("NAME")), [](const v1::Analyst& analyst) {
    std::string text =
        absl::StrCat("Analyst ", analyst.name(), " was added at ", TimeCell(analyst.create_time()),
                     ". Its token is ", analyst.revoked() ? "revoked" : "active", ".\n");
    for (const v1::Grant& grant : analyst.grants())
      absl::StrAppend(&text, "\n", DescribeGrant(grant));
    for (const std::string& benchmark : analyst.benchmarks())
      absl::StrAppend(&text, "\nIt has a grant on the benchmark ", benchmark, ".\n");
    return text;
  });
}

absl::Status AddGrant(const Invocation& call) {
  ASSIGN_OR_RETURN(const bool benchmark, IsForABenchmark(call));
  if (benchmark) return GrantBenchmark(call, /*new_analyst=*/false);
  ASSIGN_OR_RETURN(const v1::Policy policy, ReadPolicy(call));
  const auto grant = call.Has("--replace") ? &Owner::ReplaceGrant : &Owner::AddGrant;
  return call.Show((call.owner().*grant)(call.Text("NAME"), call.Text("--dataset"), policy),
                   [](const v1::AddGrantResponse& added) { return DescribeGrant(added.grant()); });
}

absl::Status AddSessions(const Invocation& call) {
  int64_t sessions = 1;
  absl::Status status = call.WithInteger("--sessions", [&](int64_t count) { sessions = count; });
  if (!status.ok()) return status;
  return call.Show(
      call.owner().AddSessions(call.Text("NAME"), call.Text("--dataset"), sessions),
      [](const v1::AddSessionsResponse& added) { return DescribeGrant(added.grant()); });
}

Parameters GrantFlags() {
  return Parameters{Argument("NAME", "The analyst"),
                    {"--dataset", "DATASET", "The dataset of the grant"}} +
         PolicyFlags() + BenchmarkGrantFlags();
}

Parameters AnalystAndDataset() {
  return {Argument("NAME", "The analyst"),
          {"--dataset", "DATASET", "The dataset of the grant", Parameter::kRequired}};
}

}  // namespace

absl::Status RevokeToken(const Invocation& call) {
  const std::string name = call.Text("NAME");
  return call.ShowDone(
      call.owner().RevokeToken(name, call.Text("--competition")),
      absl::StrCat("Revoked the token of ", name, ". `replace-token` lets it back in.\n",
                   call.Has("--competition")
                       ? "Until then it is not ranked, unless the competition has closed.\n"
                       : ""));
}

absl::Status ReplaceToken(const Invocation& call) {
  ASSIGN_OR_RETURN(const std::string token,
                   call.owner().ReplaceToken(call.Text("NAME"), call.Text("--competition")));
  v1::ReplaceTokenResponse response;
  response.set_token(token);
  call.Print(response, DescribeToken(call.Text("NAME"), token) + "The old one has ended.\n");
  return absl::OkStatus();
}

Command AnalystCommands() {
  const Parameter name = Argument("NAME", "The analyst");
  return {
      .name = "analyst",
      .about = "Register analysts and manage their tokens (owner)",
      .commands = {
          {"add", "Register an analyst with a grant on a dataset or a benchmark",
           "holdout analyst add team-a --dataset adult --sessions 2", GrantFlags(), AddAnalyst},
          {"list", "List the analysts", "holdout analyst list", {}, ListAnalysts},
          {"show", "Show an analyst's grants", "holdout analyst show team-a", {name}, ShowAnalyst},
          {"revoke",
           "End an analyst's token",
           "holdout analyst revoke team-a",
           {name},
           RevokeToken},
          {"replace-token",
           "Give an analyst a new token, and end the old one",
           "holdout analyst replace-token team-a",
           {name},
           ReplaceToken},
      }};
}

Command GrantCommands() {
  return {.name = "grant",
          .about = "Give an analyst another dataset or benchmark, or more sessions (owner)",
          .commands = {
              {"add",
               "Grant an analyst another dataset or benchmark, or change its terms on a benchmark",
               "holdout grant add team-a --dataset bank",
               GrantFlags() +
                   Parameters{{"--replace", "", "Replace a grant that has had no answer yet"}},
               AddGrant},
              {"add-sessions", "Let a grant open more sessions",
               "holdout grant add-sessions team-a --dataset adult --sessions 2",
               AnalystAndDataset() + Parameters{{"--sessions", "N", "How many more. Default: 1"}},
               AddSessions},
          }};
}

}  // namespace holdout::cli
