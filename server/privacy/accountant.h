// The budget of one session of noisy answers. The noise and the number of answers are fixed before
// the first query, so the spend is a function of a count.

#pragma once

#include <cstdint>

namespace holdout {

enum class Accountant {
  kStrong,  // Strong composition. Gaussian answers share half of delta, and Laplace ones need none.
  kTight,   // Costs add in zCDP and are converted once.
};

enum class Noise { kGaussian, kLaplace };  // Sigma is the standard deviation, or the scale.

struct PrivacyBudget {
  Accountant accountant = Accountant::kStrong;
  int64_t rows = 0;
  double epsilon = 0;
  double delta = 0;
  Noise noise = Noise::kGaussian;
};

// Epsilon after `used` of a session's `answers` answers.
double EpsilonSpent(const PrivacyBudget& budget, double sigma, int64_t answers, int64_t used);

// Whether a whole session stays within the budget.
bool Fits(const PrivacyBudget& budget, double sigma, int64_t answers);

// The most answers that fit, which may be 0.
int64_t MaxAnswers(const PrivacyBudget& budget, double sigma);

// The least sigma that fits, rounded up. It is infinite if none up to 1e9 does.
double MinSigma(const PrivacyBudget& budget, int64_t answers);

}  // namespace holdout
