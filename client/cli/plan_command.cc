#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/benchmark_flags.h"
#include "client/cli/describe.h"
#include "client/cli/describe_benchmark.h"
#include "client/cli/policy_flags.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/wording.h"
#include "server/plan/plans.h"
#include "server/wire/benchmark_rules.h"
#include "server/wire/policies.h"
#include "server/wire/terms.h"

namespace holdout::cli {
namespace {

std::string DescribeComparison(const v1::Plan& plan) {
  const v1::Policy& policy = plan.policy();
  Rows rows = {{"HALF-WIDTH", "METHOD"},
               {FigureCell(policy.has_half_width(), policy.half_width()), "This policy"}};
  if (plan.has_narrowest()) {
    const v1::Narrowest& narrowest = plan.narrowest();
    rows.push_back(
        {FigureCell(true, narrowest.half_width()),
         absl::StrFormat("This mechanism at its best, --sigma %.3g, which costs epsilon %.3g",
                         RoundedUp(narrowest.sigma()), RoundedUp(narrowest.epsilon()))});
  }
  if (plan.has_model()) {
    const v1::ModelPlan& model = plan.model();
    rows.push_back({FigureCell(model.has_hosted_half_width(), model.hosted_half_width()),
                    absl::StrCat("This analyst as a hosted run, in a grant of --answers ",
                                 model.hosted_answers())});
    rows.push_back(
        {FigureCell(model.has_arbitrary_half_width(), model.arbitrary_half_width()),
         absl::StrCat("An arbitrary analyst, at best",
                      model.has_arbitrary_rows() ? ". To match this policy it needs " +
                                                       Count(model.arbitrary_rows(), "row")
                                                 : "")});
  }
  for (const v1::Policy& other : plan.alternatives()) {
    rows.push_back(
        {FigureCell(true, other.half_width()),
         absl::StrCat(
             "--mechanism ", ChoiceName(*v1::Mechanism_descriptor(), other.mechanism()),
             other.has_sigma() ? absl::StrFormat(" --sigma %.3g", RoundedUp(other.sigma())) : "",
             other.has_max_corrections() ? ", which needs a guess" : "",
             other.has_sigma() ? "" : (other.has_max_corrections() ? " and" : ", which"),
             other.has_sigma() ? "" : " protects no row")});
  }
  if (plan.has_jung_half_width()) {
    rows.push_back(
        {FigureCell(true, plan.jung_half_width()), "This policy by the bound of Jung et al."});
  }
  rows.push_back({FigureCell(plan.has_best_jung_half_width(), plan.best_jung_half_width()),
                  "Gaussian noise at its best by the bound of Jung et al."});
  rows.push_back({FigureCell(plan.has_split_half_width(), plan.split_half_width()),
                  "Splitting: exact answers, each from its own share of the rows"});
  rows.push_back({FigureCell(plan.has_non_adaptive_half_width(), plan.non_adaptive_half_width()),
                  "Exact answers, only if all queries are fixed in advance"});
  if (!plan.splitting_is_better()) return Tabulate(rows);
  const bool at_any_sigma =
      !plan.has_narrowest() || plan.split_half_width() < plan.narrowest().half_width();
  return absl::StrCat(Tabulate(rows), "\nSplitting the sample would serve better than ",
                      at_any_sigma ? "this mechanism" : "this sigma",
                      ", unless the rows must stay private.\n");
}

std::string DescribePaper(const v1::ModelPlan& model) {
  if (model.has_paper_step()) {
    return absl::StrFormat("\nFor this accuracy, Zrnic and Hardt round to steps of %.3g.\n",
                           model.paper_step());
  }
  if (!model.has_paper_sigma()) return "";
  return absl::StrCat(
      "\n",
      Wrap(absl::StrFormat("For this accuracy on the sample, Zrnic and Hardt set sigma to %.3g. "
                           "By their Lemmas 4 and 6, the state then has epsilon %.3g.",
                           model.paper_sigma(), model.paper_state_epsilon())));
}

std::string DescribeAccountants(const v1::Plan& plan) {
  if (plan.accountants().empty()) return "";
  const bool corrections = plan.policy().has_max_corrections();
  Rows rows = {{"ACCOUNTANT", "EPSILON OF THIS POLICY", "LEAST SIGMA",
                corrections ? "MOST CORRECTIONS AT THIS SIGMA" : "MOST ANSWERS AT THIS SIGMA"}};
  for (const v1::AccountantPlan& each : plan.accountants()) {
    rows.push_back({ChoiceName(*v1::Accountant_descriptor(), each.accountant()),
                    FigureCell(true, each.epsilon()), FigureCell(true, each.least_sigma()),
                    absl::StrCat(corrections ? each.max_corrections() : each.max_answers())});
  }
  return absl::StrCat("\n", Tabulate(rows));
}

absl::Status PlanABenchmark(const Invocation& call) {
  Parameters others = PolicyFlags() + PoolFlags();
  std::erase_if(others, [](const Parameter& flag) { return flag.name == "--confidence"; });
  if (const Parameter* stray = call.AnyOf(others))
    return absl::InvalidArgumentError(stray->name + " does not apply to a benchmark.");
  v1::PlanBenchmarkRequest request;
  RETURN_IF_ERROR(call.Fill(*request.mutable_rules()));
  RETURN_IF_ERROR(call.Fill(request));
  const absl::StatusOr<v1::PlanBenchmarkResponse> plan = PlanBenchmark(request);
  if (!plan.ok()) return {plan.status().code(), Worded(plan.status().message())};
  call.Print(*plan, absl::StrCat("A benchmark of ", Count(request.rows(), "row"), " has ",
                                 plan->open_rows(), " open and ", plan->sealed_rows(),
                                 " sealed.\n\n", DescribeForecasts(plan->forecasts())));
  return absl::OkStatus();
}

Parameters FlagsOfABenchmark() {
  return Parameters{
             {"--benchmark", "", "Plan a benchmark, in place of a session"},
             {"--positives", "SHARE",
              "The share of a benchmark's rows that is in the positive class. Default: 0.5"}} +
         BenchmarkPlanFlags();
}

absl::Status Plan(const Invocation& call) {
  if (call.AnyOf(FlagsOfABenchmark()) != nullptr) return PlanABenchmark(call);
  v1::MakePlanRequest request;
  ASSIGN_OR_RETURN(*request.mutable_policy(), ReadPolicy(call));
  RETURN_IF_ERROR(call.Fill(request));
  absl::StatusOr<v1::MakePlanResponse> reply = MakePlan(request);
  if (!reply.ok()) return {reply.status().code(), Worded(reply.status().message())};
  WordWarnings(*reply);
  const v1::Plan* plan = &reply->plan();
  const bool rows = request.has_rows();
  call.Print(
      *plan,
      absl::StrCat(rows ? "On " : "It takes ", Count(plan->rows(), "row"), rows ? ", a" : ". A",
                   plan->policy().analyst_model().kind() == v1::MODEL_KIND_CONTINUOUS_B
                       ? " hosted run stands for "
                       : " grant has ",
                   DescribePolicy(plan->policy()), "\n", DescribeComparison(*plan),
                   DescribePaper(plan->model()), DescribeAccountants(*plan),
                   "\nIf you only need to score models, --benchmark plans narrower intervals that "
                   "protect no row.\n"),
      &plan->warnings(), /*flatten=*/"policy");
  return absl::OkStatus();
}

}  // namespace

Command PlanCommand() {
  return {"plan",
          "Forecast how wide the intervals of a session or a benchmark will be. It needs no server",
          "holdout plan --rows 100000 --half-width 0.05",
          Parameters{{"--rows", "N",
                      "The number of rows. Default: as many as --answers and --half-width need"}} +
              PolicyFlags() + PoolFlags() + FlagsOfABenchmark(),
          Plan,
          {},
          /*uses_login=*/false};
}

}  // namespace holdout::cli
