#include "client/cli/policy_flags.h"

namespace holdout::cli {

Parameters NoiseFlags(const std::string& default_accountant) {
  return {
      {"--epsilon", "E", "The privacy budget of one session. Default: 1"},
      {"--delta", "D", "Default: 1e-6"},
      {"--answers", "K",
       "Answers in a session. Solved for under --sigma or --half-width, or else 100"},
      {"--sigma", "S", "The noise, as a share of an expression's range. Solved for if left out"},
      {"--half-width", "H", "The widest that intervals may be, as a share of the range"},
      {"--confidence", "C", "That all of an analyst's intervals hold at once. Default: 0.95"},
      {"--sessions", "N", "Sessions for each analyst. Default: 1"},
      {"--accountant", Choices(*v1::Accountant_descriptor()), "Default: " + default_accountant},
      {"--mechanism", "NAME", Choices(*v1::Mechanism_descriptor()) + ". Default: gaussian"},
  };
}

Parameters PolicyFlags() {
  return NoiseFlags("strong") +
         Parameters{
             {"--corrections", "B",
              "For thresholdout and guess-and-check: bad guesses in a session. Default: 10"},
             {"--threshold", "T",
              "For thresholdout: how far off a guess may be. Default: from the rest"},
             {"--step", "S", "For the counted mechanisms: what they round to. Default: the best"},
         };
}

Parameters PoolFlags() {
  return {{"--total-epsilon", "E", "A cap on all grants together. Default: none"},
          {"--pooled", "", "Make intervals hold even if everyone shares answers. It needs a cap"}};
}

absl::StatusOr<v1::Policy> ReadPolicy(const Invocation& call) {
  v1::Policy policy;
  policy.set_pooled(call.Has("--pooled"));
  absl::Status status;
  const auto number = [&](const std::string& flag, void (v1::Policy::*set)(double)) {
    status.Update(call.WithNumber(flag, [&](double value) { (policy.*set)(value); }));
  };
  number("--epsilon", &v1::Policy::set_epsilon);
  number("--delta", &v1::Policy::set_delta);
  number("--sigma", &v1::Policy::set_sigma);
  number("--half-width", &v1::Policy::set_half_width);
  number("--confidence", &v1::Policy::set_confidence);
  number("--threshold", &v1::Policy::set_threshold);
  number("--step", &v1::Policy::set_step);
  status.Update(call.WithInteger("--answers", [&](int64_t k) { policy.set_max_answers(k); }));
  status.Update(call.WithInteger("--sessions", [&](int64_t n) { policy.set_sessions(n); }));
  status.Update(
      call.WithInteger("--corrections", [&](int64_t n) { policy.set_max_corrections(n); }));
  const auto choice = [&](const std::string& flag, const google::protobuf::EnumDescriptor* type) {
    const absl::StatusOr<int> chosen =
        call.Has(flag) ? ParseChoice(flag, *type, call.Text(flag)) : 0;
    status.Update(chosen.status());
    return chosen.value_or(0);
  };
  policy.set_accountant(
      static_cast<v1::Accountant>(choice("--accountant", v1::Accountant_descriptor())));
  policy.set_mechanism(
      static_cast<v1::Mechanism>(choice("--mechanism", v1::Mechanism_descriptor())));
  if (!status.ok()) return status;
  return policy;
}

}  // namespace holdout::cli
