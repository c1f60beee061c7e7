#include "server/policy/plan.h"

#include <algorithm>
#include <cmath>

#include "server/base/status.h"
#include "server/policy/advice.h"
#include "server/policy/check.h"
#include "server/policy/cost.h"
#include "server/policy/kind.h"
#include "server/policy/model.h"
#include "server/policy/resolve.h"
#include "server/privacy/baselines.h"
#include "server/privacy/search.h"

namespace holdout {
namespace {

void AddBaselines(const Setting& setting, v1::Plan& plan) {
  const v1::Policy& policy = plan.policy();
  const int64_t answers = std::llround(
      std::min<double>(CountInAll(policy, setting, policy.max_answers()), kMaxAnswers));
  const double beta = 1 - policy.confidence();
  const auto if_any = [&](void (v1::Plan::*set)(double), double width) {
    if (width < 1) (plan.*set)(width);
  };
  if_any(&v1::Plan::set_non_adaptive_half_width, NonAdaptiveWidth(plan.rows(), answers, beta));
  if_any(&v1::Plan::set_split_half_width, SplitWidth(plan.rows(), answers, beta));
  const auto jung = [&](double sigma) { return JungWidth(plan.rows(), sigma, answers, beta); };
  if_any(&v1::Plan::set_best_jung_half_width, jung(ArgMin(1e-8, 1, jung)));
  if (policy.has_sigma() && !KindOf(policy).laplace) {
    if_any(&v1::Plan::set_jung_half_width, jung(policy.sigma()));
  }
  if (policy.has_sigma() && !policy.pooled()) {
    v1::Policy counted;
    counted.set_mechanism(v1::MECHANISM_GUESS_AND_CHECK);
    counted.set_max_answers(answers);
    counted.set_confidence(policy.confidence());
    const absl::StatusOr<v1::Policy> solved = ResolvePolicy(counted, {plan.rows()});
    if (solved.ok() && solved->has_half_width())
      plan.set_guess_and_check_half_width(solved->half_width());
  }
  plan.set_splitting_is_better(
      plan.has_split_half_width() &&
      (!policy.has_half_width() || plan.split_half_width() < policy.half_width()));
}

void AddNarrowest(const v1::Policy& requested, const Setting& setting, v1::Plan& plan) {
  v1::Policy policy = plan.policy();
  if (!requested.has_threshold()) policy.clear_threshold();
  policy.set_sigma(NarrowestSigma(policy, setting, 1e-9));
  const double width = HalfWidth(policy, setting);
  if (!(width < 1) || (policy.has_half_width() && width > 1.001 * policy.half_width())) return;
  v1::Narrowest& narrowest = *plan.mutable_narrowest();
  narrowest.set_sigma(policy.sigma());
  narrowest.set_epsilon(SessionEpsilon(policy, setting.rows));
  narrowest.set_half_width(width);
}

void AddAccountants(v1::Plan& plan) {
  v1::Policy policy = plan.policy();
  for (const v1::Accountant accountant : {v1::ACCOUNTANT_STRONG, v1::ACCOUNTANT_TIGHT}) {
    policy.set_accountant(accountant);
    const PrivacyBudget budget = ToPrivacyBudget(policy, plan.rows());
    v1::AccountantPlan& allowed = *plan.add_accountants();
    allowed.set_accountant(accountant);
    allowed.set_epsilon(SessionEpsilon(policy, plan.rows()));
    allowed.set_least_sigma(MinSigma(budget, PricedStepsOf(policy)));
    const int64_t most = CountWithinBudget(policy, plan.rows(), policy.sigma());
    if (KindOf(policy).guesses) {
      allowed.set_max_corrections(most);
    } else {
      allowed.set_max_answers(
          HasModel(policy) && most >= PricedStepsOf(policy) ? policy.max_answers() : most);
    }
  }
}

void AddArbitrary(const v1::Policy& policy, int64_t rows, v1::ModelPlan& compared) {
  v1::Policy arbitrary;
  arbitrary.set_mechanism(v1::MECHANISM_GAUSSIAN);
  arbitrary.set_accountant(v1::ACCOUNTANT_TIGHT);
  arbitrary.set_epsilon(kMaxEpsilon);
  arbitrary.set_max_sessions(1);
  arbitrary.set_confidence(policy.confidence());
  arbitrary.set_max_answers(policy.max_answers());
  if (policy.has_half_width()) {
    arbitrary.set_half_width(policy.half_width());
    if (const auto needed = RowsNeeded(arbitrary, 0)) compared.set_arbitrary_rows(*needed);
  }
  arbitrary.set_sigma(NarrowestSigma(arbitrary, {rows}, 1e-9));
  if (const double width = HalfWidth(arbitrary, {rows}); width < 1)
    compared.set_arbitrary_half_width(width);
}

// A conservative run is an ordinary session of its depth's answers, at its best within the budget.
void AddHosted(v1::Policy policy, int64_t rows, v1::ModelPlan& compared) {
  if (policy.has_sigma()) {
    policy.set_max_answers(
        std::min(policy.max_answers(), policy.analyst_model().depth() * DimOf(policy)));
    policy.clear_analyst_model();
    policy.set_sigma(NarrowestSigma(policy, {rows},
                                    MinSigma(ToPrivacyBudget(policy, rows), policy.max_answers())));
  }
  compared.set_hosted_answers(policy.max_answers());
  if (const double width = HalfWidth(policy, {rows}); width < 1)
    compared.set_hosted_half_width(width);
}

void AddModel(v1::Plan& plan) {
  const v1::Policy& policy = plan.policy();
  v1::ModelPlan& compared = *plan.mutable_model();
  plan.set_depth(policy.analyst_model().depth());
  AddHosted(policy, plan.rows(), compared);
  AddArbitrary(policy, plan.rows(), compared);
  if (!policy.has_half_width()) return;
  if (!policy.has_sigma()) {
    compared.set_paper_step(policy.half_width() / (2 * static_cast<double>(plan.rows())));
    return;
  }
  compared.set_paper_sigma(
      PaperSigma(policy.half_width(), policy.max_answers(), 1 - policy.confidence()));
  compared.set_paper_state_epsilon(PaperStateEpsilon(plan.rows(), compared.paper_sigma(),
                                                     plan.depth(), DimOf(policy), policy.delta()));
}

}  // namespace

absl::StatusOr<v1::Plan> MakePlan(const v1::Policy& requested, std::optional<int64_t> rows,
                                  std::optional<double> total_epsilon) {
  RETURN_IF_ERROR(CheckPolicy(requested));
  RETURN_IF_ERROR(CheckTotal(requested, total_epsilon));
  if (AwaitsARun(requested)) {
    return Invalid(
        "The width of --mechanism rounding depends on the analyst. Plan for one with "
        "--analyst-model progressive:...");
  }
  if (rows && (*rows < 1 || *rows > kMaxRows)) {
    return Invalid("--rows must be from 1 to %d, not %d.", kMaxRows, *rows);
  }
  Setting setting = SettingOf(requested, rows.value_or(0), total_epsilon);
  if (!rows) {
    if (!requested.has_half_width()) {
      return Invalid("Give --rows, or a --half-width for which to find the rows.");
    }
    if (!requested.has_max_answers()) {
      return Invalid("Give two of --rows, --answers and --half-width, and get the third.");
    }
    rows = RowsNeeded(requested, setting.pool_rho);
    if (!rows) {
      return Invalid("No number of rows up to 1e10 gives this policy a half-width of %g.%s",
                     requested.half_width(),
                     requested.pooled()
                         ? " A pool's width is set by its cap: use a smaller --total-epsilon."
                         : "");
    }
    setting.rows = *rows;
  }
  v1::Plan plan;
  plan.set_rows(setting.rows);
  ASSIGN_OR_RETURN(*plan.mutable_policy(), ResolvePolicy(requested, setting));
  plan.set_guarantee(plan.policy().has_half_width() ? GuaranteeOf(plan.policy())
                                                    : v1::GUARANTEE_NONE);
  if (HasModel(requested)) AddModel(plan);
  AddBaselines(setting, plan);
  if (plan.policy().has_sigma()) {
    AddNarrowest(requested, setting, plan);
    AddAccountants(plan);
  }
  const auto warn = [&](const Warnings& warnings) {
    plan.mutable_warnings()->Add(warnings.begin(), warnings.end());
  };
  warn(NoiseWarnings(plan.policy(), setting.rows));
  warn(CountedWarnings(plan.policy()));
  warn(ModelWarnings(plan.policy(), setting.rows));
  if (requested.pooled() && !plan.policy().has_half_width())
    warn(WidthWarnings(plan.policy(), setting));
  if (total_epsilon) warn(CapWarnings(plan.policy(), setting.rows, *total_epsilon));
  return plan;
}

}  // namespace holdout
