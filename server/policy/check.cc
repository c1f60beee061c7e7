#include "server/policy/check.h"

#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/policy/kind.h"
#include "server/policy/model.h"

namespace holdout {
namespace {

constexpr int64_t kMaxSessions = 1'000'000;

struct Field {
  const char* flag;
  bool given;
  bool applies;
  double value = 0;
  bool valid = true;
  std::string expected = {};
};

Field CountField(const char* flag, bool given, bool applies, int64_t count, int64_t most) {
  return {flag,
          given,
          applies,
          static_cast<double>(count),
          count >= 1 && count <= most,
          absl::StrCat("from 1 to ", most)};
}

std::vector<Field> FieldsOf(const v1::Policy& p) {
  const MechanismKind& kind = KindOf(p);
  const bool noisy = !kind.counted;
  const double steps = 1 / p.step();
  return {
      {"--accountant", p.accountant() != v1::ACCOUNTANT_UNSPECIFIED, noisy},
      {"--pooled", p.pooled(), noisy},
      {"--epsilon", p.has_epsilon(), noisy},
      {"--delta", p.has_delta(), noisy, p.delta(), p.delta() > 0 && p.delta() < 1,
       "a number above 0 and below 1"},
      {"--sigma", p.has_sigma(), noisy, p.sigma(), p.sigma() > 0 && std::isfinite(p.sigma()),
       "a finite number above 0"},
      CountField("--answers", p.has_max_answers(), true, p.max_answers(), kMaxAnswers),
      CountField("--sessions", p.has_max_sessions(), true, p.max_sessions(), kMaxSessions),
      {"--confidence", p.has_confidence(), true, p.confidence(),
       p.confidence() >= 0.5 && p.confidence() < 1, "at least 0.5 and below 1, such as 0.95"},
      {"--half-width", p.has_half_width(), !AwaitsARun(p), p.half_width(),
       p.half_width() > 0 && p.half_width() < 1, "a share of the range, above 0 and below 1"},
      CountField("--corrections", p.has_max_corrections(), kind.guesses, p.max_corrections(),
                 kMaxCorrections),
      {"--threshold", p.has_threshold(), kind.threshold, p.threshold(),
       p.threshold() >= 0 && p.threshold() <= 1, "a share of the range, from 0 to 1"},
      {"--step", p.has_step(), kind.stepped, p.step(),
       steps >= 1 && steps <= 1e6 && std::abs(steps - std::round(steps)) < 1e-6,
       "1 divided by a whole number up to a million, such as 0.005"},
  };
}

absl::Status CheckUnderModel(const v1::Policy& requested) {
  RETURN_IF_ERROR(CheckModel(requested.analyst_model()));
  if (!HasModel(requested)) return absl::OkStatus();
  v1::Policy implied = requested;
  implied.clear_mechanism();
  if (KindOf(requested).id != KindOf(implied).id) {
    return Invalid("A %s model is proved for --mechanism %s alone, not for %s.",
                   ModelName(requested.analyst_model().kind()), KindOf(implied).name,
                   KindOf(requested).name);
  }
  if (requested.max_sessions() > 1 || requested.pooled()) {
    return Invalid(
        "An analyst model is for one session of an analyst who sees nothing else, so it allows %s.",
        requested.pooled() ? "no --pooled" : "no second one");
  }
  if (requested.max_answers() % DimOf(requested) != 0) {
    return Invalid(
        "Under a model, --answers is the rounds times dim, so %d must be a multiple of %d.",
        requested.max_answers(), DimOf(requested));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckEpsilon(absl::string_view flag, double epsilon) {
  if (epsilon > 0 && epsilon <= kMaxEpsilon) return absl::OkStatus();
  return Invalid("%s must be a number above 0 and at most %g, not %g.", flag, kMaxEpsilon, epsilon);
}

absl::Status CheckPolicy(const v1::Policy& requested) {
  if (!v1::Mechanism_IsValid(requested.mechanism())) return Invalid("The mechanism is unknown.");
  if (!v1::Accountant_IsValid(requested.accountant())) return Invalid("The accountant is unknown.");
  RETURN_IF_ERROR(CheckUnderModel(requested));
  const MechanismKind& kind = KindOf(requested);
  for (const Field& field : FieldsOf(requested)) {
    if (!field.given) continue;
    if (!field.applies) {
      return Invalid(
          "%s does not apply to --mechanism %s%s.", field.flag, kind.name,
          AwaitsARun(requested)
              ? ", which adds no noise and takes its width from an --analyst-model or a hosted run"
          : kind.counted ? ", which adds no noise and holds for one analyst alone"
                         : "");
    }
    if (!field.valid) {
      return Invalid("%s must be %s, not %.16g.", field.flag, field.expected, field.value);
    }
  }
  if (kind.counted && requested.max_sessions() > 1) {
    return Invalid(
        "A grant under %s has one session, ever: its intervals count what that session can see, "
        "and a second would void them.",
        kind.name);
  }
  return requested.has_epsilon() ? CheckEpsilon("--epsilon", requested.epsilon())
                                 : absl::OkStatus();
}

absl::Status CheckDeclarable(const v1::Policy& requested) {
  if (requested.analyst_model().kind() != v1::MODEL_KIND_CONTINUOUS_B) return absl::OkStatus();
  return Invalid(
      "A continuous-b model cannot be declared: its theorem needs continuous noise, and a state of "
      "unlimited precision can keep every one of this server's answers. Grant an ordinary session, "
      "and let the analyst use `holdout run`.");
}

}  // namespace holdout
