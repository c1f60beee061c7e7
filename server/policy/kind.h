// What the rest of the server needs to know of each mechanism.

#pragma once

#include "holdout/v1/types.pb.h"

namespace holdout {

struct MechanismKind {
  v1::Mechanism id;
  const char* name;         // As it is typed.
  bool counted = false;     // It adds no noise, has no epsilon, and composes with nothing.
  bool laplace = false;     // Its noise is Laplace, and `sigma` is the scale.
  bool guesses = false;     // It takes a guess with each expression, and has `max_corrections`.
  bool tolerances = false;  // It confirms a guess within a tolerance that the analyst may choose.
  bool threshold = false;   // It confirms one within the policy's `threshold`.
  bool stepped = false;     // It rounds to multiples of `step`.
  bool in_turn = false;     // An answer depends on the session's earlier ones.
};

// Of an unset mechanism, that of the analyst model or else the default.
const MechanismKind& KindOf(const v1::Policy& policy);

// Whether it is for one hosted, progressive run, from which its step and its half-width will
// follow.
bool AwaitsARun(const v1::Policy& policy);

// What the policy's intervals rest on, where it gives any.
v1::Guarantee GuaranteeOf(const v1::Policy& policy);

}  // namespace holdout
