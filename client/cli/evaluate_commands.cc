// The commands that score and compare models on a benchmark.

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/benchmark_flags.h"
#include "client/cli/describe_benchmark.h"
#include "client/cli/file_flags.h"
#include "client/cli/packages.h"
#include "client/cli/score_files.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "holdout/benchmarks.h"
#include "server/base/status.h"
#include "server/wire/terms.h"

namespace holdout::cli {
namespace {

template <typename Reply>
std::string DescribeReply(const Reply& reply, const std::string& heading, bool of_a_run = false) {
  const std::string spending =
      of_a_run ? ""
               : (reply.looks() == 0 ? "This was free. " : "") + DescribeSpending(reply.grant());
  if (reply.scores().empty()) return Wrap(reply.summary());
  return absl::StrCat(Wrap(reply.summary()), "\n", DescribeScores(reply.scores(), heading), "\n",
                      kWhatCertifiedMeans, spending);
}

absl::Status LimitReached() {
  return absl::ResourceExhaustedError("Not all scores were certified.");
}

Parameters FlagsOfPredictions() {
  return Parameters{
             MetricsFlag("Default: the benchmark's"),
             {"--by", "COLUMN", "Also score each segment of this column"},
             {"--precise", "",
              "Give about half the usual width, for a debt of about 2 for each metric"},
             {"--open-only", "", "Give the open scores alone, which is free"},
             {"--prediction", "COLUMN",
              "A column with the model's labels or numbers. Default: their names tell",
              Parameter::kAny},
             {"--threshold", "X", "A number above this predicts the positive class. Default: 0.5"},
             {"--scores", "COLUMN",
              "The file has a score for each item. Only those and the ids are sent"},
             {"--filter", "NAME", "Which filter, reducer, split or prompt, if the log has several"},
             {"--missing-as", "X",
              "What an item without a score counts as. Default: it is refused"}} +
         FileFlags("Your file's column of ids. Default: as in the benchmark");
}

absl::Status Evaluate(const Invocation& call) {
  v1::EvaluateRequest request;
  request.set_benchmark(call.Text("BENCHMARK"));
  RETURN_IF_ERROR(call.Fill(request, {"scores"}));
  if (request.open_only() && call.Has("--certify"))
    return Invalid("Give --certify or --open-only, not both.");
  const Benchmarks benchmarks(call.client());
  ASSIGN_OR_RETURN(
      const bool is_package, IsPackage(call.Text("FILE"), [&]() -> absl::StatusOr<bool> {
        ASSIGN_OR_RETURN(const v1::Benchmark benchmark, benchmarks.Get(request.benchmark()));
        return benchmark.has_features();
      }));
  if (is_package) return SendPackage(call, request.benchmark(), FlagsOfPredictions());
  ASSIGN_OR_RETURN(File file, OpenFile(call, call.Text("FILE")));
  ASSIGN_OR_RETURN(const v1::Benchmark benchmark, benchmarks.Get(request.benchmark()));
  std::vector<std::string> warnings;
  const bool check = call.Has("--check");
  RETURN_IF_ERROR(KeepOnlyScores(
      {call.Text("--scores"), call.Text("--filter"), request.by(), benchmark.id_column(),
       check || benchmark.target_kind() == v1::TARGET_KIND_NONE},
      file, request, warnings));
  if (check) {
    const absl::StatusOr<v1::Score> mean = MeanOfScores(file, request, benchmark.rules());
    if (!mean.ok()) return absl::InvalidArgumentError(Worded(mean.status().message()));
    v1::EvaluateResponse checked;
    *checked.add_scores() = *mean;
    checked.mutable_scores(0)->set_metric(call.Text("--scores"));
    checked.set_summary(absl::StrFormat(
        "The mean of %s is %.6g, over all %d items of the file. Nothing was sent.",
        call.Text("--scores"), checked.scores(0).value(), checked.scores(0).open_rows()));
    checked.mutable_warnings()->Add(warnings.begin(), warnings.end());
    call.Print(checked, Wrap(checked.summary()), &checked.warnings());
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(v1::EvaluateResponse reply, benchmarks.Evaluate(request, file));
  reply.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return PrintEvaluation(call, reply);
}

absl::Status Compare(const Invocation& call) {
  v1::CompareRequest request;
  request.set_benchmark(call.Text("BENCHMARK"));
  request.set_model(call.Text("MODEL"));
  request.set_baseline(call.Text("BASELINE"));
  for (const std::string& typed : call.Texts("--no-worse")) {
    const size_t equals = typed.find('=');
    double margin = 0;
    if (equals == std::string::npos || !absl::SimpleAtod(typed.substr(equals + 1), &margin))
      return BadValue("--no-worse", "a metric and how much worse it may be, as in recall=0.02",
                      typed);
    v1::NoWorse& condition = *request.add_no_worse();
    condition.set_metric(typed.substr(0, equals));
    condition.set_margin(margin);
  }
  RETURN_IF_ERROR(call.Fill(request));
  const absl::StatusOr<v1::CompareResponse> reply = Benchmarks(call.client()).Compare(request);
  if (!reply.ok()) return reply.status();
  call.Print(
      *reply,
      call.Has("--markdown") ? ComparisonInMarkdown(*reply) : DescribeReply(*reply, "DIFFERENCE"),
      &reply->warnings());
  if (reply->has_shown() && !reply->shown()) return absl::OutOfRangeError("Not shown.");
  return reply->unanswered() > 0 ? LimitReached() : absl::OkStatus();
}

}  // namespace

absl::Status PrintEvaluation(const Invocation& call, const v1::EvaluateResponse& reply) {
  call.Print(reply, DescribeReply(reply, "SCORE", reply.has_run()), &reply.warnings());
  return reply.unanswered() > 0 ? LimitReached() : absl::OkStatus();
}

Command EvaluateCommand() {
  return {
      "evaluate", "Store a model on a benchmark, and get its scores with certified intervals",
      "holdout evaluate churn forest.csv --name forest --by region\n"
      "holdout evaluate arc samples_arc.jsonl --scores acc --name my-model\n"
      "holdout evaluate vendors acme/ --name acme",
      Parameters{
          Argument("BENCHMARK", "The benchmark"),
          Argument("FILE",
                   "Predictions, the log of an evaluation tool, or a package where the features "
                   "are secret"),
          {"--name", "MODEL",
           "The name to keep the model under. It is needed unless you pass --open-only"},
          {"--certify", "", "Have the sealed rows vouch for each score. This is the default"},
          {"--replace", "", "Take the name from your earlier model. It refunds nothing"},
          {"--check", "",
           "Only run a package's free trial, or only print the mean of --scores as the tool "
           "reports it"},
          {"--wait", "SECONDS", "How long to wait for a package's run. Default: until it ends"}} +
          FlagsOfPredictions(),
      Evaluate};
}

Command CompareCommand() {
  return {
      "compare",
      "Compare two models on a benchmark. If a verdict is asked for, exit with 5 unless it is "
      "shown",
      "holdout compare churn boosted forest --better-by 0.005\n"
      "holdout compare churn new prod --better-by 0 --no-worse recall=0.02 --by region",
      {Argument("BENCHMARK", "The benchmark"),
       Argument("MODEL", "The model"),
       Argument("BASELINE", "The model that it should beat"),
       {"--better-by", "X", "Ask whether it is better by at least this, on the first metric"},
       {"--no-worse", "METRIC=MARGIN",
        "Ask too whether it is worse by at most this, on all rows and in each segment of --by",
        Parameter::kAny},
       {"--min-segment", "ROWS",
        "Leave segments of fewer rows out of the verdict, unless their open rows show clear harm"},
       MetricsFlag("Default: the benchmark's"),
       {"--by", "COLUMN", "Also compare them in each segment of this column"},
       {"--certify", "", "Certify each difference, for one look each"},
       {"--markdown", "", "Print a comment for a pull request"}},
      Compare};
}

}  // namespace holdout::cli
