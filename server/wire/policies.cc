#include "server/wire/policies.h"

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "server/base/status.h"
#include "server/mechanism/cost.h"
#include "server/mechanism/width.h"

// Each copies an optional field that `message` and `plain` name alike.
#define HOLDOUT_READ(field) plain.field = IfSet(message.has_##field(), message.field());
#define HOLDOUT_WRITE(field) \
  if (plain.field) message.set_##field(*plain.field);

#define HOLDOUT_POLICY_FIELDS(EACH) \
  EACH(epsilon)                     \
  EACH(delta)                       \
  EACH(sigma)                       \
  EACH(confidence)                  \
  EACH(half_width)                  \
  EACH(threshold)                   \
  EACH(step) EACH(max_answers) EACH(max_sessions) EACH(max_corrections) EACH(joint_confidence)
#define HOLDOUT_MODEL_FIELDS(EACH) \
  EACH(dim)                        \
  EACH(resolution)                 \
  EACH(rate)                       \
  EACH(lipschitz) EACH(eta0) EACH(ratio) EACH(power) EACH(diameter) EACH(least_eigenvalue)

namespace holdout {
namespace {

const std::map<v1::Mechanism, const Mechanism*>& MechanismsByValue() {
  static const auto all = [] {
    std::map<v1::Mechanism, const Mechanism*> found;
    for (int i = 0; i < v1::Mechanism_descriptor()->value_count(); ++i) {
      const auto* value = v1::Mechanism_descriptor()->value(i);
      found[static_cast<v1::Mechanism>(value->number())] = FindMechanism(TypedName(value->name()));
    }
    return found;
  }();
  return all;
}

v1::Accountant ToProto(Accountant accountant) {
  return accountant == Accountant::kTight ? v1::ACCOUNTANT_TIGHT : v1::ACCOUNTANT_STRONG;
}

v1::AnalystModel ToProto(const AnalystModel& plain) {
  v1::AnalystModel message;
  HOLDOUT_MODEL_FIELDS(HOLDOUT_WRITE)
  message.set_kind(static_cast<v1::ModelKind>(plain.kind));
  message.set_depth(plain.depth);
  return message;
}

v1::ModelPlan ToProto(const Plan::ByModel& plain) {
  v1::ModelPlan message;
  message.set_hosted_answers(plain.hosted_answers);
  HOLDOUT_WRITE(hosted_half_width)
  HOLDOUT_WRITE(arbitrary_half_width)
  HOLDOUT_WRITE(arbitrary_rows)
  HOLDOUT_WRITE(paper_step)
  HOLDOUT_WRITE(paper_sigma)
  HOLDOUT_WRITE(paper_state_epsilon)
  return message;
}

}  // namespace

std::string TypedName(absl::string_view value_name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(value_name.substr(value_name.find('_') + 1)),
                             {{"_", "-"}});
}

absl::StatusOr<Policy> ReadPolicy(const v1::Policy& message) {
  if (!v1::Mechanism_IsValid(message.mechanism())) return Invalid("The mechanism is unknown.");
  if (!v1::Accountant_IsValid(message.accountant())) return Invalid("The accountant is unknown.");
  if (!v1::ModelKind_IsValid(message.analyst_model().kind()))
    return Invalid("The analyst model's kind is unknown.");
  return FromProto(message);
}

Policy FromProto(const v1::Policy& message) {
  Policy plain = {.mechanism = MechanismsByValue().at(message.mechanism()),
                  .pooled = message.pooled(),
                  .topped_up = message.topped_up(),
                  .other_analysts = message.other_analysts()};
  HOLDOUT_POLICY_FIELDS(HOLDOUT_READ)
  if (message.accountant() != v1::ACCOUNTANT_UNSPECIFIED)
    plain.accountant =
        message.accountant() == v1::ACCOUNTANT_TIGHT ? Accountant::kTight : Accountant::kStrong;
  if (message.has_analyst_model()) plain.model = FromProto(message.analyst_model());
  return plain;
}

AnalystModel FromProto(const v1::AnalystModel& message) {
  AnalystModel plain = {.kind = static_cast<ModelKind>(message.kind()), .depth = message.depth()};
  HOLDOUT_MODEL_FIELDS(HOLDOUT_READ)
  return plain;
}

v1::Policy ToProto(const Policy& plain) {
  v1::Policy message;
  for (const auto& [value, mechanism] : MechanismsByValue()) {
    if (mechanism == plain.mechanism) message.set_mechanism(value);
  }
  HOLDOUT_POLICY_FIELDS(HOLDOUT_WRITE)
  if (plain.accountant) message.set_accountant(ToProto(*plain.accountant));
  message.set_pooled(plain.pooled);
  message.set_topped_up(plain.topped_up);
  message.set_other_analysts(plain.other_analysts);
  if (plain.model) *message.mutable_analyst_model() = ToProto(*plain.model);
  return message;
}

v1::Guarantee GuaranteeOf(const Policy& policy) {
  return IsAssumed(policy) || policy.other_analysts ? v1::GUARANTEE_ASSUMED
                                                    : v1::GUARANTEE_CERTIFIED;
}

v1::Plan ToProto(const Plan& plain) {
  const Policy& policy = plain.policy;
  v1::Plan message;
  message.set_rows(plain.rows);
  *message.mutable_policy() = ToProto(policy);
  message.set_guarantee(policy.half_width ? GuaranteeOf(policy) : v1::GUARANTEE_NONE);
  HOLDOUT_WRITE(jung_half_width)
  HOLDOUT_WRITE(best_jung_half_width)
  HOLDOUT_WRITE(split_half_width)
  HOLDOUT_WRITE(non_adaptive_half_width)
  message.set_splitting_is_better(plain.split_half_width.value_or(1) <
                                  policy.half_width.value_or(1));
  if (plain.narrowest) {
    message.mutable_narrowest()->set_sigma(plain.narrowest->sigma);
    message.mutable_narrowest()->set_epsilon(plain.narrowest->epsilon);
    message.mutable_narrowest()->set_half_width(plain.narrowest->half_width);
  }
  for (const Plan::ByAccountant& each : plain.accountants) {
    v1::AccountantPlan& allowed = *message.add_accountants();
    allowed.set_accountant(ToProto(each.accountant));
    allowed.set_epsilon(each.epsilon);
    allowed.set_least_sigma(each.least_sigma);
    PaysForCorrections(policy) ? allowed.set_max_corrections(each.most)
                               : allowed.set_max_answers(each.most);
  }
  if (plain.model) {
    message.set_depth(policy.model->depth);
    *message.mutable_model() = ToProto(*plain.model);
  }
  for (const Policy& other : plain.alternatives) {
    const v1::Policy& added = *message.add_alternatives() = ToProto(other);
    if (policy.sigma && added.mechanism() == v1::MECHANISM_GUESS_AND_CHECK)
      message.set_guess_and_check_half_width(added.half_width());
  }
  message.mutable_warnings()->Add(plain.warnings.begin(), plain.warnings.end());
  return message;
}

}  // namespace holdout
