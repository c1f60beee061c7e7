// The commands on a benchmark's board.

#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/benchmark_flags.h"
#include "client/cli/describe_benchmark.h"
#include "client/cli/terminal.h"
#include "holdout/benchmarks.h"
#include "server/base/status.h"
#include "server/wire/exports.h"

namespace holdout::cli {
namespace {

absl::Status ShowBoard(const Invocation& call) {
  v1::GetBoardRequest request;
  request.set_benchmark(call.Text("NAME"));
  RETURN_IF_ERROR(call.Fill(request));
  return call.Show(Benchmarks(call.client()).Board(request),
                   [&](const v1::GetBoardResponse& board) {
                     if (call.Has("--csv")) return BoardCsv(board);
                     if (board.entries().empty()) return Wrap(board.summary());
                     return absl::StrCat(Wrap(board.summary()), "\n",
                                         DescribeEntries(board.entries(), board.metric()), "\n",
                                         kWhatCertifiedMeans);
                   });
}

absl::Status RunFinal(const Invocation& call) {
  if (!call.Has("--yes") && isatty(STDIN_FILENO) == 0) {
    return absl::InvalidArgumentError(
        "Nothing can be certified after the final, and there is no terminal to ask at. Pass "
        "--yes.");
  }
  RETURN_IF_ERROR(call.Confirm(absl::StrCat("Spend all that is left of ", call.Text("NAME"), " on ",
                                            absl::StrJoin(call.Texts("MODEL"), ", "),
                                            "? Nothing can be certified afterwards.")));
  v1::RunFinalRequest request;
  request.set_benchmark(call.Text("NAME"));
  for (const std::string& model : call.Texts("MODEL")) request.add_models(model);
  RETURN_IF_ERROR(call.Fill(request));
  return call.Show(Benchmarks(call.client()).Final(request), [](const v1::RunFinalResponse& final) {
    return absl::StrCat(Wrap(final.summary()), "\n",
                        DescribeEntries(final.entries(), final.entries(0).scores(0).metric()),
                        DescribeDifferences(final.differences()), "\n", kWhatCertifiedMeans);
  });
}

absl::Status RankByWins(const Invocation& call) {
  v1::RankModelsRequest request;
  request.set_benchmark(call.Text("NAME"));
  RETURN_IF_ERROR(call.Fill(request));
  return call.Show(Benchmarks(call.client()).Rank(request),
                   [](const v1::RankModelsResponse& ranked) {
                     return absl::StrCat(Wrap(ranked.summary()), "\n",
                                         DescribeEntries(ranked.entries(), ranked.metric()), "\n",
                                         kWhatCertifiedMeans, DescribeSpending(ranked.grant()));
                   });
}

absl::Status ChangeModel(const Invocation& call, std::optional<bool> hidden) {
  v1::UpdateModelRequest request;
  request.set_benchmark(call.Text("NAME"));
  request.set_model(call.Text("MODEL"));
  request.set_new_name(call.Text("NEW"));
  if (hidden) request.set_hidden(*hidden);
  return call.Show(Benchmarks(call.client()).UpdateModel(request), [](const v1::Model& model) {
    return absl::StrCat(model.name(), model.hidden() ? " is hidden" : " is on the board",
                        ". Nothing is refunded.\n");
  });
}

}  // namespace

std::vector<Command> BoardCommands() {
  const Parameter name = Argument("NAME", "The benchmark");
  const Parameter model = Argument("MODEL", "The model");
  return {
      {"board",
       "List the models with their intervals, best first",
       "holdout benchmark board churn",
       {name,
        {"--metric", "NAME", "The metric that ranks the models. Default: the first"},
        {"--by", "COLUMN", "Also show their scores on this column's segments"},
        {"--segment", "VALUE", "Rank the models on this segment of the --by column"},
        {"--csv", "", "Print a row for each score"}},
       ShowBoard},
      {"rank",
       "Show as many wins among the models as a debt allows",
       "holdout benchmark rank churn --metric auc",
       {name,
        {"--metric", "NAME", "The metric that ranks the models. Default: the first"},
        {"--debt", "D", "The most that it may add to the debt. Default: 5"}},
       RankByWins},
      {"final",
       "Score some models on the sealed rows. Nothing can be certified after that (owner)",
       "holdout benchmark final churn boosted --against forest --yes",
       {name,
        {"MODEL", "", "Each model. The fewer there are, the narrower the intervals",
         Parameter::kOneOrMore},
        MetricsFlag("Default: the benchmark's"),
        {"--against", "BASELINE", "Also certify each model's difference from this one"},
        {"--yes", "", "Do not ask at a terminal. Without a terminal, this flag is required"}},
       RunFinal},
      {"rename",
       "Give a model another name (owner)",
       "holdout benchmark rename churn run-17 boosted",
       {name, model, Argument("NEW", "Its new name")},
       [](const Invocation& call) { return ChangeModel(call, std::nullopt); }},
      {"hide",
       "Take a model off the board (owner)",
       "holdout benchmark hide churn run-16",
       {name, model},
       [](const Invocation& call) { return ChangeModel(call, true); }},
      {"unhide",
       "Put a hidden model back on the board (owner)",
       "holdout benchmark unhide churn run-16",
       {name, model},
       [](const Invocation& call) { return ChangeModel(call, false); }},
  };
}

}  // namespace holdout::cli
