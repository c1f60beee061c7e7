#include "tests/e2e/cli.h"

#include "absl/strings/str_split.h"

namespace holdout {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST_F(Cli, DoesTheMainJobInJson) {
  const Json dataset =
      Parsed(owner, {"dataset", "add", "d", files.Write("d.csv", CustomersCsv(10'000)), "--id",
                     "id", "--answers", "3", "--total-epsilon", "2"});
  EXPECT_EQ(dataset["rows"], 10'000);
  EXPECT_EQ(dataset["policy"]["max_answers"], 3);
  EXPECT_EQ(dataset["policy"]["accountant"], "STRONG");
  EXPECT_EQ(dataset["sampling_error"], 0.005);
  EXPECT_EQ(dataset["total"]["total_epsilon"], 2);
  const double sigma = dataset["policy"]["sigma"];

  const std::string token = Parsed(owner, {"analyst", "add", "b", "--dataset", "d"})["token"];
  const std::string id = Parsed(token, {"session", "open", "d"})["session_id"];
  EXPECT_EQ(Parsed(token, {"budget", id}),
            Json::parse(R"({"answers_used": 0, "answers_left": 3, "epsilon_spent": 0, "epsilon": 1,
                            "delta": 1e-6, "corrections_used": null, "corrections_left": null,
                            "transcript_epsilon": null})"));
  EXPECT_EQ(Parsed(token, {"check", id, "churned", "age > 1"})["price"], 2);

  const Words ask = {"query", id,        "churned", "-age",         "--range",
                     "0:1",   "--range", "-100:0",  "--request-id", "r1"};
  const Json reply = Parsed(token, ask);
  EXPECT_NEAR(reply["answers"][0]["value"], 0.2, 8 * sigma);
  EXPECT_NEAR(reply["answers"][1]["value"], -49.5, 800 * sigma);
  const double half_width = dataset["policy"]["half_width"];
  EXPECT_NEAR(reply["answers"][1]["lower"],
              reply["answers"][1]["value"].get<double>() - 100 * half_width, 1e-9);
  EXPECT_EQ(reply["guarantee"], "CERTIFIED");
  EXPECT_EQ(Parsed(token, ask)["answers"], reply["answers"]);
  EXPECT_EQ(Parsed(token, {"answers", id})["entries"][0]["answers"], reply["answers"]);

  const Finished refused = Run(token, {"--json", "query", id, "1", "1"});
  EXPECT_EQ(refused.exit_code, 3);
  EXPECT_EQ(Json::parse(refused.out)["error"]["budget"]["answers_left"], 1);
  ExpectError(token, {"session", "open", "d"}, 3, "allows 1 session");
  ExpectError(owner, {"grant", "add-sessions", "b", "--dataset", "d", "--sessions", "999"}, 3,
              "cap of 2");
}

TEST_F(Cli, AddingADatasetShowsTheNoiseAndWarnsWhenItIsUseless) {
  const Finished added =
      Run(owner, {"dataset", "add", "d", files.Write("d.csv", CustomersCsv(100)), "--narrow"});
  EXPECT_THAT(added.out,
              ContainsRegex("age +number +int8\nplan +text +float64\nchurned +boolean +bit"));
  EXPECT_THAT(added.out, HasSubstr("noise of sigma 3.46"));
  EXPECT_THAT(added.out,
              HasSubstr("Answers have no interval.\nThe sampling error is at most 0.05"));
  EXPECT_THAT(added.err, HasSubstr("nearly useless"));
  EXPECT_THAT(added.err, HasSubstr("--id id would publish"));
}

TEST_F(Cli, FileFlagsReachTheReader) {
  const Json dataset = Parsed(owner, {"dataset",
                                      "add",
                                      "d",
                                      files.Write("d.txt", "k:v\nzip:x\n007:1.234\n008:-999\n"),
                                      "--header-line",
                                      "2",
                                      "--separator",
                                      ":",
                                      "--decimal",
                                      ",",
                                      "--type",
                                      "zip=text",
                                      "--missing",
                                      "-999",
                                      "--no-default-missing",
                                      "--may-be-missing",
                                      "x",
                                      "--encoding",
                                      "latin1",
                                      "--id",
                                      "zip",
                                      "--mechanism",
                                      "truncated-gaussian",
                                      "--accountant",
                                      "tight"});
  EXPECT_EQ(dataset["columns"][0],
            Json::parse(
                R"({"name": "zip", "type": "TEXT", "width": "FLOAT64", "may_be_missing": false,
 "values": [], "range": null})"));
  EXPECT_EQ(dataset["missing"], Json::array({"-999"}));
  EXPECT_EQ(dataset["policy"]["mechanism"], "TRUNCATED_GAUSSIAN");
  EXPECT_EQ(Text(owner, {"dataset", "ids", "d"}), "zip\n007\n008\n");
}

TEST_F(Cli, ListsInspectsAndUndoes) {
  Text(analyst, {"query", session, "age > 40", "--with",
                 files.Write("ids.csv", Text(analyst, {"dataset", "ids", "customers"}))});
  EXPECT_THAT(Text(analyst, {"dataset", "list"}), ContainsRegex("customers +1000 +4 +100"));
  EXPECT_THAT(Text(analyst, {"dataset", "show", "customers"}), Not(HasSubstr("All grants")));
  EXPECT_THAT(Text(analyst, {"session", "list"}),
              ContainsRegex(session + " +team-a +customers +1 +99"));
  EXPECT_THAT(Text(analyst, {"answers", session}), HasSubstr("ids.csv  age > 40"));
  EXPECT_THAT(Text(owner, {"session", "show", session}), HasSubstr("1 answer used, 99 left"));
  EXPECT_THAT(Text(owner, {"analyst", "show", "team-a"}), HasSubstr("customers"));
  EXPECT_THAT(Text("", {"health"}), HasSubstr("serving"));

  Text(owner, {"analyst", "revoke", "team-a"});
  EXPECT_THAT(Text(owner, {"analyst", "list"}), ContainsRegex("team-a +revoked"));
  ExpectError(analyst, {"budget", session}, 4, "revoked");
  const std::string fresh = Parsed(owner, {"analyst", "replace-token", "team-a"})["token"];
  Text(owner, {"dataset", "add", "more", files.Write("more.csv", "x\n1\n")});
  Text(owner, {"grant", "add", "team-a", "--dataset", "more"});
  Text(owner, {"dataset", "delete", "customers"});
  EXPECT_EQ(Parsed(fresh, {"dataset", "list"})["datasets"][0]["name"], "more");
  ExpectError(fresh, {"query", session, "churned"}, 2, "deleted");
}

TEST_F(Cli, BadInputNamesItsCauseAndIsNotCharged) {
  const std::string good = files.Write("good.csv", "a\n1\n");
  const std::string ragged = files.Write("ragged.csv", "id,p\n1,0\n2,0,5\n3,0\n");
  ExpectError(owner, {"dataset", "add", "d", ragged}, 2,
              "ragged.csv: the header on line 1 has 2 cells, but line 3 has 3");
  ExpectError(owner, {"dataset", "add", "d", good, "--epsilon", "nan"}, 2,
              "--epsilon must be a number");
  ExpectError(owner, {"dataset", "add", "d", good, "--answers", "1.5"}, 2,
              "--answers takes a whole number");
  ExpectError(owner, {"dataset", "add", "d", good, "--accountant", "lax"}, 2, "takes strong|tight");
  ExpectError(owner, {"dataset", "add", "d", files.Path("absent.csv")}, 2, "No such file");
  ExpectError(owner, {"dataset", "show", "d"}, 2, "no dataset 'd'");
  ExpectError(owner, {"dataset"}, 2, "A command is needed: add, update, list");
  ExpectError(owner, {"ledger", "--nonsense"}, 2, "--nonsense. See `holdout ledger --help`");

  ExpectError(analyst, {"query", session, "agee > 40"}, 2,
              "Did you mean `age`?\n    agee > 40\n    ^^^^\nNothing was charged.");
  ExpectError(analyst, {"query", session, "budget"}, 2, "no column `budget`");
  ExpectError(analyst,
              {"query", session, std::string(10'000, '(') + "1" + std::string(10'000, ')')}, 2,
              "nested more than 200 deep");
  ExpectError(analyst, {"query", session, "p", "--with", ragged}, 2, "line 3 has 3");
  ExpectError(analyst, {"query", session, "age", "--range", "100"}, 2, "--range takes two numbers");
  ExpectError(analyst, {"query", session, "1", "--range", "0:1", "--range", "0:2"}, 2,
              "2 times for 1 expression");
  ExpectError(analyst, {"query", session, "plan == '\xfc'"}, 2, "takes UTF-8 text");
  ExpectError(analyst, {"query", "age > 40", session}, 2, "is not a session's id");
  ExpectError(analyst, {"query", session, "churned", "--request-id", ""}, 2,
              "--request-id is empty");
  ExpectError(analyst, {"datasets", "list"}, 2, "Not understood: datasets list");
  ExpectError(analyst, {"query", session}, 2, "EXPRESSION is required");
  ExpectError(analyst, {"query", session, "churned", "--token", "hd_wrong"}, 4,
              "does not know the token");
  ExpectError("", {"query", session, "churned"}, 4, "No token was given");
  ExpectError(analyst, {"ledger"}, 4, "Only the owner");

  served.daemon.Stop();
  ExpectError(
      analyst, {"query", session, "churned"}, 1,
      "Cannot reach a server at " + served.daemon.address() +
          " (Connection refused). Start holdoutd, or name it with --server or HOLDOUT_SERVER.\n");
  served.daemon.Start();
  EXPECT_EQ(Parsed(analyst, {"budget", session})["answers_used"], 0);
}

TEST_F(Cli, TheLedgerKeepsUsersTextAsText) {
  const std::string hostile = "-age < 0 or plan == '\x1b[2J\",\n=1'";
  EXPECT_THAT(Text(analyst, {"query", session, hostile, "--request-id", "=cmd()"}),
              Not(HasSubstr("\x1b")));

  EXPECT_THAT(Run(owner, {"ledger", "--analyst", "nobody"}).err,
              HasSubstr("no entry that matches"));
  const std::string csv = Text(owner, {"ledger", "--session", session});
  EXPECT_THAT(csv, testing::StartsWith("sequence,time,event,"));
  EXPECT_THAT(csv, HasSubstr(",'=cmd(),,\"'-age < 0 or plan == '\\x1b[2J\"\",\n=1'\",0,1,"));

  const Words lines =
      absl::StrSplit(Text(owner, {"ledger", "--format", "jsonl"}), '\n', absl::SkipEmpty());
  ASSERT_EQ(lines.size(), 5);
  EXPECT_EQ(Json::parse(lines[4])["answers"][0]["expression"], hostile);
  EXPECT_EQ(Parsed(owner, {"ledger"})["entries"][4], Json::parse(lines[4]));
}

}  // namespace
}  // namespace holdout
