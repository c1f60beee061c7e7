// On random systems, the truncated analyst ends within the stated distance of the full one.

#include <gtest/gtest.h>

#include <random>

#include "server/natural/analysis.h"
#include "server/natural/truncated.h"
#include "tests/support/matchers.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

class Lemmas : public testing::Test {
 protected:
  double Uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine);
  }

  MatrixXd Random(Eigen::Index rows, Eigen::Index columns, double frobenius_norm) {
    MatrixXd matrix(rows, columns);
    for (Eigen::Index i = 0; i < matrix.size(); ++i) matrix(i) = Uniform(-1, 1);
    return matrix * (frobenius_norm / matrix.norm());
  }

  System RandomSystem(v1::ModelKind kind) {
    const int64_t size = draw.Whole(1, 4);
    const int64_t dim = draw.Whole(1, 3);
    System system = {kind,
                     Random(size, size, Uniform(0.1, 0.9)),
                     Random(size, dim, draw(0.1, 10)),
                     Random(size, 1, draw(0.001, 10)),
                     Random(size, 1, draw(0.001, 2)),
                     Random(dim, 1, draw(0.001, 3))};
    system.high = system.low.array() + draw(0.1, 3);
    if (Uniform(0, 1) < 0.3) system.radius = draw(2, 20);
    system.rounds = draw.Whole(20, 150);
    return system;
  }

  // Notes how near the gap comes to its bound. The full analyst sees the same `answer` function.
  template <typename Answer>
  void Compare(const System& system, const Premises& premises, Answer answer) {
    const v1::RunPlan plan = Must(Analyse(system, premises));
    VectorXd full = system.start;
    for (int64_t k = 1; k <= system.rounds; ++k) full = system.Update(full, answer(full, k), k);
    TruncatedAnalyst truncated(system, plan);
    while (!truncated.done()) truncated.Take(answer(truncated.state(), truncated.round()));
    const double gap = (full - truncated.state()).norm();
    EXPECT_LE(gap, plan.distance() * (1 + 1e-9) + 1e-12) << plan.DebugString();
    if (plan.distance() > 0) nearest = std::max(nearest, gap / plan.distance());
    widest = std::max(widest, plan.distance());
  }

  // The same answers in both worlds, at a corner of their ranges that seldom changes.
  void CompareOnCorners(const System& system) {
    std::vector<VectorXd> answers = {system.high};
    while (std::ssize(answers) <= system.rounds) {
      answers.push_back(answers.back());
      const auto j = static_cast<Eigen::Index>(engine() % system.low.size());
      if (Uniform(0, 1) < 0.05)
        answers.back()[j] = system.low[j] + system.high[j] - answers.back()[j];
    }
    Compare(system, {.resolution = kResolution},
            [&](const VectorXd& /*state*/, int64_t k) { return answers[k]; });
  }

  static constexpr int kSystems = 150;
  static constexpr double kResolution = 0.05;
  std::mt19937_64 engine{1};
  LogUniform draw{2};
  double nearest = 0;  // A bound that no system comes near would pass even if it were wrong.
  double widest = 0;
};

TEST_F(Lemmas, TwoAProgressiveAnalystNeedsOnlyItsLastAnswers) {
  for (int i = 0; i < kSystems; ++i) CompareOnCorners(RandomSystem(v1::MODEL_KIND_PROGRESSIVE));
  EXPECT_LT(widest, kResolution);
  EXPECT_GT(nearest, 0.8);
}

TEST_F(Lemmas, ThreeATypeAAnalystNeedsOnlyItsFirstAnswers) {
  for (int i = 0; i < kSystems; ++i) {
    System system = RandomSystem(v1::MODEL_KIND_CONSERVATIVE_A);
    if (i % 3 != 0) system.a.setIdentity();
    if (i % 5 == 0) system.c.setZero();
    system.steps = i % 2 == 0 ? Schedule{1, Uniform(0.5, 0.95)} : Schedule{1, 1, Uniform(0.8, 3)};
    CompareOnCorners(system);
  }
  EXPECT_GT(nearest, 0.8);
}

TEST_F(Lemmas, FiveATypeBAnalystNeedsOnlyItsLastRounds) {
  for (int i = 0; i < kSystems; ++i) {
    System system = RandomSystem(v1::MODEL_KIND_CONSERVATIVE_B);
    system.radius = draw(2, 5);
    const MatrixXd query = Random(system.b.cols(), system.b.rows(), 0.05 / system.b.norm());
    const MatrixXd noise = Random(system.b.cols(), system.rounds + 1, 30);
    const double rate = (system.a + system.b * query).norm();
    Compare(
        system, {.resolution = kResolution, .rate = rate},
        [&](const VectorXd& state, int64_t k) { return VectorXd(query * state + noise.col(k)); });
  }
  EXPECT_LT(widest, kResolution * 1.001);
  EXPECT_GT(nearest, 0.5);
}

}  // namespace
}  // namespace holdout
