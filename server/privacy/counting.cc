#include "server/privacy/counting.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/privacy/grid.h"
#include "server/privacy/search.h"

namespace holdout {
namespace {

double LogFactorial(int64_t n) {
  int sign = 0;  // std::lgamma keeps it in a global.
  return lgamma_r(static_cast<double>(n) + 1, &sign);
}

// Where the difference of log factorials would cancel away, it is the upper bound ln(a^b/b!).
double LogChoose(int64_t a, int64_t b) {
  b = std::min(b, a - b);
  const double falling = a > 100'000'000 ? static_cast<double>(b) * std::log(static_cast<double>(a))
                                         : LogFactorial(a) - LogFactorial(a - b);
  return falling - LogFactorial(b);
}

// -ln c_j, for the weights c_j = 6/(pi (j + 1))^2 that add up to 1.
double WeightSurprise(int64_t j) {
  return 2 * std::log(std::numbers::pi * (static_cast<double>(j) + 1)) - std::log(6.0);
}

// Between coins of bias q and p, for 0 < p < 1.
double Divergence(double q, double p) {
  const auto term = [](double a, double b) { return a > 0 ? a * std::log(a / b) : 0; };
  return term(q, p) + term(1 - q, 1 - p);
}

}  // namespace

double GuessSurprise(const GuessHistory& history, double beta) {
  return std::log(2 / beta) + WeightSurprise(history.asked) + WeightSurprise(history.corrected) +
         LogChoose(history.asked, history.corrected) +
         static_cast<double>(history.corrected) * std::log(static_cast<double>(history.levels));
}

// The divergence grows with the distance from the mean, so it is enough that both ends are out.
bool ChernoffIntervalWithin(int64_t rows, double mean, double surprise, double low, double high) {
  const auto ruled_out = [&](double p) {
    return static_cast<double>(rows) * Divergence(mean, p) >= surprise;
  };
  return (low <= 0 || (low < mean && ruled_out(low))) &&
         (high >= 1 || (mean < high && ruled_out(high)));
}

double SamplingError(int64_t rows) { return 0.5 / std::sqrt(static_cast<double>(rows)); }

double HoeffdingWidth(int64_t rows, double surprise) {
  return std::sqrt(surprise / (2 * static_cast<double>(rows)));
}

double CorrectionWidth(int64_t rows, const GuessHistory& history, double beta) {
  return HoeffdingWidth(rows, GuessSurprise(history, beta)) +
         0.5 / static_cast<double>(history.levels - 1) + kGridStep;
}

double LadderDeviation(int64_t rows, int64_t answers, int64_t steps, double beta) {
  return HoeffdingWidth(rows, std::log(2 / beta) + LogChoose(answers + steps + 1, steps + 2)) +
         kGridStep;
}

double LadderWidth(int64_t rows, int64_t answers, int64_t steps, double beta) {
  return 1 / static_cast<double>(steps) + LadderDeviation(rows, answers, steps, beta);
}

double ProgressiveWidth(int64_t rows, double remembered, double answers, int64_t steps,
                        double beta) {
  return HoeffdingWidth(rows, remembered * std::log(steps + 1) + std::log(2 * answers / beta)) +
         0.5 / static_cast<double>(steps) + kGridStep;
}

int64_t ProgressiveSteps(int64_t rows, double remembered, double answers, double beta) {
  const auto width = [&](int64_t steps) {
    return ProgressiveWidth(rows, remembered, answers, steps, beta);
  };
  return 1 +
         GreatestThatFits(99'997, [&](int64_t steps) { return width(steps + 1) < width(steps); });
}

}  // namespace holdout
