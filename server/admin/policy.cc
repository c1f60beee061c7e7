#include "server/admin/policy.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/access/budget.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/mechanism/gaussian.h"
#include "server/privacy/accountant.h"

namespace holdout {
namespace {

constexpr double kMaxEpsilon = 1e6;
constexpr int64_t kMaxAnswers = int64_t{1} << 53;
constexpr int64_t kMaxSessions = 1'000'000;

// Past this, one answer in twenty is off by more than a tenth of its whole range.
constexpr double kUsefulSigma = 0.05;

// To three digits, and never below `value`, so that the figure works when it is typed back in.
double RoundedUp(double value) {
  const double step = std::pow(10, std::floor(std::log10(value)) - 2);
  return (std::floor(value / step) + 1) * step;
}

v1::Policy Defaults() {
  v1::Policy policy;
  policy.set_mechanism(v1::MECHANISM_GAUSSIAN);
  policy.set_accountant(v1::ACCOUNTANT_STRONG);
  policy.set_epsilon(1);
  policy.set_delta(1e-6);
  policy.set_max_answers(100);
  policy.set_sessions(1);
  return policy;
}

absl::Status DoesNotFit(const PrivacyBudget& budget, double sigma, int64_t answers) {
  const int64_t fewer = MaxAnswers(budget, sigma);
  const double more_noise = MinSigma(budget, answers);
  std::vector<std::string> remedies;
  if (fewer > 0) remedies.push_back(absl::StrCat("--answers ", fewer));
  if (std::isfinite(more_noise))
    remedies.push_back(absl::StrCat("--sigma ", RoundedUp(more_noise)));
  remedies.emplace_back("a larger --epsilon");
  return Invalid("%s at sigma %g on %s would cost epsilon %.4g, which is more than %g. Use %s.",
                 Count(answers, "answer"), sigma, Count(budget.rows, "row"),
                 EpsilonSpent(budget, sigma, answers, answers), budget.epsilon,
                 absl::StrJoin(remedies, " or "));
}

}  // namespace

double SamplingError(int64_t rows) { return 0.5 / std::sqrt(static_cast<double>(rows)); }

absl::Status CheckEpsilon(absl::string_view flag, double epsilon) {
  if (epsilon > 0 && epsilon <= kMaxEpsilon) return absl::OkStatus();
  return Invalid("%s must be a number above 0 and at most %g, not %g.", flag, kMaxEpsilon, epsilon);
}

absl::Status CheckPolicy(const v1::Policy& requested) {
  if (!v1::Mechanism_IsValid(requested.mechanism())) return Invalid("The mechanism is unknown.");
  if (!v1::Accountant_IsValid(requested.accountant())) return Invalid("The accountant is unknown.");
  if (requested.has_epsilon()) RETURN_IF_ERROR(CheckEpsilon("--epsilon", requested.epsilon()));
  if (requested.has_delta() && !(requested.delta() > 0 && requested.delta() < 1)) {
    return Invalid("--delta must be a number above 0 and below 1, not %g.", requested.delta());
  }
  if (requested.has_sigma() && !(requested.sigma() > 0 && std::isfinite(requested.sigma()))) {
    return Invalid("--sigma must be a finite number above 0, not %g.", requested.sigma());
  }
  if (requested.has_max_answers() &&
      (requested.max_answers() < 1 || requested.max_answers() > kMaxAnswers)) {
    return Invalid("--answers must be from 1 to %d, not %d.", kMaxAnswers, requested.max_answers());
  }
  if (requested.has_sessions() &&
      (requested.sessions() < 1 || requested.sessions() > kMaxSessions)) {
    return Invalid("A grant has from 1 to %d sessions (--sessions), not %d.", kMaxSessions,
                   requested.sessions());
  }
  return absl::OkStatus();
}

v1::Policy Inherit(const v1::Policy& inherited, const v1::Policy& requested) {
  v1::Policy policy = inherited;
  if (requested.has_sigma() || requested.has_max_answers()) {
    policy.clear_sigma();
    policy.clear_max_answers();
  }
  policy.MergeFrom(requested);
  return policy;
}

absl::StatusOr<v1::Policy> ResolvePolicy(const v1::Policy& requested, int64_t rows) {
  RETURN_IF_ERROR(CheckPolicy(requested));
  v1::Policy policy = Inherit(Defaults(), requested);
  policy.DiscardUnknownFields();
  const PrivacyBudget budget = ToPrivacyBudget(policy, rows);
  if (!policy.has_sigma()) policy.set_sigma(MinSigma(budget, policy.max_answers()));
  if (policy.sigma() > GaussianMechanism::MaxSigma(rows)) {
    return Invalid(
        "This policy has noise of sigma %g, more than the %g that can be drawn on %s. Use a larger "
        "--epsilon, fewer --answers or a smaller --sigma.",
        policy.sigma(), GaussianMechanism::MaxSigma(rows), Count(rows, "row"));
  }
  if (!policy.has_max_answers()) {
    policy.set_max_answers(std::max<int64_t>(MaxAnswers(budget, policy.sigma()), 1));
  }
  if (!Fits(budget, policy.sigma(), policy.max_answers())) {
    return DoesNotFit(budget, policy.sigma(), policy.max_answers());
  }
  return policy;
}

std::vector<std::string> NoiseWarnings(const v1::Policy& policy, int64_t rows) {
  if (policy.sigma() <= kUsefulSigma) return {};
  const PrivacyBudget budget = ToPrivacyBudget(policy, rows);
  const int64_t answers = policy.max_answers();
  const double least_sigma = MinSigma(budget, answers);

  std::vector<std::string> remedies;
  if (const int64_t fewer = MaxAnswers(budget, kUsefulSigma); fewer > 0) {
    remedies.push_back(least_sigma <= kUsefulSigma ? absl::StrCat("--sigma ", kUsefulSigma)
                                                   : absl::StrCat("--answers ", fewer));
  }
  if (least_sigma > kUsefulSigma) {
    const double epsilon = EpsilonSpent(budget, kUsefulSigma, answers, answers);
    if (epsilon < kMaxEpsilon) {
      remedies.push_back(absl::StrCat("--epsilon ", RoundedUp(epsilon), " (a weaker guarantee)"));
    }
    remedies.push_back(absl::StrFormat(
        "%.0f rows", std::ceil(static_cast<double>(rows) * least_sigma / kUsefulSigma)));
  }
  std::string warning = absl::StrFormat(
      "with noise of %.3g, answers are nearly useless: one in twenty is off by more than %.3g "
      "times its range. To bring the noise down to %g, use %s.",
      policy.sigma(), 1.96 * policy.sigma(), kUsefulSigma, absl::StrJoin(remedies, ", or "));
  if (budget.accountant == Accountant::kStrong) {
    PrivacyBudget tight = budget;
    tight.accountant = Accountant::kTight;
    absl::StrAppendFormat(&warning,
                          " --accountant tight gives the same guarantee with noise of %.3g.",
                          MinSigma(tight, answers));
  }
  return {warning};
}

}  // namespace holdout
