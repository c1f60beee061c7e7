#include "server/privacy/accountant.h"

#include <limits>

#include "server/privacy/composition.h"
#include "server/privacy/search.h"

namespace holdout {

double EpsilonSpent(const PrivacyBudget& budget, double sigma, int64_t answers, int64_t used) {
  if (budget.accountant == Accountant::kTight) {
    return ZcdpEpsilon(GaussianRho(budget.rows, sigma, used), budget.delta);
  }
  if (budget.noise == Noise::kLaplace) {
    return StrongComposition(1 / (static_cast<double>(budget.rows) * sigma), used, budget.delta);
  }
  const double beta = budget.delta / (2 * static_cast<double>(answers));
  return StrongComposition(GaussianAlpha(budget.rows, sigma, beta), used, budget.delta / 2);
}

bool Fits(const PrivacyBudget& budget, double sigma, int64_t answers) {
  return EpsilonSpent(budget, sigma, answers, answers) <= budget.epsilon;
}

int64_t MaxAnswers(const PrivacyBudget& budget, double sigma) {
  constexpr int64_t kExactInDouble = int64_t{1} << 53;
  return GreatestThatFits(kExactInDouble,
                          [&](int64_t answers) { return Fits(budget, sigma, answers); });
}

double MinSigma(const PrivacyBudget& budget, int64_t answers) {
  const auto fits = [&](double sigma) { return Fits(budget, sigma, answers); };
  const double sigma = LeastThatHolds(1e-15, 1e9, fits);
  return fits(sigma) ? sigma : std::numeric_limits<double>::infinity();
}

}  // namespace holdout
