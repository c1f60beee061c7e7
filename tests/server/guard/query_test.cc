#include "server/session/query.h"

#include <atomic>
#include <cmath>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "server/access/upload.h"
#include "server/admin/analysts.h"
#include "server/admin/datasets.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

class Guard : public testing::Test {
 protected:
  // Five answers, with noise so small that a wrong sum shows.
  Guard() {
    core.Add("name: 'customers' policy { epsilon: 1e5 sigma: 1e-4 max_answers: 5 }",
             CustomersCsv(1000));
    seat = core.Sit("team-a", "customers");
  }

  absl::StatusOr<v1::QueryResponse> Send(const v1::QueryRequest& request,
                                         std::optional<Upload> upload = std::nullopt) const {
    return AnswerQuery(core.context(), seat.caller, request, std::move(upload));
  }

  // As another process would ask: on the same store, but unaware of the queries under way here.
  v1::QueryResponse AskElsewhere(const v1::QueryRequest& request) const {
    const Context& here = core.context();
    SessionQueues none;
    return Must(
        AnswerQuery({here.store, here.tables, none, here.gate, here.random, here.noise, here.now},
                    seat.caller, request));
  }

  // Right on the ids up to 900, and wrong on the rest. The rows are in reverse.
  static Upload Predictions() {
    Upload upload = {.bytes = "id,p\n"};
    for (int id = 1000; id >= 1; --id) {
      absl::StrAppend(&upload.bytes, id, (id % 5 == 0) == (id <= 900) ? ",0.8\n" : ",0.1\n");
    }
    return upload;
  }

  Core core;
  Seat seat;
};

TEST_F(Guard, AnswersEachExpressionInItsOwnUnits) {
  v1::QueryRequest request = seat.Request({"plan == 'premium'", "age"});
  *request.mutable_expressions(1)->mutable_range() = Parse<v1::Range>("low: -100 high: 100");
  const v1::QueryResponse response = Must(Send(request));
  EXPECT_THAT(response.answers(0).value(), DoubleNear(0.25, 5e-4));
  EXPECT_THAT(response.answers(1).value(), DoubleNear(49.5, 0.1));
  EXPECT_DOUBLE_EQ(response.answers(1).noise(), 0.02);
  EXPECT_EQ(response.guarantee(), v1::GUARANTEE_NONE);
  EXPECT_EQ(response.price(), 2);
  EXPECT_EQ(response.budget().answers_left(), 3);
  EXPECT_THAT(response.warnings(), testing::IsEmpty());
}

TEST_F(Guard, WarnsOfARangeOnlyWhereItMayNotSuit) {
  const auto warnings = [&](const std::string& text, const std::string& range = "") {
    v1::QueryRequest request = seat.Request({text});
    request.set_validate_only(true);
    if (!range.empty()) *request.mutable_expressions(0)->mutable_range() = Parse<v1::Range>(range);
    return absl::StrJoin(Must(Send(request, Predictions())).warnings(), "\n");
  };
  EXPECT_TRUE(IsInvalid(Send(seat.Request({"age"}), Predictions()), "Give the --range"));
  EXPECT_EQ(warnings("-log(p)"), "");  // The analyst's own cells bound it.
  EXPECT_THAT(warnings("age > 40", "high: 100"), HasSubstr("'age > 40' lies in 0:1"));
  EXPECT_EQ(warnings("age", "high: 100"), "");
  for (const char* inside :
       {"(p - churned)^2", "abs(p - churned)", "clamp(age, 0, 50) / 50", "sigmoid(age)"}) {
    EXPECT_EQ(warnings(inside), "") << inside;
  }
}

TEST_F(Guard, RefusesMissingCellsInAnOwnColumnThatIsUsed) {
  Upload upload = Predictions();
  upload.bytes.erase(upload.bytes.find("0.8"), 3);
  EXPECT_TRUE(
      IsInvalid(Send(seat.Request({"p > 0.5"}), upload), "`p` in your file has missing cells"));
  EXPECT_THAT(Must(Send(seat.Request({"churned"}), upload)).warnings(), testing::IsEmpty());
}

TEST_F(Guard, JoinsTheAnalystsOwnColumns) {
  const auto response = Must(Send(seat.Request({"(p > 0.5) == churned"}), Predictions()));
  EXPECT_THAT(response.answers(0).value(), DoubleNear(0.9, 5e-4));
}

TEST_F(Guard, OwnColumnsNeedADatasetWithIds) {
  core.Add("name: 'bare' policy { epsilon: 1e5 }", "x\n1\n");
  seat = core.Sit("team-b", "bare");
  EXPECT_TRUE(Fails(Send(seat.Request({"p"}), Predictions()), Code::kFailedPrecondition, "no ids"));
}

TEST_F(Guard, AQueryThatDoesNotFitIsRefusedWholeAndRecorded) {
  Must(core.Ask(seat, {"1", "1", "1"}));
  const absl::Status refusal = core.Ask(seat, {"1", "1", "1"}).status();
  EXPECT_TRUE(Fails(refusal, Code::kResourceExhausted, "needs 3 answers, but"));
  EXPECT_TRUE(refusal.GetPayload("type.googleapis.com/holdout.v1.Budget").has_value());
  EXPECT_EQ(core.Ledger().back().event(), v1::EVENT_REFUSED);
  EXPECT_EQ(core.Ledger().back().budget().answers_left(), 2);

  Must(core.Ask(seat, {"1", "1"}));
  EXPECT_TRUE(Fails(core.Ask(seat, {"1"}), Code::kResourceExhausted, "has used all 5 answers"));
}

TEST_F(Guard, BadInputIsNotCharged) {
  v1::QueryRequest bad_range = seat.Request({"age"});
  bad_range.mutable_expressions(0)->mutable_range()->set_high(NAN);
  EXPECT_TRUE(IsInvalid(Send(bad_range), "Expression 1, range 0:nan"));
  EXPECT_TRUE(IsInvalid(core.Ask(seat, {"churned", "agee"}), "Expression 2, character 1"));
  EXPECT_TRUE(IsInvalid(core.Ask(seat, {}), "1 to 20000 expressions, not 0"));
  EXPECT_TRUE(IsInvalid(core.Ask(seat, {"1"}, "two\nlines"), "request id"));
  EXPECT_TRUE(IsInvalid(Send(seat.Request({"p"}), Upload{.bytes = "id,p\n1,0\n"}), "999 ids"));
  EXPECT_EQ(core.AnswersUsed(seat), 0);
}

TEST_F(Guard, ACheckIsFreeAndLeavesNoRecord) {
  const size_t entries = core.Ledger().size();
  v1::QueryRequest request = seat.Request({"churned", "age > 3"});
  request.set_validate_only(true);
  const v1::QueryResponse response = Must(Send(request));
  EXPECT_EQ(response.price(), 2);
  EXPECT_THAT(response.answers(), testing::IsEmpty());

  request.MergeFrom(seat.Request({"1", "1", "1", "1"}));
  EXPECT_TRUE(Fails(Send(request), Code::kResourceExhausted, "needs 6 answers"));
  EXPECT_EQ(core.AnswersUsed(seat), 0);
  EXPECT_EQ(core.Ledger().size(), entries);
}

TEST_F(Guard, ARetryGetsTheStoredAnswerEvenOnceSpentAndRestarted) {
  const v1::QueryResponse first = Must(core.Ask(seat, {"churned"}, "r1"));
  Must(core.Ask(seat, {"1", "1", "1", "1"}));
  core.Reopen();
  const v1::QueryResponse again = Must(core.Ask(seat, {"churned"}, "r1"));
  EXPECT_EQ(again.answers(0).value(), first.answers(0).value());
  EXPECT_TRUE(again.replayed());
  EXPECT_EQ(again.price(), 0);
  EXPECT_EQ(core.AnswersUsed(seat), 5);
}

TEST_F(Guard, ARequestIdNamesOneQueryInOneSession) {
  const v1::QueryRequest request = seat.Request({"p"}, "r1");
  Must(Send(request, Predictions()));
  v1::QueryRequest other_range = request;
  other_range.mutable_expressions(0)->mutable_range()->set_high(2);
  Upload other_file = Predictions();
  other_file.bytes.replace(other_file.bytes.find("0.8"), 3, "0.7");
  Upload other_options = Predictions();
  other_options.options.add_missing("0.8");
  for (const auto& reuse :
       {Send(seat.Request({"1 - p"}, "r1"), Predictions()), Send(other_range, Predictions()),
        Send(request, other_file), Send(request, other_options), Send(request)}) {
    EXPECT_TRUE(Fails(reuse, Code::kAlreadyExists, "was used for another request"));
  }
  EXPECT_TRUE(Must(Send(request, Predictions())).replayed());
  EXPECT_FALSE(Must(core.Ask(core.Sit("team-b", "customers"), {"churned"}, "r1")).replayed());
  EXPECT_EQ(core.AnswersUsed(seat), 1);
}

TEST_F(Guard, RacersScanOnlyForAnswersThatTheyGet) {
  // Notes each thread that draws noise, and holds it long enough for the others to pile up.
  struct Watcher final : RandomSource {
    uint64_t Next() override {
      if (thread_local bool drew = false; !std::exchange(drew, true)) {
        ++threads;
        absl::SleepFor(absl::Milliseconds(20));
      }
      return bits.Next();
    }
    std::atomic<int> threads = 0;
    SeededRandom bits{1};
  } watcher;
  const Context& real = core.context();
  FreshNoise noise(watcher);
  const Context watched = {real.store,  real.tables, real.queues, real.gate,
                           real.random, noise,       real.now};
  const auto race = [&](const std::string& request_id) {
    std::vector<std::jthread> racers(16);
    int i = 0;
    for (std::jthread& racer : racers) {
      racer = std::jthread([&, text = absl::StrCat("age > ", i++)] {
        AnswerQuery(watched, seat.caller, seat.Request({text}, request_id)).IgnoreError();
      });
    }
  };
  race("the same id");
  EXPECT_EQ(watcher.threads, 1);
  race("");
  EXPECT_EQ(watcher.threads, 5);
  EXPECT_EQ(core.AnswersUsed(seat), 5);
}

TEST_F(Guard, TheCommitSeesABudgetSpentDuringTheScan) {
  core.on_next_draw = [&] { AskElsewhere(seat.Request({"1", "1", "1", "1", "1"})); };
  EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}), Code::kResourceExhausted, "used all"));
  EXPECT_EQ(core.AnswersUsed(seat), 5);
}

TEST_F(Guard, TheCommitSeesATwinAnsweredDuringTheScan) {
  double twin = 0;
  core.on_next_draw = [&] {
    twin = AskElsewhere(seat.Request({"churned"}, "r1")).answers(0).value();
  };
  const double value = Must(core.Ask(seat, {"churned"}, "r1")).answers(0).value();
  EXPECT_EQ(value, twin);
  EXPECT_EQ(core.AnswersUsed(seat), 1);
}

TEST_F(Guard, TheCommitSeesATokenRevokedDuringTheScan) {
  core.on_next_draw = [&] {
    Must(RevokeToken(core.context(), Parse<v1::RevokeTokenRequest>("analyst: 'team-a'")));
  };
  EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}), Code::kUnauthenticated, "revoked"));
  EXPECT_EQ(core.AnswersUsed(seat), 0);
}

TEST_F(Guard, TheCommitSeesADatasetDeletedDuringTheScan) {
  core.on_next_draw = [&] {
    Must(DeleteDataset(core.context(), Parse<v1::DeleteDatasetRequest>("dataset: 'customers'")));
  };
  EXPECT_TRUE(Fails(core.Ask(seat, {"churned"}), Code::kFailedPrecondition, "deleted"));
  EXPECT_EQ(core.AnswersUsed(seat), 0);
}

TEST(GuardOutcome, DependsOnPublicFactsAlone) {
  // All that an analyst is told, but for the values, about two datasets that agree only in public.
  const auto transcript = [](const std::string& csv) {
    Core core;
    core.Add("name: 'd' may_be_missing: '*'", csv);
    const Seat seat = core.Sit("team-a", "d");
    std::string told;
    for (const char* text :
         {"x", "x > 0", "1 / coalesce(x, 0) > 0", "sigmoid(log(coalesce(x, -1)))",
          "sigmoid(coalesce(x, 1) * 1e308 * 10)", "t == 'secret'", "t == 'secrte'", "secret",
          "t + 1", "t == 1"}) {
      absl::StatusOr<v1::QueryResponse> response = core.Ask(seat, {text});
      if (response.ok()) response->mutable_answers(0)->clear_value();
      told += response.ok() ? response->DebugString() : InFull(response.status());
    }
    const Upload short_file = {.bytes = "id,p\n9,0\n"};
    return told +
           InFull(
               AnswerQuery(core.context(), seat.caller, seat.Request({"p"}), short_file).status());
  };
  EXPECT_EQ(transcript("id,x,t\n1,1,a\n2,2,a\n3,3,a\n"),
            transcript("id,x,t\n3,0,secret\n1,-1,\n2,,b\n"));
}

TEST(GuardNoise, AnswersScatterAroundTheMeanWithThePolicysSigma) {
  constexpr int kAnswers = 5000;
  Core core;
  core.Add("name: 'd' policy { epsilon: 1e3 sigma: 0.02 max_answers: 5000 }", CustomersCsv(1000));
  const auto response =
      Must(core.Ask(core.Sit("a", "d"), std::vector<std::string>(kAnswers, "churned")));
  double sum = 0;
  double squares = 0;
  for (const v1::Answer& answer : response.answers()) {
    sum += answer.value() - 0.2;
    squares += std::pow(answer.value() - 0.2, 2);
  }
  // Five standard errors each.
  EXPECT_NEAR(sum / kAnswers, 0, 5 * 0.02 / std::sqrt(kAnswers));
  EXPECT_NEAR(std::sqrt(squares / kAnswers), 0.02, 5 * 0.02 / std::sqrt(2 * kAnswers));
}

TEST(GuardNoise, OnlyTheTruncatedMechanismStaysInTheRange) {
  const auto outside = [](const std::string& mechanism) {
    Core core;
    core.Add("name: 'd' policy { mechanism: " + mechanism + " }", CustomersCsv(100));
    const auto response =
        Must(core.Ask(core.Sit("a", "d"), std::vector<std::string>(100, "churned")));
    return std::count_if(response.answers().begin(), response.answers().end(),
                         [](const v1::Answer& a) { return a.value() < 0 || a.value() > 1; });
  };
  EXPECT_GT(outside("MECHANISM_GAUSSIAN"), 50);
  EXPECT_EQ(outside("MECHANISM_TRUNCATED_GAUSSIAN"), 0);
}

}  // namespace
}  // namespace holdout
