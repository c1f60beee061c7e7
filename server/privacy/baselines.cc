#include "server/privacy/baselines.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/privacy/composition.h"
#include "server/privacy/counting.h"
#include "server/privacy/search.h"

namespace holdout {

double NonAdaptiveWidth(int64_t rows, int64_t answers, double beta) {
  return HoeffdingWidth(rows, std::log(2 * static_cast<double>(answers) / beta));
}

double SplitWidth(int64_t rows, int64_t answers, double beta) {
  return NonAdaptiveWidth(rows / answers, answers, beta);
}

double JungWidth(int64_t rows, double sigma, int64_t answers, double beta) {
  const double rho = GaussianRho(rows, sigma, answers);
  const auto width = [&](double x) {
    const double tail = x / static_cast<double>(answers);
    const double quantile =
        LeastThatHolds(1e-9, 30, [&](double z) { return std::erfc(z) <= tail; });
    const double odds = std::max(std::log(std::sqrt(std::numbers::pi * rho) / x), 0.0);
    return sigma * std::numbers::sqrt2 * quantile + std::expm1(rho + 2 * std::sqrt(rho * odds)) +
           6 * x / beta;
  };
  return width(ArgMin(1e-12 * beta, beta, width));
}

double PaperSigma(double accuracy, int64_t answers, double beta) {
  return accuracy / std::sqrt(2 * std::log(2 * static_cast<double>(answers) / beta));
}

double PaperStateEpsilon(int64_t rows, double sigma, int64_t depth, int64_t dim, double delta) {
  const double alpha = GaussianAlpha(rows, sigma, delta / (2 * static_cast<double>(depth)), dim);
  return StrongComposition(alpha, depth, delta / 2);
}

}  // namespace holdout
