// A quick form of the lab's attacks. An interval that misses in 5% of runs fails one of these tests
// with probability below 1e-3.

#include "tests/lab/attacks.h"

#include "tests/lab/audit_attacks.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

constexpr int kAttackRuns = 100;
constexpr double kMostMisses = 0.13;

TEST(Attacks, NoMechanismsIntervalIsBrokenAndEachTwinsIs) {
  for (const Mechanism* mechanism : AllMechanisms()) {
    SCOPED_TRACE(mechanism->Name());
    if (mechanism->Input() == Reads::kClaim) continue;  // The last test has its attacks.
    const Policy policy = NarrowestPolicy(*mechanism, 10'000, 100);
    ASSERT_EQ(policy.half_width.has_value(), mechanism->Name() != "exact");
    if (!policy.half_width) continue;
    const Damage damage = Attack(policy, 10'000, {}, kAttackRuns);
    EXPECT_LE(damage.miss_share, kMostMisses);
    // The attack bites, and the interval is not idle. Rounding hides most of what the probes find.
    const double bite = mechanism->Name() == "rounding" ? 0.08 : 0.2;
    EXPECT_GT(damage.share_of_width, bite);
    const Strategy on_the_twin = {
        .probing = policy.sigma ? 0.2 : 0.7, .reach = 2.5, .claimed = bite};
    EXPECT_GT(Attack(policy, 10'000, on_the_twin, kAttackRuns).miss_share, kMostMisses);
  }
}

TEST(Attacks, TheTextbookIntervalOnExactAnswersIsBroken) {
  EXPECT_GT(AttackExactAnswers(100, 10'000, {}, kAttackRuns).miss_share, 0.9);
}

TEST(Attacks, NoneBreaksTheAuditAndGamblingBreaksATwinThatChargesNothing) {
  for (const AuditAttack& attack : AuditAttacks())
    EXPECT_LE(MissShare(attack, 0.05, Charging::kAsItShould, kAttackRuns), kMostMisses)
        << attack.name;
  EXPECT_GT(MissShare(AuditAttacks().back(), 0.05, Charging::kNever, kAttackRuns), kMostMisses);
}

// The runs are seeded. A true share of 0.07 would fail this about once in a million choices of
// seeds.
TEST(Attacks, NoFormOfClaimIsShownAtItsBoundaryTooOftenAndATwinThatChargesNothingIs) {
  for (const AuditAttack& attack : BoundaryAttacks())
    EXPECT_LE(MissShare(attack, 0.3, Charging::kAsItShould, 40), 0.3) << attack.name;
  EXPECT_GT(MissShare(BoundaryAttacks().front(), 0.3, Charging::kNever, 40), 0.3);
}

}  // namespace
}  // namespace holdout
