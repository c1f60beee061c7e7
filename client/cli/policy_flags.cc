#include "client/cli/policy_flags.h"

namespace holdout::cli {

Parameters PolicyFlags(const std::string& default_accountant) {
  return {
      {"--epsilon", "E", "The privacy budget of one session. Default: 1"},
      {"--delta", "D", "Default: 1e-6"},
      {"--answers", "K", "Answers in a session. Solved for if only --sigma is given, or else 100"},
      {"--sigma", "S", "The noise, as a share of an expression's range. Solved for if left out"},
      {"--sessions", "N", "Sessions for each analyst. Default: 1"},
      {"--accountant", Choices(*v1::Accountant_descriptor()), "Default: " + default_accountant},
      {"--mechanism", Choices(*v1::Mechanism_descriptor()), "Default: gaussian"},
  };
}

absl::StatusOr<v1::Policy> ReadPolicy(const Invocation& call) {
  v1::Policy policy;
  absl::Status status = call.WithNumber("--epsilon", [&](double e) { policy.set_epsilon(e); });
  status.Update(call.WithNumber("--delta", [&](double delta) { policy.set_delta(delta); }));
  status.Update(call.WithNumber("--sigma", [&](double sigma) { policy.set_sigma(sigma); }));
  status.Update(call.WithInteger("--answers", [&](int64_t k) { policy.set_max_answers(k); }));
  status.Update(call.WithInteger("--sessions", [&](int64_t n) { policy.set_sessions(n); }));
  const auto choice = [&](const std::string& flag, const google::protobuf::EnumDescriptor* type) {
    const absl::StatusOr<int> number =
        call.Has(flag) ? ParseChoice(flag, *type, call.Text(flag)) : 0;
    status.Update(number.status());
    return number.value_or(0);
  };
  policy.set_accountant(
      static_cast<v1::Accountant>(choice("--accountant", v1::Accountant_descriptor())));
  policy.set_mechanism(
      static_cast<v1::Mechanism>(choice("--mechanism", v1::Mechanism_descriptor())));
  if (!status.ok()) return status;
  return policy;
}

}  // namespace holdout::cli
