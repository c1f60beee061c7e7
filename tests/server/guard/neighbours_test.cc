// Tests the definition of privacy itself, on the whole path of a query: for two datasets that
// differ in one row, no event is much likelier under one than under the other.

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "absl/strings/str_format.h"
#include "server/privacy/composition.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

constexpr int kFewRows = 10;
constexpr int kDrawsEach = 20'000;
constexpr double kSigma = 0.15;
constexpr double kDelta = 0.02;  // Large, so that a sample of this size can see it exceeded.

// Answers about the mean of x in 0:1, where all rows are 0 but for one that holds `cell`.
using Releaser = std::function<std::vector<double>(const std::string& cell)>;

Releaser Server(double sigma, const std::string& mechanism = "MECHANISM_GAUSSIAN") {
  return [=](const std::string& cell) {
    std::string csv = "x\n" + cell;
    for (int row = 1; row < kFewRows; ++row) csv += "\n0";
    Core core;
    core.Add(
        absl::StrFormat("name: 'd' policy { epsilon: 1e6 sigma: %g max_answers: %d mechanism: %s }",
                        sigma, kDrawsEach, mechanism),
        csv);
    const auto response =
        Must(core.Ask(core.Sit("a", "d"), std::vector<std::string>(kDrawsEach, "x")));
    std::vector<double> values;
    for (const v1::Answer& answer : response.answers()) values.push_back(answer.value());
    return values;
  };
}

// Checks P(E) <= e^epsilon Q(E) + delta both ways, at the epsilon that the accountant claims for
// one answer, over half-lines E, which are the worst events for a shifted Gaussian. By the
// Dvoretzky-Kiefer-Wolfowitz inequality, a private mechanism fails with probability below 1e-6.
bool LooksPrivate(const Releaser& release, const std::string& cell, const std::string& other_cell) {
  const double odds = std::exp(ZcdpEpsilon(GaussianRho(kFewRows, kSigma, 1), kDelta));
  const double error = std::sqrt(std::log(4 / 1e-6) / (2 * kDrawsEach));
  const auto within = [&](double p, double q) { return p - error <= odds * (q + error) + kDelta; };
  const auto share_below = [](const std::vector<double>& values, double edge) {
    const auto count =
        std::count_if(values.begin(), values.end(), [&](double v) { return v < edge; });
    return static_cast<double>(count) / kDrawsEach;
  };
  const std::vector<double> first = release(cell);
  const std::vector<double> second = release(other_cell);
  for (int step = -25; step <= 25; ++step) {
    const double p = share_below(first, step * 0.02);
    const double q = share_below(second, step * 0.02);
    if (!within(p, q) || !within(q, p) || !within(1 - p, 1 - q) || !within(1 - q, 1 - p))
      return false;
  }
  return true;
}

TEST(Neighbours, TheGaussianMechanismsAreAccepted) {
  EXPECT_TRUE(LooksPrivate(Server(kSigma), "0", "1"));
  EXPECT_TRUE(LooksPrivate(Server(kSigma, "MECHANISM_TRUNCATED_GAUSSIAN"), "0", "1"));
}

// Its cost in zero-concentrated privacy is that of a Gaussian whose sigma is its scale.
TEST(Neighbours, TheLaplaceMechanismIsAcceptedAndItsTwinRejected) {
  EXPECT_TRUE(LooksPrivate(Server(kSigma, "MECHANISM_LAPLACE"), "0", "1"));
  EXPECT_FALSE(LooksPrivate(Server(kSigma / 4, "MECHANISM_LAPLACE"), "0", "1"));
}

TEST(Neighbours, HostileCellsAreAccepted) {
  EXPECT_TRUE(LooksPrivate(Server(kSigma), "-1e308", "inf"));
  EXPECT_TRUE(LooksPrivate(Server(kSigma), "NaN", "1e308"));
}

TEST(Neighbours, ATwinWithHalfTheNoiseIsRejected) {
  EXPECT_FALSE(LooksPrivate(Server(kSigma / 2), "0", "1"));
}

TEST(Neighbours, ATwinThatDoesNotClampIsRejected) {
  std::mt19937_64 engine(1);
  const Releaser unclamped = [&](const std::string& cell) {
    std::normal_distribution<double> answer(std::stod(cell) / kFewRows, kSigma);
    std::vector<double> values(kDrawsEach);
    for (double& value : values) value = answer(engine);
    return values;
  };
  EXPECT_TRUE(LooksPrivate(unclamped, "0", "1"));
  EXPECT_FALSE(LooksPrivate(unclamped, "0", "3"));
}

}  // namespace
}  // namespace holdout
