#include "client/cli/describe.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"

namespace holdout::cli {
namespace {

// By the noise or, without any, by the interval's width.
int Decimals(const v1::Answer& answer) {
  return DecimalsOf(answer.noise() > 0 ? answer.noise() : (answer.upper() - answer.lower()) / 10);
}

std::string DescribeMechanism(const v1::Policy& policy) {
  const std::string name = ChoiceName(*v1::Mechanism_descriptor(), policy.mechanism());
  if (policy.has_threshold()) {
    return absl::StrFormat("by %s, with noise of scale %.3g and a threshold of %.3g", name,
                           policy.sigma(), policy.threshold());
  }
  if (!policy.has_sigma() && !policy.has_step()) return "by " + name;
  return policy.has_sigma() ? absl::StrFormat("with %s noise of sigma %.3g", name, policy.sigma())
                            : absl::StrFormat("by %s, in steps of %.4g", name, policy.step());
}

}  // namespace

bool IsForOneRun(const v1::Policy& policy) {
  return policy.mechanism() == v1::MECHANISM_ROUNDING && !policy.has_analyst_model();
}

std::string DescribePolicy(const v1::Policy& policy) {
  std::string text = absl::StrCat(
      Count(policy.max_sessions(), "session"), " of ", Count(policy.max_answers(), "answer"),
      policy.has_max_corrections() ? " and " + Count(policy.max_corrections(), "correction") : "",
      ", ", DescribeMechanism(policy), ".\n");
  const v1::AnalystModel& model = policy.analyst_model();
  if (policy.has_analyst_model()) {
    absl::StrAppendFormat(&text, "That is %s of %s, for a %s analyst with a depth of %d.\n",
                          Count(policy.max_answers() / model.dim(), "round"),
                          Count(model.dim(), "expression"),
                          ChoiceName(*v1::ModelKind_descriptor(), model.kind()), model.depth());
  }
  if (policy.has_epsilon()) {
    absl::StrAppendFormat(&text, "%s is within epsilon %g and delta %g, by the %s accountant.\n",
                          policy.has_analyst_model() ? "Its state" : "A session", policy.epsilon(),
                          policy.delta(),
                          ChoiceName(*v1::Accountant_descriptor(), policy.accountant()));
  }
  return text + DescribeIntervals(policy);
}

std::string DescribeIntervals(const v1::Policy& policy) {
  if (IsForOneRun(policy))
    return "It allows one progressive run, whose depth sets the intervals.\n";
  if (!policy.has_half_width()) return "Answers have no interval.\n";
  const bool declared =
      policy.has_analyst_model() && policy.analyst_model().kind() != v1::MODEL_KIND_CONTINUOUS_B;
  return absl::StrFormat(
      "Intervals have a half-width of %s%.3g of the range, at %.10g%% confidence%s.\n%s",
      policy.mechanism() == v1::MECHANISM_GUESS_AND_CHECK ? "at most " : "", policy.half_width(),
      100 * policy.confidence(),
      policy.pooled() ? " for all analysts together"
      : declared      ? ", if the model is true"
                      : "",
      policy.has_joint_confidence()
          ? absl::StrFormat("With those from before its top-ups, they hold together at %.10g%%.\n",
                            100 * policy.joint_confidence())
          : "");
}

std::string DescribeGrant(const v1::Grant& grant) {
  return absl::StrFormat("On %s, %s has opened %d of %s", grant.dataset(), grant.analyst(),
                         grant.sessions_opened(), DescribePolicy(grant.policy()));
}

std::string DescribeBudget(const v1::Budget& budget) {
  std::string text = absl::StrCat(Count(budget.answers_used(), "answer"), " used, ",
                                  budget.answers_left(), " left");
  if (budget.has_corrections_used()) {
    absl::StrAppend(&text, "; ", Count(budget.corrections_used(), "correction"), " used, ",
                    budget.corrections_left(), " left");
  }
  if (budget.has_epsilon()) {
    absl::StrAppendFormat(&text, " (epsilon %.4g of %g, delta %g)", budget.epsilon_spent(),
                          budget.epsilon(), budget.delta());
  }
  if (budget.has_transcript_epsilon()) {
    absl::StrAppendFormat(&text,
                          ".\nThat epsilon is for the analyst's state. By the tight accountant, "
                          "the whole transcript has cost %.4g",
                          budget.transcript_epsilon());
  }
  return text + ".\n";
}

std::string DescribeGuarantee(v1::Guarantee guarantee, const std::string& note) {
  return Wrap(
      absl::StrCat("Guarantee: ", ShortName(*v1::Guarantee_descriptor(), guarantee), ". ", note));
}

std::string DescribeToken(const std::string& analyst, const std::string& token) {
  return absl::StrCat(
      "The token of ", analyst,
      " is shown only this once. It goes to `holdout login`, or:\n\n  export HOLDOUT_TOKEN=", token,
      "\n\n");
}

int DecimalsOf(double noise) {
  return static_cast<int>(std::clamp(1 - std::floor(std::log10(noise)), 0.0, 17.0));
}

std::string ValueCell(const v1::Answer& answer) {
  std::string value = absl::StrFormat("%.*f", Decimals(answer), answer.value());
  if (answer.outcome() == v1::OUTCOME_CONFIRMED) return "not measured (your " + value + ")";
  if (answer.outcome() == v1::OUTCOME_NO_IMPROVEMENT) return "not measured (best " + value + ")";
  return value;
}

std::string IntervalCell(double lower, double upper) {
  const int decimals =
      static_cast<int>(std::clamp(2 - std::floor(std::log10(upper - lower)), 0.0, 17.0));
  const double unit = std::pow(10, decimals);
  return absl::StrFormat("%.*f to %.*f", decimals, std::floor(lower * unit) / unit, decimals,
                         std::ceil(upper * unit) / unit);
}

std::string IntervalCell(const v1::Answer& answer) {
  return answer.guarantee() == v1::GUARANTEE_NONE ? "none"
                                                  : IntervalCell(answer.lower(), answer.upper());
}

std::string NoiseCell(const v1::Answer& answer) {
  return answer.noise() > 0 ? absl::StrFormat("%.*f", Decimals(answer), answer.noise()) : "";
}

std::string OutcomeCell(const v1::Answer& answer) {
  if (answer.outcome() == v1::OUTCOME_MEASURED) return "";
  return ChoiceName(*v1::Outcome_descriptor(), answer.outcome());
}

std::string RequirementCell(const v1::Answer& answer) {
  if (answer.has_at_least()) return absl::StrCat("at least ", answer.at_least());
  return answer.has_at_most() ? absl::StrCat("at most ", answer.at_most()) : "";
}

std::string VerdictCell(const v1::Answer& answer) {
  if (answer.verdict() == v1::VERDICT_UNSPECIFIED) return "";
  return absl::StrCat(ChoiceName(*v1::Verdict_descriptor(), answer.verdict()), ": ",
                      RequirementCell(answer));
}

std::string FigureCell(bool present, double figure) {
  return present ? absl::StrFormat("%.3g", figure) : "none";
}

std::string RangeCell(const v1::Range& range) {
  return absl::StrFormat("%g:%g", range.low(), range.high());
}

std::string TimeCell(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

}  // namespace holdout::cli
