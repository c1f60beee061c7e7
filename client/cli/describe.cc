#include "client/cli/describe.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/invocation.h"
#include "client/cli/terminal.h"

namespace holdout::cli {
namespace {

int Decimals(const v1::Answer& answer) {
  return static_cast<int>(std::clamp(1 - std::floor(std::log10(answer.noise())), 0.0, 17.0));
}

}  // namespace

std::string DescribePolicy(const v1::Policy& policy) {
  return absl::StrFormat(
      "%s of %s, with %s noise of sigma %.3g.\nA session costs epsilon %g and delta %g, by the %s "
      "accountant.\n",
      Count(policy.sessions(), "session"), Count(policy.max_answers(), "answer"),
      ChoiceName(*v1::Mechanism_descriptor(), policy.mechanism()), policy.sigma(), policy.epsilon(),
      policy.delta(), ChoiceName(*v1::Accountant_descriptor(), policy.accountant()));
}

std::string DescribeGrant(const v1::Grant& grant) {
  return absl::StrFormat("On %s, %s has opened %d of %s", grant.dataset(), grant.analyst(),
                         grant.sessions_opened(), DescribePolicy(grant.policy()));
}

std::string DescribeBudget(const v1::Budget& budget) {
  return absl::StrFormat("%s used, %d left (epsilon %.4g of %g, delta %g).\n",
                         Count(budget.answers_used(), "answer"), budget.answers_left(),
                         budget.epsilon_spent(), budget.epsilon(), budget.delta());
}

std::string DescribeToken(const std::string& analyst, const std::string& token) {
  return absl::StrCat("The token of ", analyst,
                      " is shown only this once:\n\n  export HOLDOUT_TOKEN=", token, "\n\n");
}

std::string ValueCell(const v1::Answer& answer) {
  return absl::StrFormat("%.*f", Decimals(answer), answer.value());
}

std::string NoiseCell(const v1::Answer& answer) {
  return absl::StrFormat("%.*f", Decimals(answer), answer.noise());
}

std::string RangeCell(const v1::Range& range) {
  return absl::StrFormat("%g:%g", range.low(), range.high());
}

std::string TimeCell(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

}  // namespace holdout::cli
