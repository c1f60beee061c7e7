// What `check` says of the noise before anything is spent. It uses no row.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/base/wording.h"
#include "server/mechanism/policy.h"

namespace holdout {

// As in NoiseForecast.
struct Expectation {
  std::string expression;
  double noise;
  int64_t rows;
  double tolerable;  // The most noise with which it is of use.
};

// Adds the forecasts to a reply that has its price and its budget. If one has too much noise, a
// warning says what would serve.
void Forecast(const std::vector<Expectation>& expected, const Policy& policy, int64_t rows,
              int64_t spend, v1::QueryResponse& response);

}  // namespace holdout
