// Sessions under a declared analyst model.

#include "server/access/budget.h"
#include "server/admin/datasets.h"
#include "server/admin/grants.h"
#include "server/plan/plans.h"
#include "server/privacy/accountant.h"
#include "server/privacy/certificate.h"
#include "server/privacy/composition.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

class Declared : public testing::Test, public Core {
 protected:
  static constexpr int64_t kRows = 20'000;

  v1::Policy Open(const std::string& policy) {
    const auto added = Add("name: 'd' policy { " + policy + " }", CustomersCsv(kRows));
    seat = Sit("a", "d");
    return added.dataset().policy();
  }

  absl::StatusOr<v1::AddAnalystResponse> Grant(const std::string& name, const std::string& policy) {
    return AddAnalyst(context(),
                      Parse<v1::AddAnalystRequest>("name: '" + name + "' dataset: 'd' policy { " +
                                                   policy + " }"));
  }

  // With depths of 5, 3 and 11.
  const std::string type_a =
      "analyst_model { kind: MODEL_KIND_CONSERVATIVE_A eta0: 1 ratio: 0.5 resolution: 0.05 dim: 2 "
      "} ";
  const std::string type_b =
      "analyst_model { kind: MODEL_KIND_CONSERVATIVE_B rate: 0.1 diameter: 2 resolution: 0.01 } ";
  const std::string progressive =
      "analyst_model { kind: MODEL_KIND_PROGRESSIVE rate: 0.5 lipschitz: 1 resolution: 0.001 } ";
  Seat seat;
};

TEST_F(Declared, LemmaFourTheSpendIsFlatAfterTheDepthAndTheTotalIsNot) {
  const v1::Policy policy = Open(type_a + "max_answers: 40");
  EXPECT_EQ(policy.mechanism(), v1::MECHANISM_TRUNCATED_GAUSSIAN);
  EXPECT_EQ(policy.analyst_model().depth(), 5);
  EXPECT_EQ(policy.sigma(), MinSigma({Accountant::kStrong, kRows, 1, 1e-6}, 12));
  EXPECT_THAT(policy.half_width(), Near(ConservativeWidth(kRows, policy.sigma(), 12, 40, 0.05)));
  EXPECT_TRUE(IsInvalid(Ask(seat, {"1", "1", "1"}), "at most 2 expressions"));

  v1::Budget before;
  for (int round = 1; round <= 20; ++round) {
    const v1::QueryResponse response = Must(Ask(seat, {"churned"}));
    EXPECT_EQ(response.guarantee(), v1::GUARANTEE_ASSUMED);
    EXPECT_EQ(response.budget().answers_used(), 2 * round);
    EXPECT_EQ(response.budget().epsilon_spent() > before.epsilon_spent(), round <= 6) << round;
    EXPECT_GT(response.budget().transcript_epsilon(), before.transcript_epsilon());
    before = response.budget();
  }
  EXPECT_THAT(before.epsilon_spent(), Near(1));
  EXPECT_TRUE(Fails(Ask(seat, {"churned"}), Code::kResourceExhausted, "no second session"));
  const int64_t id = DatasetId("d");
  const double total = ZcdpEpsilon(Must(context().store.Read([&](Transaction& transaction) {
                                     return ReservedRho(transaction, id);
                                   })),
                                   1e-6);
  EXPECT_THAT(before.transcript_epsilon(), Near(total));
}

TEST_F(Declared, AProgressiveAnalystGetsRoundedAnswers) {
  const v1::Policy policy = Open(progressive + "max_answers: 1000000");
  EXPECT_EQ(policy.mechanism(), v1::MECHANISM_ROUNDING);
  const v1::QueryResponse response = Must(Ask(seat, {"age < 37"}));
  const double steps = response.answers(0).value() / policy.step();
  EXPECT_NEAR(steps, std::round(0.37 / policy.step()), 1e-9);
  EXPECT_EQ(response.guarantee(), v1::GUARANTEE_ASSUMED);
  EXPECT_THAT(response.note(), testing::HasSubstr("progressive analyst of depth 11"));
  EXPECT_FALSE(response.budget().has_epsilon());
  EXPECT_TRUE(IsInvalid(Grant("b", type_b), "counted family"));
  EXPECT_FALSE(
      Must(Grant("b", "mechanism: MECHANISM_LADDER")).grant().policy().has_analyst_model());
}

TEST_F(Declared, AGrantCanAddReplaceOrDropAModel) {
  Open(type_a);
  EXPECT_EQ(Must(Grant("b", type_b)).grant().policy().mechanism(), v1::MECHANISM_GAUSSIAN);
  EXPECT_EQ(Must(Grant("c", "epsilon: 2")).grant().policy().analyst_model().depth(), 5);
  EXPECT_FALSE(Must(Grant("d", "analyst_model {}")).grant().policy().has_analyst_model());
  EXPECT_TRUE(IsInvalid(Grant("e", progressive), "private family"));
  EXPECT_TRUE(IsInvalid(AddSessions(context(), Parse<v1::AddSessionsRequest>(
                                                   "analyst: 'a' dataset: 'd' sessions: 1")),
                        "no second one"));
}

TEST_F(Declared, RefusesWhatItsTheoremsDoNotCover) {
  Open("");
  const std::string b = "analyst_model { kind: MODEL_KIND_CONSERVATIVE_B diameter: 2 ";
  for (const auto& [policy, cause] : std::vector<std::pair<std::string, std::string>>{
           {b + "rate: 1 resolution: 0.1 }", "no contraction"},
           {b + "rate: nan resolution: 0.1 }", "no contraction"},
           {b + "rate: 0.5 }", "needs a value for resolution"},
           {b + "rate: 0.5 resolution: 0 }", "above 0"},
           {b + "rate: 0.5 resolution: 0.1 eta0: 1 }", "takes no eta0"},
           {b + "rate: 0.9999999999999 resolution: 0.1 }", "still remembers"},
           {type_b + "mechanism: MECHANISM_LAPLACE", "gaussian alone"},
           {type_a + "max_answers: 7", "multiple of 2"},
           {"analyst_model { kind: MODEL_KIND_CONTINUOUS_B }", "cannot be declared"}}) {
    EXPECT_TRUE(IsInvalid(Grant("b", policy), cause)) << policy;
  }
}

TEST_F(Declared, APlanFindsTheRowsAndSetsThemBesideAnArbitraryAnalysts) {
  for (const std::string& model : {progressive, type_a, type_b,
                                   std::string("analyst_model { kind: MODEL_KIND_CONTINUOUS_B "
                                               "rate: 0.5 diameter: 2 least_eigenvalue: 0.1 } ")}) {
    auto request =
        Parse<v1::MakePlanRequest>("policy { " + model + "max_answers: 100000 half_width: 0.05 }");
    const v1::Plan plan = Must(MakePlan(request)).plan();
    EXPECT_LE(plan.policy().half_width(), 0.05);
    request.set_rows(plan.rows() - 1);
    EXPECT_FALSE(MakePlan(request).ok());
    EXPECT_GT(plan.model().arbitrary_rows(), 10 * plan.rows());
    EXPECT_LE(plan.model().hosted_half_width(), plan.policy().half_width() * (1 + 1e-9));
    EXPECT_EQ(plan.depth(), plan.policy().analyst_model().depth());
  }
}

}  // namespace
}  // namespace holdout
