#include "server/access/budget.h"

#include "server/privacy/composition.h"

namespace holdout {

PrivacyBudget ToPrivacyBudget(const v1::Policy& policy, int64_t rows) {
  return {policy.accountant() == v1::ACCOUNTANT_TIGHT ? Accountant::kTight : Accountant::kStrong,
          rows, policy.epsilon(), policy.delta()};
}

v1::Budget BudgetOf(const SessionRecord& session) {
  const v1::Policy& policy = session.grant.terms.policy();
  v1::Budget budget;
  budget.set_answers_used(session.answers_used);
  budget.set_answers_left(policy.max_answers() - session.answers_used);
  if (!policy.has_epsilon()) return budget;
  budget.set_epsilon_spent(EpsilonSpent(ToPrivacyBudget(policy, session.grant.rows), policy.sigma(),
                                        policy.max_answers(), session.answers_used));
  budget.set_epsilon(policy.epsilon());
  budget.set_delta(policy.delta());
  return budget;
}

double GrantRho(const v1::Policy& policy, int64_t rows) {
  return GaussianRho(rows, policy.sigma(), policy.max_answers()) *
         static_cast<double>(policy.sessions());
}

absl::StatusOr<v1::DatasetTotal> TotalOf(Transaction& transaction, const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(const double rho, ReservedRho(transaction, dataset.id));
  v1::DatasetTotal total = dataset.description.total();
  total.set_rho_reserved(rho);
  total.set_epsilon_reserved(ZcdpEpsilon(rho, total.delta()));
  return total;
}

}  // namespace holdout
