#include "tests/e2e/cli.h"

namespace holdout {
namespace {

using testing::HasSubstr;

// With no server to reach.
Json Planned(Words words) {
  words.insert(words.begin(), {"plan", "--json"});
  const Finished outcome = RunProgram("holdout", words, {"HOLDOUT_SERVER=127.0.0.1:1"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return Json::parse(outcome.out);
}

TEST(Plan, GivesTheThirdOfRowsAnswersAndHalfWidth) {
  const Json width = Planned({"--rows", "48842", "--answers", "100"});
  EXPECT_NEAR(width["sigma"], 0.007089480988, 1e-10);
  EXPECT_NEAR(width["narrowest"]["half_width"], 0.05057664736, 1e-9);
  EXPECT_GT(width["jung_half_width"], width["half_width"]);
  EXPECT_EQ(width["depth"], nullptr);
  EXPECT_EQ(width["splitting_is_better"], false);

  const Json rows = Planned({"--answers", "1000", "--half-width", "0.05"});
  EXPECT_NEAR(rows["half_width"], 0.05, 1e-6);
  EXPECT_EQ(Planned({"--rows", rows["rows"].dump(), "--half-width", "0.05"})["max_answers"], 1000);
}

TEST(Plan, SaysWhenSplittingIsBetterAndWhenNothingIsProved) {
  EXPECT_THAT(RunProgram("holdout", {"plan", "--rows", "50000", "--answers", "3"}).out,
              HasSubstr("Splitting the sample would serve better than this mechanism"));
  const Json none = Planned({"--rows", "500"});
  EXPECT_EQ(none["guarantee"], "NONE");
  EXPECT_EQ(none["half_width"], nullptr);
  EXPECT_EQ(RunProgram("holdout", {"plan", "--answers", "10"}).exit_code, 2);
}

TEST_F(Cli, GuessesAreConfirmedUntilTheCorrectionsRunOut) {
  Text(owner, {"dataset", "add", "d", files.Write("d.csv", CustomersCsv(20'000)), "--mechanism",
               "guess-and-check", "--corrections", "1"});
  const std::string token = Parsed(owner, {"analyst", "add", "b", "--dataset", "d"})["token"];
  const std::string id = Parsed(token, {"session", "open", "d"})["session_id"];
  EXPECT_THAT(Text(token, {"query", id, "churned", "--guess", "0.21", "--tolerance", "0.05"}),
              HasSubstr("not measured (your 0.210)  0.159 to 0.261  confirmed  churned\n"
                        "Guarantee: CERTIFIED. With 95%"));
  const v1::Answer answer = Must(served.daemon.Connect(token).AskWithGuess(id, "churned", 0.2));
  EXPECT_EQ(answer.outcome(), v1::OUTCOME_CONFIRMED);
  ExpectError(token, {"query", id, "churned"}, 2, "needs a --guess");

  const Finished cut = Run(token, {"query", id, "churned", "age > 4", "--guess", "0.9", "--json"});
  EXPECT_EQ(cut.exit_code, 3);
  EXPECT_EQ(Json::parse(cut.out)["answers"][0]["outcome"], "CORRECTED");
  EXPECT_THAT(cut.err, HasSubstr("1 expression unanswered and uncharged"));
  ExpectError(token, {"query", id, "churned", "--guess", "0.2"}, 3, "all 1 correction");
}

TEST_F(Cli, AMockHasThePublicSchemaAndNothingOfTheRows) {
  const std::string mock = Text(analyst, {"dataset", "mock", "customers", "--value", "plan=a,b"});
  Json real = Parsed(analyst, {"dataset", "show", "customers"});
  real["columns"][1]["width"] = "FLOAT64";  // A mock's numbers are fractions.
  const Json copy =
      Parsed(owner, {"dataset", "add", "copy", files.Write("m.csv", mock), "--id", "id"});
  EXPECT_EQ(copy["columns"], real["columns"]);
  EXPECT_EQ(Text(owner, {"dataset", "ids", "copy"}),
            Text(analyst, {"dataset", "ids", "customers"}));
  // The copy's rows differ from the real ones, and its mock does not.
  EXPECT_EQ(Text(owner, {"dataset", "mock", "copy", "--value", "plan=a,b"}), mock);
  EXPECT_EQ(Parsed(analyst, {"budget", session})["answers_used"], 0);
  ExpectError(analyst, {"dataset", "mock", "customers", "--value", "nope=1"}, 2, "COLUMN=VALUE");
}

}  // namespace
}  // namespace holdout
