#include "server/privacy/certificate.h"

#include <algorithm>
#include <cmath>

#include "server/privacy/composition.h"
#include "server/privacy/grid.h"

namespace holdout {
namespace {

// A row that adds 1/2 to every query is half as far from any real row as two real rows can be.
double LeakOfSteps(int64_t rows, double scale, double steps, double beta) {
  return Leak(steps * GaussianRho(rows, scale, 1) / 4, beta);
}

// The mean of the largest of `count` absolute Laplace draws, given any event of probability beta.
double WorstLaplace(double scale, double count, double beta) {
  return scale * (1 + std::log(count / beta));
}

}  // namespace

double Leak(double r, double beta) {
  if (!(r <= 0.01)) return 1;
  const double u =
      std::exp(-std::pow(std::max(std::sqrt(-std::log(beta)) - std::sqrt(r), 0.0), 2)) / 4;
  // up(u) - down(u), in a form that does not cancel for a small r.
  const double gap = 2 * u * std::exp(-r) * std::sinh(2 * std::sqrt(-r * std::log(u)));
  return std::min(1.0, gap / beta);
}

double GaussianWidth(int64_t rows, double sigma, double answers, double beta) {
  const double noise = sigma * std::sqrt(2 * std::log(2 * answers / beta));
  return noise + LeakOfSteps(rows, sigma, answers, beta) + kGridStep;
}

double ConservativeWidth(int64_t rows, double sigma, double remembered, double answers,
                         double beta) {
  const double noise = sigma * std::sqrt(2 * std::log(2 * answers / beta));
  return std::min(noise + LeakOfSteps(rows, sigma, remembered, beta / answers) + kGridStep,
                  GaussianWidth(rows, sigma, answers, beta));
}

double LaplaceWidth(int64_t rows, double scale, double answers, double beta) {
  return WorstLaplace(scale, answers, beta) + LeakOfSteps(rows, scale, answers, beta) + kGridStep;
}

double ThresholdoutWidth(int64_t rows, double scale, double threshold, double corrections,
                         double answers, double beta) {
  const double noise = threshold + WorstLaplace(2 * scale, corrections, beta) +
                       WorstLaplace(4 * scale, answers + corrections, beta);
  return noise + LeakOfSteps(rows, scale, 2 * corrections, beta) + kGridStep;
}

}  // namespace holdout
