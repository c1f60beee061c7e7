// The commands that make and manage a benchmark.

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/benchmark_flags.h"
#include "client/cli/describe.h"
#include "client/cli/describe_benchmark.h"
#include "client/cli/feature_flags.h"
#include "client/cli/file_flags.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "holdout/benchmarks.h"
#include "server/base/status.h"
#include "server/wire/csv.h"

namespace holdout::cli {
namespace {

absl::Status CreateBenchmark(const Invocation& call) {
  v1::BenchmarkRules rules;
  RETURN_IF_ERROR(call.Fill(rules));
  const absl::StatusOr<File> file = OpenFile(call, call.Text("FILE"));
  if (!file.ok()) return file.status();
  ASSIGN_OR_RETURN(const SecretFeatures secret, OpenFeatures(call));
  const Benchmarks benchmarks(call.client());
  const std::string name = call.Text("NAME");
  ASSIGN_OR_RETURN(auto created, benchmarks.Create(name, rules, *file));
  const absl::StatusOr<v1::SetFeaturesResponse> set = SendFeatures(call, secret);
  if (!set.ok()) {
    benchmarks.Delete(name).IgnoreError();  // So that the mended command can be run again.
    return set.status();
  }
  const bool of_scores = created.benchmark().target_kind() == v1::TARGET_KIND_NONE;
  std::string next = absl::StrCat("\nNext: holdout evaluate ", name, " FILE --name MODEL",
                                  of_scores ? " --scores COLUMN\n" : "\n");
  if (set->has_features()) {
    ASSIGN_OR_RETURN(*created.mutable_benchmark(), benchmarks.Get(name));
    created.mutable_benchmark()->clear_grants();
    created.mutable_warnings()->MergeFrom(set->warnings());
    next = absl::StrCat("\n", Wrap(set->note()), "\nNext: holdout runner add NAME --benchmark ",
                        name, "\n");
  }
  call.Print(created.benchmark(), DescribeBenchmark(created.benchmark()) + next,
             &created.warnings());
  return absl::OkStatus();
}

absl::Status ReviseBenchmark(const Invocation& call) {
  v1::ReviseBenchmarkRequest request;
  request.set_benchmark(call.Text("NAME"));
  RETURN_IF_ERROR(call.Fill(request));
  request.set_validate_only(!call.Has("--yes"));
  ASSIGN_OR_RETURN(const File file, OpenFile(call, call.Text("FILE")));
  ASSIGN_OR_RETURN(const SecretFeatures secret, OpenFeatures(call));
  const Benchmarks benchmarks(call.client());
  ASSIGN_OR_RETURN(v1::ReviseBenchmarkResponse revision, benchmarks.Revise(request, file));
  std::string text = Wrap(revision.summary());
  if (!revision.applied() && isatty(STDIN_FILENO) != 0) {
    ClearProgress();
    std::cerr << PrintableLines(std::exchange(text, ""));
    RETURN_IF_ERROR(call.Confirm("Make this edition?"));
    request.set_validate_only(false);
    request.set_edition(revision.edition() - 1);
    ASSIGN_OR_RETURN(revision, benchmarks.Revise(request, file));
  }
  if (revision.applied()) {
    const absl::StatusOr<v1::SetFeaturesResponse> set = SendFeatures(call, secret);
    if (!set.ok())
      return Invalid(
          "The edition was made, but it has no features. Give them to `holdout benchmark update`. "
          "%s",
          set.status().message());
    ASSIGN_OR_RETURN(const v1::Benchmark benchmark, benchmarks.Get(request.benchmark()));
    if (benchmark.has_features()) {
      text += Wrap(absl::StrCat(
          secret.features ? ""
                          : "No package can run until `holdout benchmark update` is given the "
                            "--features of this edition. ",
          "`holdout runs rerun ", request.benchmark(), "` runs the stored packages on it."));
    }
  }
  call.Print(
      revision,
      text + (revision.applied() ? absl::StrCat(request.benchmark(), " is now at edition ",
                                                revision.edition(), ".\n")
                                 : "Nothing was changed. Pass --yes to make this edition.\n"),
      &revision.warnings());
  return absl::OkStatus();
}

absl::Status ListBenchmarks(const Invocation& call) {
  return call.ShowAll(
      Benchmarks(call.client()).List(), &v1::ListBenchmarksResponse::mutable_benchmarks,
      [](const std::vector<v1::Benchmark>& benchmarks) {
        Rows rows = {{"BENCHMARK", "ROWS", "METRICS", "SCORES", "FINAL", "CREATED"}};
        for (const v1::Benchmark& each : benchmarks) {
          rows.push_back({each.name(), absl::StrCat(each.open_rows() + each.sealed_rows()),
                          absl::StrJoin(each.rules().metrics(), ", "),
                          absl::StrCat(each.purse().scores()),
                          each.purse().closed() ? "run" : "not run", TimeCell(each.create_time())});
        }
        return Tabulate(rows);
      });
}

absl::Status ShowBenchmark(const Invocation& call) {
  return call.Show(Benchmarks(call.client()).Get(call.Text("NAME")), DescribeBenchmark);
}

absl::Status PrintItems(const Invocation& call) {
  const Benchmarks benchmarks(call.client());
  ASSIGN_OR_RETURN(const v1::Benchmark benchmark, benchmarks.Get(call.Text("NAME")));
  return call.Show(
      benchmarks.ListItems(call.Text("NAME")), [&](const v1::ListItemsResponse& items) {
        std::string csv = CsvCell(benchmark.id_column()) + ",open\n";
        for (int i = 0; i < items.ids_size(); ++i)
          absl::StrAppend(&csv, CsvCell(items.ids(i)), items.open(i) ? ",true\n" : ",false\n");
        return csv;
      });
}

absl::Status UpdateBenchmark(const Invocation& call) {
  v1::UpdateBenchmarkRequest request;
  request.set_benchmark(call.Text("NAME"));
  RETURN_IF_ERROR(call.Fill(request, {"publish_board"}));
  const bool publish = call.Has("--publish-board");
  if (publish != call.Has("--withdraw-board")) request.set_publish_board(publish);
  ASSIGN_OR_RETURN(const SecretFeatures secret, OpenFeatures(call));
  if (!request.has_publish_board() && (publish || (!request.has_surprises() && secret.empty())))
    return Invalid(
        "Give --surprises, a flag about the features, or one of --publish-board and "
        "--withdraw-board.");
  ASSIGN_OR_RETURN(const v1::SetFeaturesResponse set, SendFeatures(call, secret));
  ASSIGN_OR_RETURN(const v1::Benchmark benchmark, Benchmarks(call.client()).Update(request));
  call.Print(
      benchmark,
      absl::StrCat("An analyst's limit is ", Count(benchmark.rules().surprises(), "surprise"),
                   ". The board is ",
                   benchmark.rules().publish_board() ? "on the server's page, if it has one.\n"
                                                     : "not published.\n",
                   secret.empty() ? "" : Wrap(set.note())),
      &set.warnings());
  return absl::OkStatus();
}

absl::Status DeleteBenchmark(const Invocation& call) {
  const std::string name = call.Text("NAME");
  RETURN_IF_ERROR(call.Confirm("Erase the rows and the models of " + name + " for good?"));
  return call.ShowDeleted(Benchmarks(call.client()).Delete(name));
}

}  // namespace

Parameters BenchmarkGrantFlags() {
  return {{"--benchmark", "BENCHMARK", "The benchmark of the grant"},
          Choice("--role", Choices(*v1::Role_descriptor()),
                 "A writer sees no score, a reader sends no model, and a submitter sees only its "
                 "own. Default: analyst, or submitter where the features are secret"),
          {"--surprises", "N", "Its own limit on the benchmark. Default: the benchmark's"}};
}

absl::Status GrantBenchmark(const Invocation& call, bool new_analyst) {
  v1::GrantBenchmarkRequest request;

  request.set_analyst(call.Text("NAME"));
  request.set_new_analyst(new_analyst);
  RETURN_IF_ERROR(call.Fill(request));
  return call.Show(
      Benchmarks(call.client()).Grant(request), [&](const v1::GrantBenchmarkResponse& granted) {
        const v1::BenchmarkGrant& grant = granted.grant();
        return absl::StrCat(grant.analyst(), " has the role ",
                            ChoiceName(*v1::Role_descriptor(), grant.role()), " on ",
                            request.benchmark(), ". ", DescribeSpending(grant),
                            new_analyst ? DescribeToken(grant.analyst(), granted.token()) : "");
      });
}

Command BenchmarkCommands() {
  const Parameter name = Argument("NAME", "The benchmark");
  const Parameters features =
      FeatureFlags() +
      Parameters{{"--data-checked", "",
                  "Take the features although a column of them looks like the target"}};
  Command group = {
      .name = "benchmark",
      .about = "Keep a test set that decides which model is better",
      .commands = {
          {"create", "Make a benchmark from a file (owner)",
           "holdout benchmark create churn test.csv --metric auc --metric log-loss",
           Parameters{name,
                      Argument("FILE", "Ids, usually a target, and any columns of segments")} +
               BenchmarkFlags() + features + FileFlags("The column of ids. Default: found by name"),
           CreateBenchmark},
          {"revise", "Make a new edition, with rows added, dropped or corrected (owner)",
           "holdout benchmark revise churn corrected.csv --yes",
           Parameters{
               name,
               Argument("FILE", "The whole new table"),
               {"--fresh", "", "Open all earlier rows, and seal the new ones under a new purse"},
               {"--yes", "", "Make the edition. Without this, it only says what would change"},
               {"--ignore", "COLUMN",
                "A new column that is no weight and marks no split, although it looks so",
                Parameter::kAny}} +
               RowFlags() + features + FileFlags("The column of ids. Default: as before"),
           ReviseBenchmark},
          {"list",
           "List the benchmarks that you may use",
           "holdout benchmark list",
           {},
           ListBenchmarks},
          {"show",
           "Show a benchmark's rules, and who has spent what",
           "holdout benchmark show churn",
           {name},
           ShowBenchmark},
          {"ids",
           "Print a benchmark's ids as CSV, and say which of them are open",
           "holdout benchmark ids churn > ids.csv",
           {name},
           PrintItems},
          {"update",
           "Change the analysts' limits or the secret features, or publish the board (owner)",
           "holdout benchmark update churn --surprises 20",
           Parameters{name,
                      {"--surprises", "N",
                       "The budget, in surprises, of each analyst who has no limit of their own"},
                      {"--publish-board", "", "Show the board to anyone on the server's page"},
                      {"--withdraw-board", "", "Take the board off the server's page"}} +
               features,
           UpdateBenchmark},
          {"delete",
           "Erase the rows and the models (owner)",
           "holdout benchmark delete churn",
           {name, YesFlag()},
           DeleteBenchmark},
      }};
  for (const Command& command : BoardCommands()) group.commands.push_back(command);
  return group;
}

}  // namespace holdout::cli
