// Ready-made analysts for Client::Run. Each returns a message that you can change further, as by
// adding `scores` or a `resolution`. The server checks it. See docs/natural-analysts.md.
//
//   v1::HostedAnalyst fit = RidgeLogistic({"churned"}, {{"age", {{18, 80}}}}, 0.01, 1'000'000);
//   fit.add_scores()->set_text("(fit > 0.5) == churned");
//   absl::StatusOr<v1::RunResult> result = client.Run(session_id, {fit});

#pragma once

#include <cstdint>
#include <vector>

#include "holdout/client.h"

namespace holdout {

// Conservative A: h <- h - step(k) gradient, from zero. `gradient` has an expression for each entry
// of h, and `steps` must fall.
v1::HostedAnalyst GradientDescent(const std::vector<Expression>& gradient, const v1::Steps& steps,
                                  int64_t rounds);

// Conservative B, with a rate that follows from the ridge and the features' ranges. The second
// takes a target in 0 to 1. In a score, `fit` is the prediction.
v1::HostedAnalyst Ridge(const Expression& target, const std::vector<Expression>& features,
                        double ridge, int64_t rounds);
v1::HostedAnalyst RidgeLogistic(const Expression& target, const std::vector<Expression>& features,
                                double ridge, int64_t rounds);

// Progressive: h <- rate h + (1 - rate) answers, with an entry of h for each query.
v1::HostedAnalyst MovingAverage(const std::vector<Expression>& queries, double rate,
                                int64_t rounds);

// Progressive: h <- recurrent h + input answers. Both are given by rows, and the largest singular
// value of `recurrent` must be below 1.
v1::HostedAnalyst RecurrentNetwork(const std::vector<Expression>& queries,
                                   const std::vector<std::vector<double>>& recurrent,
                                   const std::vector<std::vector<double>>& input, int64_t rounds);

}  // namespace holdout
