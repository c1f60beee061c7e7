// The table of attacks in docs/audit.md.

#include <iostream>

#include "absl/strings/str_format.h"
#include "tests/lab/audit_attacks.h"

int main() {
  using holdout::Charging;
  std::cout << "| Attack | Misses | Its twin's |\n";
  for (const auto* attacks : {&holdout::AuditAttacks(), &holdout::BoundaryAttacks()}) {
    for (const holdout::AuditAttack& attack : *attacks) {
      std::cout << absl::StrFormat("| %s | %.3f | %.3f |", attack.name,
                                   MissShare(attack, 0.3, Charging::kAsItShould, 1000),
                                   MissShare(attack, 0.3, Charging::kNever, 1000))
                << std::endl;
    }
  }
}
