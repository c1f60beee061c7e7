#include "client/cli/policy_flags.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/cli/values.h"

namespace holdout::cli {
namespace {

absl::Status ReadModelParameter(const std::string& setting, v1::AnalystModel& model) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(setting, absl::MaxSplits('=', 1));
  const std::string name =
      absl::StrReplaceAll(parts.first, {{"-", "_"}, {"lambda", "rate"}, {" ", ""}});
  const auto* field = v1::AnalystModel::descriptor()->FindFieldByName(name);
  double value = 0;
  if (field == nullptr || !field->has_presence() ||
      v1::AnalystModel::GetReflection()->HasField(model, field) ||
      !absl::SimpleAtod(parts.second, &value) ||
      (name == "dim" && !(value == std::floor(value) && std::abs(value) < 1e15))) {
    return BadValue("--analyst-model",
                    "NAME=NUMBER once for each of lambda, lipschitz, eta0, ratio, power, diameter, "
                    "least-eigenvalue, resolution and a whole dim",
                    setting);
  }
  name == "dim" ? model.set_dim(std::llround(value))
                : v1::AnalystModel::GetReflection()->SetDouble(&model, field, value);
  return absl::OkStatus();
}

// KIND:NAME=NUMBER,...
absl::Status ReadModel(const std::string& text, v1::AnalystModel& model) {
  if (text == "none") return absl::OkStatus();
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits(':', 1));
  const absl::StatusOr<int> kind =
      ParseChoice("--analyst-model", *v1::ModelKind_descriptor(), parts.first);
  model.set_kind(static_cast<v1::ModelKind>(kind.value_or(0)));
  absl::Status status = kind.status();
  for (const absl::string_view setting :
       absl::StrSplit(parts.second, ',', absl::SkipWhitespace())) {
    status.Update(ReadModelParameter(std::string(setting), model));
  }
  return status;
}

}  // namespace

Parameters NoiseFlags(const std::string& default_accountant) {
  return {
      {"--epsilon", "E", "The privacy budget of one session. Default: 1"},
      {"--delta", "D", "The chance that a session's privacy bound fails. Default: 1e-6"},
      {"--answers", "K",
       "The answers in a session. Default: 100, or as many as --sigma or --half-width allows"},
      {"--sigma", "S",
       "The noise, as a share of an expression's range. Default: the least that the budget allows"},
      {"--half-width", "H", "The widest that intervals may be, as a share of the range"},
      {"--confidence", "C",
       "The chance that all of an analyst's intervals hold at once. Default: 0.95"},
      {"--sessions", "N", "Sessions for each analyst. Default: 1"},
      Choice("--accountant", Choices(*v1::Accountant_descriptor()),
             "Default: " + default_accountant),
      Choice("--mechanism", Choices(*v1::Mechanism_descriptor()), "Default: gaussian"),
  };
}

Parameters PolicyFlags() {
  return NoiseFlags("strong") +
         Parameters{
             {"--corrections", "B",
              "For thresholdout and guess-and-check: how many bad guesses end a session. Default: "
              "10"},
             {"--threshold", "T",
              "For thresholdout: how far off a guess may be. Default: it follows from the rows and "
              "the noise"},
             {"--step", "S",
              "For mechanisms without noise: what answers are rounded to. Default: what gives the "
              "narrowest intervals"},
             {"--analyst-model", "MODEL",
              "Your word that the analyst forgets or settles, or none. One of "
              "progressive:lambda=0.5,lipschitz=1,resolution=0.001,dim=1 "
              "conservative-a:eta0=1,ratio=0.9,resolution=0.001,dim=1 (or power=P) "
              "conservative-b:lambda=0.9,diameter=2,resolution=0.001,dim=1 "
              "continuous-b:lambda=0.5,diameter=2,least-eigenvalue=0.1,dim=1 (only in a plan)"},
         };
}

Parameters PoolFlags() {
  return {{"--total-epsilon", "E",
           "The most privacy that all analysts together may spend. Default: no limit"},
          {"--pooled", "",
           "Make intervals hold even if analysts share their answers. It needs --total-epsilon"}};
}

absl::StatusOr<v1::Policy> ReadPolicy(const Invocation& call) {
  v1::Policy policy;
  RETURN_IF_ERROR(call.Fill(policy));
  if (call.Has("--analyst-model"))
    RETURN_IF_ERROR(ReadModel(call.Text("--analyst-model"), *policy.mutable_analyst_model()));
  return policy;
}

}  // namespace holdout::cli
