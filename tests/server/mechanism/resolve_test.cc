#include "server/mechanism/resolve.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/mechanism/advice.h"
#include "server/mechanism/cost.h"
#include "server/privacy/counting.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"
#include "tests/support/numbers.h"

namespace holdout {
namespace {

using testing::HasSubstr;

absl::StatusOr<v1::Policy> Resolve(const std::string& policy, int64_t rows = 48'842) {
  ASSIGN_OR_RETURN(const Policy requested, ReadPolicy(Parse<v1::Policy>(policy)));
  ASSIGN_OR_RETURN(const Policy solved, ResolvePolicy(requested, {rows}));
  return ToProto(solved);
}

Policy Plain(const std::string& policy) { return FromProto(Parse<v1::Policy>(policy)); }

Warnings NoiseWarnings(const v1::Policy& policy, int64_t rows) {
  Warnings warnings;
  WarnOfNoise(FromProto(policy), rows, warnings);
  for (std::string& warning : warnings) warning = Worded(warning);
  return warnings;
}

Warnings WidthWarnings(const v1::Policy& policy, const DatasetFacts& dataset) {
  Warnings warnings;
  WarnOfWidth(FromProto(policy), dataset, "", warnings);
  return warnings;
}

// The number that follows `flag` in a message.
std::string After(const std::string& flag, const std::string& marked) {
  const std::string message = Worded(marked);
  const size_t start = message.find(flag + " ") + flag.size() + 1;
  size_t length = 0;
  std::stod(message.substr(start), &length);
  return message.substr(start, length);
}

TEST(Policies, Defaults) {
  v1::Policy policy = Must(Resolve(""));
  EXPECT_NEAR(policy.sigma(), 0.007089480988, 1e-11);
  policy.clear_sigma();
  policy.clear_half_width();
  EXPECT_EQ(TextOf(policy),
            "mechanism: MECHANISM_GAUSSIAN accountant: ACCOUNTANT_STRONG epsilon: 1 delta: 1e-06 "
            "max_answers: 100 max_sessions: 1 confidence: 0.95");
}

TEST(Policies, WhatIsLeftOutIsSolvedFor) {
  EXPECT_EQ(Must(Resolve("sigma: 0.005")).max_answers(), 51);
  EXPECT_EQ(Must(Resolve("sigma: 0.005 accountant: ACCOUNTANT_TIGHT")).max_answers(), 2905);
  EXPECT_EQ(Must(Resolve("sigma: 0.005 max_answers: 7")).max_answers(), 7);
}

TEST(Policies, OneThatDoesNotFitIsToldWhatWould) {
  const absl::Status refusal = Resolve("sigma: 0.005 max_answers: 100").status();
  EXPECT_TRUE(IsInvalid(refusal, "which is more than 1. Use --answers 51 or --sigma"));
  const std::string sigma = After("--sigma", std::string(refusal.message()));
  EXPECT_TRUE(Resolve("max_answers: 100 sigma: " + sigma).ok());
  EXPECT_TRUE(IsInvalid(Resolve("sigma: 1e-9"), "1 answer at sigma 1e-09"));
}

TEST(Policies, BadValuesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"epsilon: nan", "--epsilon must be a number above 0 and at most 1e+06, not nan"},
      {"epsilon: inf", "--epsilon"},
      {"epsilon: 0", "--epsilon"},
      {"epsilon: 1e-12", "more than the"},
      {"delta: 0", "--delta"},
      {"delta: 1", "--delta"},
      {"delta: nan", "--delta"},
      {"sigma: 0", "--sigma"},
      {"sigma: nan", "--sigma"},
      {"sigma: 1e300", "more than the"},
      {"max_answers: 0", "--answers"},
      {"max_sessions: -1", "--sessions"},
      {"confidence: 95", "--confidence must be at least 0.5 and below 1"},
      {"half_width: 0", "--half-width"},
      {"threshold: 0.1", "--threshold does not apply to --mechanism gaussian"},
      {"mechanism: MECHANISM_THRESHOLDOUT threshold: -1", "--threshold"},
      {"mechanism: MECHANISM_THRESHOLDOUT max_corrections: 0", "--corrections"},
      {"mechanism: MECHANISM_THRESHOLDOUT sigma: 0.0001", "Use --corrections 2 or"},
      {"mechanism: MECHANISM_LADDER epsilon: 1", "adds no noise"},
      {"mechanism: MECHANISM_LADDER step: 0.03", "1 divided by a whole number"},
      {"mechanism: 99", "mechanism is unknown"},
  };
  for (const auto& each : cases) EXPECT_TRUE(IsInvalid(Resolve(each.first), each.second));
}

TEST(Policies, AGrantSolvesForTheSameUnknownAsItsDataset) {
  const auto inherited = [](const std::string& dataset, const std::string& grant) {
    return TextOf(ToProto(Inherit(Plain(dataset), Plain(grant))));
  };
  EXPECT_EQ(inherited("epsilon: 2 sigma: 0.01", "epsilon: 1"), "epsilon: 1 sigma: 0.01");
  EXPECT_EQ(inherited("epsilon: 2 sigma: 0.01", "max_answers: 5"), "epsilon: 2 max_answers: 5");
}

TEST(Policies, UselessNoiseIsWarnedOfWithRemediesThatWork) {
  EXPECT_THAT(NoiseWarnings(Must(Resolve("")), 48'842), testing::IsEmpty());

  const std::string warning = NoiseWarnings(Must(Resolve("", 2000)), 2000).at(0);
  EXPECT_THAT(warning, HasSubstr("with noise of 0.173, answers are nearly useless"));
  EXPECT_THAT(warning,
              HasSubstr("--accountant tight gives the same guarantee with noise of 0.0227"));
  EXPECT_THAT(warning, HasSubstr("6926 rows"));
  for (const auto& mended :
       {Resolve("max_answers: " + After("--answers", warning), 2000),
        Resolve("epsilon: " + After("--epsilon", warning), 2000), Resolve("", 6926)}) {
    EXPECT_LE(Must(mended).sigma(), 0.05);
  }
}

TEST(Policies, AHalfWidthOutOfReachIsToldWhatWouldWork) {
  const std::string wanted = "half_width: 0.04 max_answers: 100";
  const std::string message(Resolve(wanted).status().message());
  EXPECT_TRUE(Resolve("max_answers: 100 half_width: " + After("--half-width", message)).ok());
  EXPECT_TRUE(Resolve("half_width: 0.04 max_answers: " + After("--answers", message)).ok());
  const int64_t rows = RowsNeeded(Plain(wanted), 0).value();
  EXPECT_THAT(message, HasSubstr(std::to_string(rows) + " rows"));
  EXPECT_TRUE(Resolve(wanted, rows).ok());
  EXPECT_FALSE(Resolve(wanted, rows - 1).ok());
}

TEST(Policies, AMuchNarrowerSigmaIsNamedAndWorks) {
  EXPECT_THAT(WidthWarnings(Must(Resolve("")), {48'842}), testing::IsEmpty());
  for (const std::string policy :
       {"accountant: ACCOUNTANT_TIGHT", "mechanism: MECHANISM_THRESHOLDOUT"}) {
    const v1::Policy least = Must(Resolve(policy, 1'000'000));
    const std::string sigma = After("--sigma", WidthWarnings(least, {1'000'000}).at(0));
    EXPECT_LT(Must(Resolve(absl::StrCat(policy, " max_answers: 100 sigma: ", sigma), 1'000'000))
                  .half_width(),
              least.half_width() / 2);
  }
}

TEST(Policies, WhatIsSolvedNeverOvershootsItsBudgetOrItsHalfWidth) {
  LogUniform between(1);
  int solved = 0;
  for (int i = 0; i < 120; ++i) {
    const int64_t rows = between.Whole(1e4, 1e7);
    const double half_width = between(0.02, 0.5);
    const std::string text = absl::StrFormat(
        "mechanism: %d accountant: %d epsilon: %g max_sessions: %d half_width: %.17g %s", 1 + i % 4,
        1 + i / 4 % 2, between(0.01, 10), between.Whole(1, 5), half_width,
        i % 3 == 0 ? "max_answers: 200" : "");
    const absl::StatusOr<v1::Policy> policy = Resolve(text, rows);
    if (!policy.ok()) {
      EXPECT_TRUE(IsInvalid(policy, "out of reach")) << text;
      continue;
    }
    ++solved;
    EXPECT_LE(SessionEpsilon(FromProto(*policy), rows), policy->epsilon()) << text;
    EXPECT_LE(policy->half_width(), half_width) << text;
    EXPECT_GT(policy->half_width(), 0) << text;
  }
  EXPECT_GT(solved, 60);
}

TEST(Policies, UnderGuessAndCheckAHalfWidthBuysCorrections) {
  const v1::Policy policy = Must(
      Resolve("mechanism: MECHANISM_GUESS_AND_CHECK max_answers: 1000 step: 0.005 half_width: 0.02",
              100'000));
  const auto width = [](int64_t corrected) {
    return CorrectionWidth(100'000, {999, corrected, 201}, 0.05);
  };
  EXPECT_EQ(policy.half_width(), 0.02);
  EXPECT_LE(width(policy.max_corrections() - 1), 0.02);
  EXPECT_GT(width(policy.max_corrections()), 0.02);
}

}  // namespace
}  // namespace holdout
