// Attacks on the audit, where the truth is known: each sealed label is drawn with a chance that the
// game has fixed. The attacker knows the open labels, and so can give a model any open score.

#pragma once

#include <functional>
#include <string>
#include <vector>

namespace holdout {

class AuditGame;

struct AuditAttack {
  std::string name;
  std::function<void(AuditGame& game)> play;
};

// On scores, and then gambling on verdicts.
const std::vector<AuditAttack>& AuditAttacks();

// For each form of claim: gambling on a claim that is false by nothing at all. The last is on
// gates.
const std::vector<AuditAttack>& BoundaryAttacks();

enum class Charging { kAsItShould, kNever };

// Of the runs in which some interval missed, or a false claim was shown.
double MissShare(const AuditAttack& attack, double beta, Charging charging, int runs);

}  // namespace holdout
