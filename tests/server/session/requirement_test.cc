#include "server/question/requirement.h"

#include <random>

#include "server/guard/path.h"
#include "server/session/query.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

// A fifth of the rows have churned.
class Requirements : public testing::Test, public Core {
 protected:
  void Open(const std::string& policy) {
    Add("name: 'd' policy {" + policy + "}", CustomersCsv(20'000));
    seat = Sit("a", "d");
  }

  absl::StatusOr<v1::QueryResponse> Send(const std::string& parts,
                                         const std::string& more = "") const {
    return AnswerQuery(
        context(), seat.caller,
        Parse<v1::QueryRequest>("session_id: '" + seat.session +
                                "' expressions { text: 'churned' " + parts + " } " + more));
  }

  v1::Answer One(const std::string& parts) const { return Must(Send(parts)).answers(0); }

  const std::string guessing = "mechanism: MECHANISM_GUESS_AND_CHECK";
  Seat seat;
};

TEST_F(Requirements, TheVerdictIsReadOffTheInterval) {
  Open("accountant: ACCOUNTANT_TIGHT max_answers: 10 half_width: 0.05");
  EXPECT_EQ(One("at_least: 0.1").verdict(), v1::VERDICT_MET);
  EXPECT_EQ(One("at_least: 0.2").verdict(), v1::VERDICT_UNDECIDED);
  EXPECT_EQ(One("at_least: 0.3").verdict(), v1::VERDICT_MISSED);
  EXPECT_EQ(One("at_most: 0.1").verdict(), v1::VERDICT_MISSED);
  EXPECT_EQ(One("at_most: 0.3").verdict(), v1::VERDICT_MET);
  EXPECT_EQ(One("").verdict(), v1::VERDICT_UNSPECIFIED);
}

TEST_F(Requirements, WithoutAnIntervalNothingIsDecided) {
  Open("accountant: ACCOUNTANT_TIGHT epsilon: 1e5");
  const v1::Answer answer = One("at_least: 0.001");
  EXPECT_EQ(answer.guarantee(), v1::GUARANTEE_NONE);
  EXPECT_EQ(answer.verdict(), v1::VERDICT_UNDECIDED);
}

TEST_F(Requirements, GuessAndCheckConfirmsJustTheRequirement) {
  Open(guessing);
  const v1::Answer bare = One("range { low: -1 high: 1 } at_least: 0.17");
  EXPECT_EQ(bare.outcome(), v1::OUTCOME_CONFIRMED);
  EXPECT_EQ(bare.verdict(), v1::VERDICT_MET);
  EXPECT_EQ(bare.value(), 0.17);
  EXPECT_EQ(bare.lower(), 0.17);
  EXPECT_EQ(bare.upper(), 1);

  const v1::Answer guessed = One("at_most: 0.215 guess: 0.05");
  EXPECT_EQ(guessed.verdict(), v1::VERDICT_MET);
  EXPECT_EQ(guessed.value(), 0.215);
  EXPECT_EQ(guessed.lower(), 0);
  EXPECT_NEAR(guessed.upper(), 0.215, 1e-6);

  // A failure that was foreseen costs no correction, and one that was not does.
  const v1::QueryResponse foreseen = Must(Send("at_least: 0.3 guess: 0.2"));
  EXPECT_EQ(foreseen.answers(0).verdict(), v1::VERDICT_MISSED);
  EXPECT_EQ(foreseen.budget().corrections_used(), 0);
  const v1::QueryResponse too_close = Must(Send("at_least: 0.199 guess: 0.2"));
  EXPECT_EQ(too_close.answers(0).verdict(), v1::VERDICT_UNDECIDED);
  EXPECT_EQ(too_close.budget().corrections_used(), 0);
  const v1::QueryResponse close = Must(Send("at_least: 0.199"));
  EXPECT_EQ(close.answers(0).verdict(), v1::VERDICT_UNDECIDED);
  EXPECT_EQ(close.budget().corrections_used(), 1);
}

TEST_F(Requirements, AreCheckedAndArePartOfTheRequest) {
  Open("mechanism: MECHANISM_THRESHOLDOUT");
  EXPECT_TRUE(IsInvalid(Send("at_least: 0.1"), "needs a --guess"));
  EXPECT_TRUE(IsInvalid(Send("guess: 0.2 at_least: 0"), "inside the range"));
  EXPECT_TRUE(IsInvalid(Send("guess: 0.2 at_most: nan"), "inside the range"));
  EXPECT_TRUE(IsInvalid(Send("guess: 0.2 at_least: 0.1 at_most: 0.3"), "give one"));
  EXPECT_EQ(AnswersUsed(seat), 0);
  Must(Send("guess: 0.2 at_least: 0.1", "request_id: 'r'"));
  EXPECT_EQ(Must(Send("guess: 0.2 at_least: 0.1", "request_id: 'r'")).answers(0).at_least(), 0.1);
  EXPECT_TRUE(
      Fails(Send("guess: 0.2 at_most: 0.1", "request_id: 'r'"), Code::kAlreadyExists, "another"));
}

TEST_F(Requirements, AMissingValueNeverHelpsToMeetOne) {
  Open("accountant: ACCOUNTANT_TIGHT max_answers: 10 half_width: 0.05");
  for (const std::string text : {"log(-1)", "if(churned, 0.5, sqrt(-age))"}) {
    for (const char* requirement : {"at_least: 0.5", "at_most: 0.5"}) {
      const auto request =
          Parse<v1::QueryRequest>("session_id: '" + seat.session + "' expressions { text: '" +
                                  text + "' range { high: 1 } " + requirement + " }");
      EXPECT_EQ(Must(AnswerQuery(context(), seat.caller, request)).answers(0).verdict(),
                v1::VERDICT_MISSED)
          << text << requirement;
    }
  }
}

TEST_F(Requirements, WhatWouldMakeAVerdictMisleadIsRefusedForFree) {
  Add("name: 'd'", "id,y\n1,a\n2,b\n3,a\n");
  seat = Sit("a", "d");
  const auto gate = [&](const std::string& expression, const std::string& rows) {
    return AnswerQuery(context(), seat.caller,
                       Parse<v1::QueryRequest>("session_id: '" + seat.session + "' expressions {" +
                                               expression + "}"),
                       Upload{.bytes = "id,old,new\n" + rows});
  };
  const std::string gain = "text: '(new == y) - (old == y)' ";
  const std::string required = "range { low: -1 high: 1 } at_least: 0.01";
  const std::string clean = "1,a,a\n2,a,b\n3,b,a\n";
  const std::string gap = "1,a,a\n2,,b\n3,b,a\n";
  const std::string capitals = "1,A,a\n2,A,b\n3,B,a\n";

  EXPECT_TRUE(IsInvalid(gate(gain + required, gap), "`old` in your file has missing cells"));
  EXPECT_TRUE(IsInvalid(gate(gain + required, capitals), "`new` and `old` agree on no row"));
  EXPECT_TRUE(IsInvalid(gate("text: 'coalesce(new, y) == old' " + required, gap), "missing cell"));
  EXPECT_TRUE(IsInvalid(gate("text: 'coalesce(old == y, 1)' " + required, gap), "missing cell"));
  EXPECT_EQ(AnswersUsed(seat), 0);

  Must(gate(gain + "at_least: 0.01", clean));  // Its form gives the range.
  Must(gate("text: '(new == y) - (coalesce(old, y) == y)' " + required, gap));
  Must(gate("text: 'new == y or old == y' " + required, capitals));
  Must(gate(gain, capitals));
  EXPECT_EQ(AnswersUsed(seat), 4);
}

TEST_F(Requirements, AToleranceThatNoGuessCouldMeetIsWarnedOfForFree) {
  Open(guessing);
  EXPECT_THAT(Must(Send("guess: 0.2 tolerance: 0.001", "validate_only: true")).warnings(),
              testing::ElementsAre(testing::HasSubstr("even an exact guess")));
  EXPECT_THAT(Must(Send("guess: 0.2 tolerance: 0.02", "validate_only: true")).warnings(),
              testing::IsEmpty());
}

// The population is just below the requirement. The first query has 0.37 of beta, so at most 1.9%
// of samples may pass, and 60 of 2,000 do with a chance below 1e-3.
TEST(RequirementOnFreshSamples, IsRarelyConfirmedWhenFalse) {
  constexpr int64_t kCoins = 5000;
  const Policy policy = {
      .mechanism = FindMechanism("guess-and-check"), .confidence = 0.95, .step = 0.01};
  const Guess guess = GuessOfRequirement(Parse<v1::Expression>("at_least: 0.3"), {0, 1});
  const auto passes = [&](int64_t claimed_rows, double truth) {
    std::mt19937_64 engine(7);
    std::binomial_distribution<int> heads(kCoins, truth);
    int count = 0;
    for (int run = 0; run < 2000; ++run) {
      const double mean = heads(engine) / static_cast<double>(kCoins);
      count += WouldConfirm(policy, claimed_rows, {}, mean, guess, {0, 1}) ? 1 : 0;
    }
    return count;
  };
  EXPECT_LT(passes(kCoins, 0.2999), 60);
  EXPECT_GT(passes(kCoins, 0.34), 1900);
  EXPECT_GE(passes(10 * kCoins, 0.2999), 60) << "The twin, which is too sure, must be caught.";
}

}  // namespace
}  // namespace holdout
