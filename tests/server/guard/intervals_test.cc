// Intervals, pools and the mechanisms with a memory, on the whole path of a query.

#include <atomic>
#include <thread>

#include "server/access/catalog.h"
#include "server/access/upload.h"
#include "server/admin/datasets.h"
#include "server/admin/grants.h"
#include "server/privacy/certificate.h"
#include "server/privacy/composition.h"
#include "server/privacy/counting.h"
#include "server/session/query.h"
#include "server/store/sessions.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

using testing::HasSubstr;

// In its dataset `d`, a fifth of the rows have churned, and the mean age is 49.5.
class Intervals : public testing::Test, public Core {
 protected:
  static constexpr int64_t kRows = 20'000;

  void Open(const std::string& policy, const std::string& more = "") {
    added = Add("name: 'd' policy {" + policy + "} " + more, CustomersCsv(kRows));
    seat = Sit("a", "d");
  }

  absl::StatusOr<v1::QueryResponse> Send(const std::string& request) const {
    return AnswerQuery(context(), seat.caller,
                       Parse<v1::QueryRequest>("session_id: '" + seat.session + "' " + request));
  }

  absl::StatusOr<v1::AddAnalystResponse> Grant(const std::string& name,
                                               const std::string& policy) const {
    return AddAnalyst(context(), Parse<v1::AddAnalystRequest>("dataset: 'd' name: '" + name +
                                                              "' policy {" + policy + "}"));
  }

  absl::StatusOr<v1::AddSessionsResponse> TopUp() const {
    return AddSessions(context(),
                       Parse<v1::AddSessionsRequest>("analyst: 'a' dataset: 'd' sessions: 1"));
  }

  std::string StoredState() const {
    return Reveal(Must(context().store.Read([&](Transaction& transaction) {
             return MechanismState(transaction, seat.session);
           })))
        .bytes;
  }

  static double HalfWidthOf(const v1::Answer& answer) {
    return (answer.upper() - answer.lower()) / 2;
  }

  const std::string good = "expressions { text: 'churned' guess: 0.201 } ";
  const std::string bad = "expressions { text: 'churned' guess: 0.9 } ";
  v1::AddDatasetResponse added;
  Seat seat;
};

TEST_F(Intervals, AreInTheExpressionsUnitsAndCountEverySessionOfTheGrant) {
  Open("sigma: 0.02 max_answers: 50 max_sessions: 3 confidence: 0.99");
  const auto response =
      Must(Send("expressions { text: 'age' range { low: -100 high: 100 } } "
                "expressions { text: 'age < 0' }"));
  const v1::Answer& age = response.answers(0);
  EXPECT_THAT(HalfWidthOf(age), Near(200 * GaussianWidth(kRows, 0.02, 150, 0.01)));
  EXPECT_NEAR(age.value(), 49.5, HalfWidthOf(age));
  EXPECT_EQ(response.answers(1).lower(), 0);
  EXPECT_EQ(response.guarantee(), v1::GUARANTEE_CERTIFIED);
  EXPECT_THAT(response.note(), HasSubstr("With 99% confidence"));
}

TEST_F(Intervals, WidenAfterATopUpAndAreReplayedAsTheyWere) {
  Open("sigma: 0.02 max_answers: 50");
  const std::string first = "request_id: 'r' expressions { text: 'churned' }";
  const v1::Answer before = Must(Send(first)).answers(0);
  EXPECT_THAT(Must(TopUp()).warnings(), testing::ElementsAre(HasSubstr("a new promise")));
  const v1::QueryResponse after = Must(Send(good));
  EXPECT_THAT(HalfWidthOf(after.answers(0)), Near(GaussianWidth(kRows, 0.02, 100, 0.05)));
  EXPECT_THAT(after.note(), HasSubstr("since your last top-up"));
  EXPECT_EQ(Must(Send(first)).answers(0).DebugString(), before.DebugString());
}

TEST_F(Intervals, HoldTogetherWithLessConfidenceAfterEachTopUp) {
  Open("sigma: 0.02 max_answers: 50");
  EXPECT_EQ(Must(Send(good)).joint_confidence(), 0.95);
  Must(TopUp());
  EXPECT_THAT(Must(Send(good)).note(), HasSubstr("they hold with 90%"));
  Must(TopUp());
  EXPECT_THAT(Must(Send(good)).joint_confidence(), Near(0.85));
}

TEST_F(Intervals, ComeWithAWarningWhereTheAnswerTellsLittle) {
  Open("sigma: 0.02 max_answers: 50");
  const auto warnings = [&](const std::string& expression) {
    return Must(Send("expressions { " + expression + " }")).warnings();
  };
  EXPECT_THAT(warnings("text: 'churned'"), testing::IsEmpty());
  EXPECT_THAT(warnings("text: 'age^2' range { high: 1e8 }"),
              testing::Contains(HasSubstr("the noise swamps")));
  EXPECT_THAT(warnings("text: 'age + 5' range { high: 2 }"),
              testing::Contains(HasSubstr("the clamped mean")));
  for (int i = 0; i < 10; ++i) {
    const auto reply = Must(Send("expressions { text: 'age >= 0' }"));
    EXPECT_FALSE(reply.answers(0).clamped());
    EXPECT_EQ(reply.warnings_size(), reply.answers(0).value() > 1 ? 1 : 0);
  }
  EXPECT_TRUE(Must(Send("expressions { text: 'age' range { high: 50 } }")).answers(0).clamped());
}

TEST_F(Intervals, OfAConfirmedGuessStateANoiseThatCountsTheThreshold) {
  Open("mechanism: MECHANISM_THRESHOLDOUT epsilon: 1e3 sigma: 1e-5 threshold: 0.04");
  const auto reply = Must(Send(good));
  EXPECT_EQ(reply.answers(0).outcome(), v1::OUTCOME_CONFIRMED);
  EXPECT_NEAR(reply.answers(0).noise(), 0.04, 1e-6);
  EXPECT_THAT(reply.note(), HasSubstr("your own number, and no measurement"));
}

TEST_F(Intervals, ATotalOfLaplaceGrantsIsTheirPlainSumWhileThatIsSmaller) {
  Open("mechanism: MECHANISM_LAPLACE epsilon: 0.1 max_answers: 1", "total_epsilon: 0.25");
  const auto reserved = [&] {
    return Must(GetDataset(context(), {.is_owner = true},
                           Parse<v1::GetDatasetRequest>("dataset: 'd'")))
        .dataset()
        .total()
        .epsilon_reserved();
  };
  EXPECT_NEAR(reserved(), 0.1, 1e-6);
  Must(Grant("b", ""));
  EXPECT_NEAR(reserved(), 0.2, 1e-6);
  EXPECT_TRUE(Fails(Grant("c", ""), Code::kResourceExhausted, "to 0.3,"));
  // With Gaussian noise among them there is no plain sum.
  EXPECT_TRUE(Fails(Grant("c", "mechanism: MECHANISM_GAUSSIAN epsilon: 0.01"),
                    Code::kResourceExhausted, "past its cap"));
}

TEST_F(Intervals, TheLedgerTellsADatasetFromAnEarlierOneOfItsName) {
  Open("");
  Must(Send(good));
  Must(DeleteDataset(context(), Parse<v1::DeleteDatasetRequest>("dataset: 'd'")));
  const int64_t first = added.dataset().dataset_id();
  for (const v1::LedgerEntry& entry : Ledger())
    EXPECT_EQ(entry.dataset_id(), entry.dataset().empty() ? 0 : first);
  const int64_t second = Add("name: 'd'", CustomersCsv(10)).dataset().dataset_id();
  EXPECT_NE(second, first);
  EXPECT_EQ(Ledger().back().dataset_id(), second);
}

TEST_F(Intervals, AreTheWholeRangeWhereNothingIsProved) {
  Open("epsilon: 10 accountant: ACCOUNTANT_TIGHT");
  EXPECT_THAT(added.warnings(), testing::Contains(HasSubstr("would give intervals")));
  const auto response = Must(Send("expressions { text: 'age' range { low: -100 high: 100 } }"));
  EXPECT_EQ(response.guarantee(), v1::GUARANTEE_NONE);
  EXPECT_EQ(response.answers(0).lower(), -100);
  EXPECT_EQ(response.answers(0).upper(), 100);
  EXPECT_GT(response.answers(0).noise(), 0);
  EXPECT_THAT(response.note(), HasSubstr("proves nothing"));
}

TEST_F(Intervals, OverTheAnalystsOwnColumnsSayWhatThePopulationIs) {
  Open("");
  std::string own = "id,p\n";
  for (int id = 1; id <= kRows; ++id) own += std::to_string(id) + ",1\n";
  const auto response = Must(
      AnswerQuery(context(), seat.caller, seat.Request({"p == churned"}), Upload{.bytes = own}));
  EXPECT_THAT(response.note(), HasSubstr("With your own columns, that means these rows"));
}

TEST_F(Intervals, InAPoolCountAllThatTheCapAdmits) {
  Open("sigma: 0.02 max_answers: 50 pooled: true", "total_epsilon: 0.25");
  const double rho = ZcdpRho(0.25, 1e-6);
  const double answers = std::floor(rho / GaussianRho(kRows, 0.02, 1));
  const auto pool = Near(GaussianWidth(kRows, 0.02, answers, 0.05));
  const auto response = Must(Send(good));
  EXPECT_THAT(HalfWidthOf(response.answers(0)), pool);
  EXPECT_THAT(response.note(), HasSubstr("even if analysts share answers"));
  EXPECT_THAT(Must(TopUp()).grant().policy().half_width(), pool);

  double granted = 100;
  while (true) {
    const auto grant = Grant("b" + std::to_string(std::lround(granted)), "max_answers: 20");
    if (absl::IsResourceExhausted(grant.status())) break;
    EXPECT_THAT(Must(grant).grant().policy().half_width(), pool);
    granted += 20;
  }
  EXPECT_NEAR(granted, answers - 10, 10);
  for (const char* other : {"sigma: 0.03", "mechanism: MECHANISM_LAPLACE", "confidence: 0.9"}) {
    EXPECT_TRUE(IsInvalid(Grant("c", other), "is pooled"));
  }
}

TEST_F(Intervals, APoolIsMadeWithItsDatasetAndNeedsACap) {
  const auto check = [&](const std::string& request) {
    return AddDataset(context(), {},
                      Parse<v1::AddDatasetRequest>("dataset {name: 'e' " + request + "}"),
                      [] { return absl::InternalError("The file was read."); });
  };
  EXPECT_TRUE(IsInvalid(check("policy { pooled: true }"), "needs --total-epsilon"));
  EXPECT_TRUE(
      IsInvalid(check("policy { mechanism: MECHANISM_LADDER pooled: true }"), "--pooled does not"));
  EXPECT_TRUE(IsInvalid(check("policy { mechanism: MECHANISM_LADDER } total_epsilon: 1"),
                        "has no epsilon"));
  Open("", "total_epsilon: 1");
  EXPECT_TRUE(IsInvalid(Grant("b", "pooled: true"), "when a dataset is added"));
}

TEST_F(Intervals, APrivateDatasetRefusesACountedGrant) {
  Open("sigma: 0.02");
  EXPECT_TRUE(
      IsInvalid(Grant("b", "mechanism: MECHANISM_GUESS_AND_CHECK"), "keeps to the private family"));
  EXPECT_EQ(
      Must(Grant("b", "mechanism: MECHANISM_THRESHOLDOUT")).grant().policy().max_corrections(), 10);
}

TEST_F(Intervals, ACountedDatasetHasNoEpsilonAndOneSessionForEachAnalyst) {
  Open("mechanism: MECHANISM_GUESS_AND_CHECK");
  EXPECT_THAT(added.warnings(), testing::Contains(HasSubstr("protects no row")));
  EXPECT_FALSE(
      Must(GetDataset(context(), {.is_owner = true}, Parse<v1::GetDatasetRequest>("dataset: 'd'")))
          .dataset()
          .has_total());
  EXPECT_FALSE(Must(Send(good)).budget().has_epsilon_spent());
  EXPECT_TRUE(IsInvalid(Grant("b", "mechanism: MECHANISM_LAPLACE"), "keeps to the counted family"));
  EXPECT_TRUE(IsInvalid(Grant("b", "max_sessions: 2"), "one session, ever"));
  EXPECT_TRUE(IsInvalid(TopUp(), "one session, ever"));
  EXPECT_TRUE(Grant("b", "mechanism: MECHANISM_LADDER").ok());
}

TEST_F(Intervals, GuessAndCheckConfirmsCorrectsAndRemembersAcrossARestart) {
  Open("mechanism: MECHANISM_GUESS_AND_CHECK max_corrections: 2 step: 0.125");
  const v1::Answer confirmed =
      Must(Send("expressions { text: 'age' range { high: 100 } guess: 49.1 tolerance: 3 }"))
          .answers(0);
  EXPECT_EQ(confirmed.outcome(), v1::OUTCOME_CONFIRMED);
  EXPECT_EQ(confirmed.value(), 49.1);
  EXPECT_NEAR(HalfWidthOf(confirmed), 3, 1e-5);

  // The guess is right, but so few rows cannot show it to this tolerance.
  const v1::Answer first =
      Must(Send("expressions { text: 'churned' guess: 0.2 tolerance: 0.001 }")).answers(0);
  EXPECT_EQ(first.outcome(), v1::OUTCOME_CORRECTED);
  EXPECT_EQ(first.value(), 0.25);
  EXPECT_THAT(HalfWidthOf(first), Near(CorrectionWidth(kRows, {1, 0, 9}, 0.05)));
  Reopen();
  EXPECT_THAT(HalfWidthOf(Must(Send(bad)).answers(0)),
              Near(CorrectionWidth(kRows, {2, 1, 9}, 0.05)));
  EXPECT_TRUE(Fails(Send(good), Code::kResourceExhausted,
                    "all 2 corrections. Its mechanism allows no second"));
}

TEST_F(Intervals, AQueryStopsAtTheLastCorrectionAndPaysOnlyThatFar) {
  Open("mechanism: MECHANISM_THRESHOLDOUT max_corrections: 2 threshold: 0.1");
  const std::string query = "request_id: 'r' " + good + bad + good + bad + good + good;
  for (const bool replay : {false, true}) {
    const auto response = Must(Send(query));
    EXPECT_EQ(response.answers_size(), 4);
    EXPECT_EQ(response.unanswered(), 2);
    EXPECT_EQ(response.price(), replay ? 0 : 4);
    EXPECT_EQ(response.budget().answers_used(), 4);
    EXPECT_EQ(response.budget().answers_left(), 0);
  }
  EXPECT_TRUE(Fails(Send(good), Code::kResourceExhausted, "all 2 corrections (epsilon 1 of 1"));
  EXPECT_TRUE(Fails(Send("request_id: 'r' " + bad + bad + good + bad + good + good),
                    Code::kAlreadyExists, "another request"));
}

TEST_F(Intervals, ThresholdoutPaysByTheRoundAndKeepsItsSecretAcrossARestart) {
  Open("mechanism: MECHANISM_THRESHOLDOUT max_corrections: 4 threshold: 0.1");
  const auto spent = [&](const std::string& query) {
    return Must(Send(query)).budget().epsilon_spent();
  };
  EXPECT_NEAR(spent(good), 0.25, 1e-9);
  const std::string secret = StoredState();
  ASSERT_FALSE(secret.empty());
  Reopen();
  EXPECT_NEAR(spent(good + good), 0.25, 1e-9);
  EXPECT_EQ(StoredState(), secret);
  EXPECT_NEAR(spent(bad), 0.5, 1e-9);
  EXPECT_NE(StoredState(), secret);
}

TEST_F(Intervals, RacingQueriesGetExactlyTheCorrections) {
  Open("mechanism: MECHANISM_THRESHOLDOUT max_corrections: 5 threshold: 0.1");
  std::atomic<int> answered = 0;
  std::atomic<int> refused = 0;
  {
    std::vector<std::jthread> threads(16);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        const absl::Status status = Send(bad).status();
        answered += status.ok() ? 1 : 0;
        refused += absl::IsResourceExhausted(status) ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(answered, 5);
  EXPECT_EQ(refused, 11);
}

TEST_F(Intervals, AQueryThatLosesARaceIsNotToldHowFarItGot) {
  Open("mechanism: MECHANISM_THRESHOLDOUT max_answers: 2 epsilon: 100");
  SessionQueues of_another_replica;
  const Context& here = context();
  on_next_draw = [&] {
    const auto request = Parse<v1::QueryRequest>("session_id: '" + seat.session + "' " + good);
    Must(AnswerQuery(
        {here.store, here.tables, of_another_replica, here.gate, here.random, here.noise, here.now},
        seat.caller, request));
  };
  EXPECT_TRUE(Fails(Send(good + good), Code::kUnavailable, "came between"));
}

TEST_F(Intervals, TheLadderGivesTheBestLossSoFar) {
  Open("mechanism: MECHANISM_LADDER step: 0.01");
  EXPECT_EQ(Must(Ask(seat, {"age < 50"})).answers(0).value(), 0.5);
  Reopen();
  const auto response = Must(Ask(seat, {"age < 80", "churned"}));
  EXPECT_EQ(response.answers(0).outcome(), v1::OUTCOME_NO_IMPROVEMENT);
  EXPECT_EQ(response.answers(0).value(), 0.5);
  EXPECT_EQ(response.answers(1).value(), 0.2);
  EXPECT_THAT(HalfWidthOf(response.answers(1)), Near(LadderWidth(kRows, 100, 100, 0.05)));
  EXPECT_EQ(response.answers(0).upper(), 1);
  EXPECT_THAT(response.note(), HasSubstr("lower is better"));
  EXPECT_TRUE(IsInvalid(Send("expressions { text: 'age' range { high: 100 } }"), "losses in 0:1"));
}

TEST_F(Intervals, BadGuessesAreNamedAndFree) {
  Open("mechanism: MECHANISM_GUESS_AND_CHECK");
  EXPECT_TRUE(IsInvalid(Send(good + "expressions { text: 'churned' }"), "Expression 2, no guess"));
  EXPECT_TRUE(
      IsInvalid(Send("expressions { text: 'churned' guess: 85 }"), "must lie in the range"));
  EXPECT_TRUE(
      IsInvalid(Send("expressions { text: 'churned' guess: nan }"), "must lie in the range"));
  EXPECT_TRUE(IsInvalid(Send("expressions { text: 'churned' guess: 0 tolerance: 0 }"), "above 0"));
  EXPECT_EQ(AnswersUsed(seat), 0);
}

TEST_F(Intervals, AGuessThatTheMechanismIgnoresIsOnlyWarnedOf) {
  Open("mechanism: MECHANISM_LAPLACE");
  const auto response = Must(Send(bad));
  EXPECT_THAT(response.warnings(), testing::ElementsAre(HasSubstr("laplace, ignores guesses")));
  EXPECT_NEAR(response.answers(0).value(), 0.2, HalfWidthOf(response.answers(0)));
  EXPECT_DOUBLE_EQ(response.answers(0).noise(), std::sqrt(2) * added.dataset().policy().sigma());
}

}  // namespace
}  // namespace holdout
