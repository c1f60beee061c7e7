#include "server/privacy/composition.h"

#include <algorithm>
#include <cmath>

#include "server/privacy/search.h"

namespace holdout {

double GaussianRho(int64_t rows, double sigma, int64_t answers) {
  const double noise_in_rows = static_cast<double>(rows) * sigma;
  return static_cast<double>(answers) / (2 * noise_in_rows * noise_in_rows);
}

double ZcdpEpsilon(double rho, double delta) {
  if (rho == 0) return 0;
  // With x the Renyi order less one, the bound's derivative vanishes where rho x^2 + ln(1 + x) is
  // ln(1/delta). Every x gives a true bound, so an inexact root can only overstate epsilon.
  const double confidence = -std::log(delta);
  const double x = LeastThatHolds(
      1e-6, 1e12, [&](double at) { return rho * at * at + std::log1p(at) >= confidence; });
  return std::max((1 + x) * rho - std::log1p(1 / x) + (confidence - std::log1p(x)) / x, 0.0);
}

double ZcdpRho(double epsilon, double delta) {
  return LeastThatHolds(1e-300, 1e9, [&](double rho) { return ZcdpEpsilon(rho, delta) > epsilon; });
}

double GaussianAlpha(int64_t rows, double sigma, double beta, int64_t answers) {
  const double lemma10 = std::sqrt(2 * std::log(1.25 / beta) * static_cast<double>(answers)) /
                         (static_cast<double>(rows) * sigma);
  return std::max(lemma10, ZcdpEpsilon(GaussianRho(rows, sigma, answers), beta));
}

double StrongComposition(double alpha, int64_t steps, double slack) {
  if (steps == 0) return 0;
  const auto k = static_cast<double>(steps);
  const double strong = std::sqrt(-2 * k * std::log(slack)) * alpha + k * alpha * std::expm1(alpha);
  return std::min(k * alpha, strong);
}

}  // namespace holdout
