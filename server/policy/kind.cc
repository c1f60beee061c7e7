#include "server/policy/kind.h"

#include <array>

#include "server/policy/model.h"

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
       .threshold = true,
       .in_turn = true},
      {.id = v1::MECHANISM_GUESS_AND_CHECK,
       .name = "guess-and-check",
       .counted = true,
       .guesses = true,
       .tolerances = true,
       .stepped = true,
       .in_turn = true},
      {.id = v1::MECHANISM_LADDER,
       .name = "ladder",
       .counted = true,
       .stepped = true,
       .in_turn = true},
      {.id = v1::MECHANISM_ROUNDING, .name = "rounding", .counted = true, .stepped = true},
  });
  static_assert(kKinds.size() == v1::Mechanism_MAX);
  const bool by_model = policy.mechanism() == v1::MECHANISM_UNSPECIFIED && HasModel(policy);
  const v1::Mechanism id =
      by_model ? MechanismFor(policy.analyst_model().kind()) : policy.mechanism();
  for (const MechanismKind& kind : kKinds) {
    if (kind.id == id) return kind;
  }
  return kKinds[0];
}

bool AwaitsARun(const v1::Policy& policy) {
  return KindOf(policy).id == v1::MECHANISM_ROUNDING && !HasModel(policy);
}

v1::Guarantee GuaranteeOf(const v1::Policy& policy) {
  const bool declared =
      HasModel(policy) && policy.analyst_model().kind() != v1::MODEL_KIND_CONTINUOUS_B;
  return declared ? v1::GUARANTEE_ASSUMED : v1::GUARANTEE_CERTIFIED;
}

}  // namespace holdout
