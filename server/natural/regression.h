// Ridge regression as a linear system. v1::Regression says what is fitted.

#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "holdout/v1/run.pb.h"
#include "server/query/builder.h"

namespace holdout {

// Gradient descent on the loss, with a `rate` that holds on any rows. `scope` has no state, so that
// no feature can use it.
absl::StatusOr<v1::LinearSystem> ToSystem(const v1::Regression& regression, const Scope& scope);

// Each of its queries, and each score that uses its fit, repeats all of its features.
int64_t MemoryOfARegression(const v1::HostedAnalyst& analyst);

// Gives each feature that is just a column, and the target of a squared loss, its published range.
void UsePublishedRanges(const v1::Dataset& dataset, v1::Regression& regression);

// As in RunResult.
std::vector<double> Coefficients(const v1::Regression& regression, std::span<const double> state);

// The prediction as an expression: over h if `state` is empty, and else with its numbers in place.
std::string FitText(const v1::Regression& regression, std::span<const double> state = {});

}  // namespace holdout
