#include "server/session/forecasts.h"

#include <cmath>

#include "server/base/status.h"
#include "server/mechanism/cost.h"
#include "server/mechanism/mechanism.h"
#include "server/mechanism/resolve.h"

namespace holdout {
namespace {

std::optional<double> SigmaIfTight(const Policy& policy, int64_t rows) {
  if (policy.accountant == Accountant::kTight || policy.pooled) return std::nullopt;
  const absl::StatusOr<Policy> tight = ResolvePolicy({.mechanism = policy.mechanism,
                                                      .accountant = Accountant::kTight,
                                                      .epsilon = policy.epsilon,
                                                      .delta = policy.delta,
                                                      .max_answers = policy.max_answers},
                                                     {rows});
  return tight.ok() ? tight->sigma : std::nullopt;
}

}  // namespace

void Forecast(const std::vector<Expectation>& expected, const Policy& policy, int64_t rows,
              int64_t spend, v1::QueryResponse& response) {
  const Expectation* worst = nullptr;
  for (const Expectation& each : expected) {
    v1::NoiseForecast& forecast = *response.add_forecasts();
    forecast.set_expression(each.expression);
    forecast.set_noise(each.noise);
    forecast.set_rows(each.rows);
    if (worst == nullptr || each.noise / each.tolerable > worst->noise / worst->tolerable)
      worst = &each;
  }
  if (worst == nullptr || worst->noise <= worst->tolerable || policy.HasModel()) return;
  const double excess = worst->noise / worst->tolerable;
  const double price_of_one = static_cast<double>(response.price()) / static_cast<double>(spend);
  const auto spend_for = [&](double times) {
    return std::ceil(times * times * static_cast<double>(spend));
  };
  const bool may_spend = policy.mechanism->Cost()->is_plain;
  const auto is_within = [&](double times, int64_t answers) {
    return may_spend && spend_for(times) * price_of_one <= static_cast<double>(answers);
  };
  const double if_tight =
      excess * SigmaIfTight(policy, rows).value_or(*policy.sigma) / *policy.sigma;
  std::string other;
  if (is_within(excess, response.budget().answers_left())) {
    other = absl::StrFormat("⟦spend⟧ %g, for %g answers, or ", spend_for(excess),
                            spend_for(excess) * price_of_one);
  } else if (if_tight <= 1) {
    other = "a grant with ⟦accountant⟧ tight, at the same epsilon, or ";
  } else if (if_tight < excess && is_within(if_tight, *policy.max_answers)) {
    other =
        absl::StrFormat("⟦spend⟧ %g in a grant with ⟦accountant⟧ tight, at the same epsilon, or ",
                        spend_for(if_tight));
  }
  response.add_warnings(absl::StrFormat(
      "the noise of %s is %.3g, which is too much. Bringing it to %.3g takes %s%.3g times as many "
      "rows for each answer.",
      Quoted(worst->expression), worst->noise, worst->tolerable, other, RoundedUp(excess)));
}

}  // namespace holdout
