#include "holdout/analysts.h"

namespace holdout {
namespace {

using Numbers = std::vector<std::vector<double>>;

v1::HostedAnalyst Linear(v1::ModelKind kind, const std::vector<Expression>& queries,
                         const Numbers& a, const Numbers& b, int64_t rounds) {
  v1::HostedAnalyst analyst;
  analyst.set_rounds(rounds);
  v1::LinearSystem& system = *analyst.mutable_system();
  system.set_kind(kind);
  for (const Expression& query : queries) *system.add_queries() = query.ToProto();
  for (const auto& row : a)
    system.mutable_a()->add_rows()->mutable_values()->Add(row.begin(), row.end());
  for (const auto& row : b)
    system.mutable_b()->add_rows()->mutable_values()->Add(row.begin(), row.end());
  return analyst;
}

}  // namespace

v1::HostedAnalyst GradientDescent(const std::vector<Expression>& gradient, const v1::Steps& steps,
                                  int64_t rounds) {
  v1::HostedAnalyst analyst =
      Linear(v1::MODEL_KIND_CONSERVATIVE_A, gradient, {{1}}, {{-1}}, rounds);
  *analyst.mutable_system()->mutable_steps() = steps;
  return analyst;
}

v1::HostedAnalyst Ridge(const Expression& target, const std::vector<Expression>& features,
                        double ridge, int64_t rounds) {
  v1::HostedAnalyst analyst;
  analyst.set_rounds(rounds);
  v1::Regression& regression = *analyst.mutable_regression();
  regression.set_loss(v1::LOSS_SQUARED);
  *regression.mutable_target() = target.ToProto();
  for (const Expression& feature : features) *regression.add_features() = feature.ToProto();
  regression.set_ridge(ridge);
  return analyst;
}

v1::HostedAnalyst RidgeLogistic(const Expression& target, const std::vector<Expression>& features,
                                double ridge, int64_t rounds) {
  v1::HostedAnalyst analyst = Ridge(target, features, ridge, rounds);
  analyst.mutable_regression()->set_loss(v1::LOSS_LOGISTIC);
  return analyst;
}

v1::HostedAnalyst MovingAverage(const std::vector<Expression>& queries, double rate,
                                int64_t rounds) {
  return RecurrentNetwork(queries, {{rate}}, {{1 - rate}}, rounds);
}

v1::HostedAnalyst RecurrentNetwork(const std::vector<Expression>& queries, const Numbers& recurrent,
                                   const Numbers& input, int64_t rounds) {
  return Linear(v1::MODEL_KIND_PROGRESSIVE, queries, recurrent, input, rounds);
}

}  // namespace holdout
