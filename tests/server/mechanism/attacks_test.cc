// A quick form of the lab's attacks. An interval that misses in 5% of runs fails one of these tests
// with probability below 1e-3.

#include "tests/lab/attacks.h"

#include "server/policy/resolve.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

constexpr int kAttackRuns = 100;
constexpr double kMostMisses = 0.13;

TEST(Attacks, NoMechanismsIntervalIsBroken) {
  const std::string noisy = " epsilon: 1e6 half_width: 0.99";
  for (const std::string& mechanism :
       {"GAUSSIAN" + noisy, "TRUNCATED_GAUSSIAN" + noisy, "LAPLACE" + noisy, "THRESHOLDOUT" + noisy,
        std::string("GUESS_AND_CHECK"), std::string("LADDER")}) {
    SCOPED_TRACE(mechanism);
    const v1::Policy policy = Must(ResolvePolicy(
        Parse<v1::Policy>("max_answers: 100 mechanism: MECHANISM_" + mechanism), {10'000}));
    const Damage damage = Attack(policy, 10'000, {}, kAttackRuns);
    EXPECT_LE(damage.miss_share, kMostMisses);
    EXPECT_GT(damage.share_of_width, 0.2);  // The attack bites, and the interval is not idle.
  }
}

TEST(Attacks, TheTextbookIntervalOnExactAnswersIsBroken) {
  EXPECT_GT(AttackExactAnswers(100, 10'000, {}, kAttackRuns).miss_share, 0.9);
}

TEST(Attacks, ATwinThatClaimsAFifthOfTheWidthIsRejected) {
  for (const std::string mechanism : {"GAUSSIAN", "LAPLACE", "THRESHOLDOUT"}) {
    v1::Policy policy = Must(ResolvePolicy(
        Parse<v1::Policy>("max_answers: 100 epsilon: 1e6 half_width: 0.99 mechanism: MECHANISM_" +
                          mechanism),
        {10'000}));
    policy.set_half_width(policy.half_width() / 5);
    EXPECT_GT(Attack(policy, 10'000, {.probing = 0.2, .reach = 2.5}, kAttackRuns).miss_share,
              kMostMisses)
        << mechanism;
  }
}

}  // namespace
}  // namespace holdout
