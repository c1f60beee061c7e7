#include <httplib.h>
#include <nlohmann/json.hpp>

#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "holdout/competitions.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

std::string Example(const std::string& name) { return HOLDOUT_TEST_DATA "/submissions/" + name; }

class Hosting : public testing::Test {
 protected:
  Finished Run(const std::string& token, const std::vector<std::string>& words) const {
    return RunProgram("holdout", words,
                      {"HOLDOUT_SERVER=" + daemon.address(), "HOLDOUT_TOKEN=" + token});
  }

  Json Parsed(const std::string& token, std::vector<std::string> words) const {
    words.emplace_back("--json");
    const Finished outcome = Run(token, words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return Json::parse(outcome.out);
  }

  Json Create(std::vector<std::string> flags) const {
    flags.insert(flags.begin(),
                 {"competition", "create", "c", Example("solution.csv"), "--metric", "auc"});
    return Parsed(owner, flags);
  }

  std::string Team(const std::string& name) const {
    return Parsed(owner, {"team", "add", name, "--competition", "c"})["token"];
  }

  // The clean example, with another prediction for the Public id 101.
  std::string Variant(int number) const {
    return files.Write(absl::StrCat(number, ".csv"),
                       absl::StrReplaceAll(ReadFile(Example("clean.csv")),
                                           {{"101,0.9", absl::StrCat("101,", -number)}}));
  }

  const Daemon daemon{{"--http", "127.0.0.1:0"}};
  const std::string owner = daemon.owner_token();
  const TempFolder files;
};

TEST_F(Hosting, AWholeCompetitionFromTheCommandLine) {
  const Json created =
      Create({"--guard", "exact", "--submissions", "3", "--deadline", "2999-12-31"});
  EXPECT_EQ(created["public_rows"], 8);
  EXPECT_EQ(created["private_rows"], 4);
  EXPECT_EQ(created["rules"]["deadline"], "3000-01-01T00:00:00Z");
  EXPECT_THAT(created["warnings"].dump(), HasSubstr("guarantee nothing"));
  EXPECT_EQ(Parsed(owner, {"competition", "test", "c", Example("excel.csv")})["private_score"],
            0.75);

  const std::string team = Team("=Otters");
  const std::string sample =
      files.Write("sample.csv", Run(team, {"competition", "sample", "c"}).out);
  EXPECT_EQ(Parsed(team, {"submit", "c", sample})["score"], 0.5);
  const Json scored =
      Parsed(team, {"submit", "c", Example("folder.zip"), "--description", "@SUM(1,2)"});
  EXPECT_EQ(scored["score"], 0.78125);
  EXPECT_EQ(scored["private_score"], nullptr);
  EXPECT_EQ(scored["allowance"]["submissions_left"], 1);
  EXPECT_EQ(Run(team, {"submit", "c", Example("nan.csv")}).exit_code, 2);
  EXPECT_EQ(Run(team, {"submit", "c", Variant(1)}).exit_code, 0);
  EXPECT_EQ(Run(team, {"submit", "c", Variant(2)}).exit_code, 3);
  EXPECT_EQ(Run(team, {"dataset", "show", "c"}).exit_code, 4);
  EXPECT_EQ(Run(team, {"competition", "close", "c"}).exit_code, 4);
  EXPECT_EQ(Parsed(team, {"choose", "c", "1", "3"})["submissions"][1]["is_final"], false);
  EXPECT_EQ(Parsed(team, {"leaderboard", "c"})["entries"][0]["score"], 0.78125);

  const std::string scores = Run(owner, {"competition", "export", "c"}).out;
  EXPECT_THAT(scores, HasSubstr("\n'=Otters,2,"));
  EXPECT_THAT(scores,
              HasSubstr(",0.78125,0.75,false,false,folder.zip,\"'@SUM(1,2)\",scored,false\n"));
  const Json entry = Parsed(owner, {"competition", "close", "c"})["entries"][0];
  EXPECT_EQ(entry["team"], "=Otters");
  EXPECT_EQ(entry["score"], 0.75);

  Parsed(owner, {"team", "revoke", "=Otters", "--competition", "c"});
  EXPECT_EQ(Run(team, {"leaderboard", "c"}).exit_code, 4);
}

TEST_F(Hosting, TheLadderSaysWhenThereIsNoImprovement) {
  Create({"--guard", "ladder", "--daily", "5"});
  const std::string team = Team("a");
  Parsed(team, {"submit", "c", Example("clean.csv")});
  const std::string reply = Run(team, {"submit", "c", Variant(1)}).out;
  EXPECT_THAT(reply, HasSubstr("no significant improvement"));
  EXPECT_THAT(reply, HasSubstr("daily limit resets at"));
}

TEST_F(Hosting, RacingSubmissionsGetExactlyTheLimit) {
  Create({"--guard", "gaussian", "--submissions", "5", "--accountant", "strong"});
  const Competitions team(daemon.Connect(Team("a")));
  std::atomic<int> refused = 0;
  {
    std::vector<std::jthread> racers(16);
    int number = 0;
    for (std::jthread& racer : racers) {
      racer = std::jthread([&, file = Must(File::Open(Variant(++number)))] {
        refused += absl::IsResourceExhausted(team.Submit("c", file).status()) ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(refused, 11);
  EXPECT_EQ(Must(team.ListSubmissions("c")).submissions_size(), 5);
}

TEST_F(Hosting, OnlyTheBoardIsOpenOverHttp) {
  Create({"--guard", "gaussian"});
  const std::string team = Team("a");
  httplib::Client http(daemon.page());
  const auto bearing = [](const std::string& token) {
    return httplib::Headers{{"Authorization", "Bearer " + token}};
  };
  const std::string route = "/api/v1/competitions/c/submissions";
  const std::string clean = ReadFile(Example("clean.csv"));
  EXPECT_EQ(http.Post(route, clean, "text/csv")->status, 401);
  EXPECT_EQ(http.Get(route, bearing(owner))->status, 403);
  EXPECT_EQ(http.Post(route + "?description=%ff", bearing(team), clean, "text/csv")->status, 400);
  EXPECT_EQ(http.Post(route, bearing(team), clean, "application/x-www-form-urlencoded")->status,
            200);
  EXPECT_EQ(http.Get("/api/v1/competitions/other/submissions", bearing(team))->status, 403);
  for (const std::string& path : {route, std::string("/api/v1/competitions/c/leaderboard")}) {
    const std::string body = http.Get(path, bearing(team))->body;
    EXPECT_THAT(body, HasSubstr("\"score\""));
    EXPECT_THAT(body, Not(testing::ContainsRegex("private_score|exact_public|forecast")));
  }
  const Finished second =
      RunProgram("holdoutd", {"--state", files.Path("state"), "--listen", "127.0.0.1:0", "--http",
                              daemon.page().substr(7)});
  EXPECT_THAT(second.err, HasSubstr("the port is in use"));
}

}  // namespace
}  // namespace holdout
