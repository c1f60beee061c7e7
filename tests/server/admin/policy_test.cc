#include "server/admin/policy.h"

#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

using testing::HasSubstr;

absl::StatusOr<v1::Policy> Resolve(const std::string& policy, int64_t rows = 48'842) {
  return ResolvePolicy(Parse<v1::Policy>(policy), rows);
}

// The number that follows `flag` in a message.
std::string After(const std::string& flag, const std::string& message) {
  const size_t start = message.find(flag + " ") + flag.size() + 1;
  size_t length = 0;
  std::stod(message.substr(start), &length);
  return message.substr(start, length);
}

TEST(Policy, Defaults) {
  v1::Policy policy = Must(Resolve(""));
  EXPECT_NEAR(policy.sigma(), 0.007089480988, 1e-11);
  policy.clear_sigma();
  EXPECT_EQ(policy.ShortDebugString(),
            "mechanism: MECHANISM_GAUSSIAN accountant: ACCOUNTANT_STRONG epsilon: 1 delta: 1e-06 "
            "max_answers: 100 sessions: 1");
}

TEST(Policy, WhatIsLeftOutIsSolvedFor) {
  EXPECT_EQ(Must(Resolve("sigma: 0.005")).max_answers(), 51);
  EXPECT_EQ(Must(Resolve("sigma: 0.005 accountant: ACCOUNTANT_TIGHT")).max_answers(), 2905);
  EXPECT_EQ(Must(Resolve("sigma: 0.005 max_answers: 7")).max_answers(), 7);
}

TEST(Policy, OneThatDoesNotFitIsToldWhatWould) {
  const absl::Status refusal = Resolve("sigma: 0.005 max_answers: 100").status();
  EXPECT_TRUE(IsInvalid(refusal, "which is more than 1. Use --answers 51 or --sigma"));
  const std::string sigma = After("--sigma", std::string(refusal.message()));
  EXPECT_TRUE(Resolve("max_answers: 100 sigma: " + sigma).ok());
  EXPECT_TRUE(IsInvalid(Resolve("sigma: 1e-9"), "1 answer at sigma 1e-09"));
}

TEST(Policy, BadValuesAreNamed) {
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
      {"sessions: -1", "--sessions"},
      {"mechanism: 99", "mechanism is unknown"},
  };
  for (const auto& each : cases) EXPECT_TRUE(IsInvalid(Resolve(each.first), each.second));
}

TEST(Policy, AGrantSolvesForTheSameUnknownAsItsDataset) {
  const auto inherited = [](const std::string& dataset, const std::string& grant) {
    return Inherit(Parse<v1::Policy>(dataset), Parse<v1::Policy>(grant)).ShortDebugString();
  };
  EXPECT_EQ(inherited("epsilon: 2 sigma: 0.01", "epsilon: 1"), "epsilon: 1 sigma: 0.01");
  EXPECT_EQ(inherited("epsilon: 2 sigma: 0.01", "max_answers: 5"), "epsilon: 2 max_answers: 5");
}

TEST(Policy, UselessNoiseIsWarnedOfWithRemediesThatWork) {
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

}  // namespace
}  // namespace holdout
