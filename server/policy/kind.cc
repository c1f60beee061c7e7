#include "server/policy/kind.h"

#include <array>

namespace holdout {

const MechanismKind& KindOf(const v1::Policy& policy) {
  static constexpr auto kKinds = std::to_array<MechanismKind>({
      {v1::MECHANISM_GAUSSIAN, "gaussian"},
      {v1::MECHANISM_TRUNCATED_GAUSSIAN, "truncated-gaussian"},
      {.id = v1::MECHANISM_LAPLACE, .name = "laplace", .laplace = true},
      {.id = v1::MECHANISM_THRESHOLDOUT,
       .name = "thresholdout",
       .laplace = true,
       .guesses = true,
       .in_turn = true},
      {.id = v1::MECHANISM_GUESS_AND_CHECK,
       .name = "guess-and-check",
       .counted = true,
       .guesses = true,
       .stepped = true,
       .in_turn = true},
      {.id = v1::MECHANISM_LADDER,
       .name = "ladder",
       .counted = true,
       .stepped = true,
       .in_turn = true},
  });
  static_assert(kKinds.size() == v1::Mechanism_MAX);
  for (const MechanismKind& kind : kKinds) {
    if (kind.id == policy.mechanism()) return kind;
  }
  return kKinds[0];
}

v1::Guarantee GuaranteeOf(const v1::Policy& /*policy*/) { return v1::GUARANTEE_CERTIFIED; }

}  // namespace holdout
