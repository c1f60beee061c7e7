#include "absl/strings/str_cat.h"
#include "holdout/analysts.h"
#include "tests/e2e/cli.h"

namespace holdout {
namespace {

class Natural : public Cli {
 protected:
  // Adds a dataset under a policy, and opens a session on it with `token`.
  std::string Open(const std::string& name, const Words& policy) {
    Words add = {"dataset", "add", name, files.Write("d.csv", CustomersCsv(kRows)), "--id", "id"};
    add.insert(add.end(), policy.begin(), policy.end());
    Text(owner, add);
    token = Parsed(owner, {"analyst", "add", name, "--dataset", name})["token"];
    return Parsed(token, {"session", "open", name})["session_id"];
  }

  static std::string Example(const std::string& name) {
    return HOLDOUT_EXAMPLES "/analysts/" + name + ".json";
  }

  static constexpr int kRows = 20'000;
  const Words roomy = {"--accountant", "tight", "--answers", "2000", "--sigma", "0.015"};
  std::string token;
};

TEST_F(Natural, EveryExampleFileRuns) {
  for (const std::string name : {"gradient-descent", "ridge", "moving-average", "recurrent"}) {
    const bool progressive = name == "moving-average" || name == "recurrent";
    const std::string id = Open(name, progressive ? Words{"--mechanism", "rounding"} : roomy);
    const Json priced = Parsed(token, {"run", id, Example(name), "--check"});
    const Json result = Parsed(token, {"run", id, Example(name)});
    EXPECT_EQ(result["guarantee"], "CERTIFIED") << name;
    EXPECT_EQ(result["budget"]["answers_used"], priced["plan"]["price"]);
    EXPECT_FALSE(result["state"].empty());
  }
  // The last is for other columns, which the server then names.
  ExpectError(analyst, {"run", session, Example("ridge-logistic")}, 2, "no column `income`");
}

TEST_F(Natural, ABlendBeatsEachOfItsModels) {
  // Each model is sure and right on its own third of the rows, and leans wrong on the others.
  std::string csv = "id,p1,p2,p3\n";
  for (int id = 1; id <= kRows; ++id) {
    absl::StrAppend(&csv, id);
    for (int model = 0; model < 3; ++model) {
      const double right = id % 3 == model ? 0.95 : 0.45;
      absl::StrAppend(&csv, ",", id % 5 == 0 ? right : 1 - right);
    }
    csv += "\n";
  }
  const std::string id = Open("d", roomy);
  const Json scores =
      Parsed(token, {"run", id, Example("blend"), "--with", files.Write("p.csv", csv)})["scores"];
  EXPECT_GT(scores[0]["value"], 0.9);
  EXPECT_LT(scores[1]["upper"], scores[0]["lower"]);
}

TEST_F(Natural, TheSdkCancelsARunAndGoesOnAcrossACrash) {
  const std::string id = Open("d", {"--mechanism", "rounding", "--answers", "20000"});
  const Client client = served.daemon.Connect(token);
  HostedRun run = {.analyst = MovingAverage({{"age >= 100 * h[0]"}}, 0.5, 20'000),
                   .request_id = "r"};
  run.on_round = [](const v1::RunPlan& /*plan*/, const v1::Round& round) {
    return round.number() < 5;
  };
  EXPECT_TRUE(Fails(client.Run(id, run), Code::kCancelled, "--request-id r"));

  int64_t seen = 0;
  run.on_round = [&](const v1::RunPlan& /*plan*/, const v1::Round& round) {
    EXPECT_EQ(round.number(), ++seen);
    if (seen == 5000) {
      served.daemon.Stop();
      served.daemon.Start();
    }
    return true;
  };
  const v1::RunResult result = Must(client.Run(id, run));
  EXPECT_EQ(seen, 20'000);
  EXPECT_EQ(result.budget().answers_used(), 20'000);
  EXPECT_NEAR(result.state(0), 0.5, 0.01);
}

TEST_F(Natural, TheSdksAnalystsAreOfTheirKinds) {
  const std::string id = Open("d", roomy);
  const Client client = served.daemon.Connect(token);
  v1::Steps steps;
  steps.set_power(2);
  const auto model = [&](const v1::HostedAnalyst& hosted) {
    return Must(client.CheckRun(id, {hosted})).plan().model();
  };
  EXPECT_EQ(model(GradientDescent({{"h[0] - churned", {{-1, 1}}}}, steps, 1000)).depth(), 45);
  EXPECT_DOUBLE_EQ(model(Ridge({"churned"}, {{"age", {{0, 100}}}}, 0.5, 1000)).rate(), 2.0 / 3);
  EXPECT_DOUBLE_EQ(model(RidgeLogistic({"churned"}, {{"age", {{0, 100}}}}, 0.5, 1000)).rate(),
                   1.0 / 3);
}

TEST_F(Natural, AFileWithAMistakeIsRefusedAtItsPlace) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"rounds\": 1,\n}", "line 3"},
           {R"({"round": 1})", "no part `round`"},
           {R"({"rounds": 1, "rounds": 2})", "given twice"},
           {R"({"rounds": 1.5})", "analyst.rounds takes a whole number"},
           {R"({"system": {"b": [[1, "x"]]}})", "analyst.system.b[0][1] takes a number"},
           {R"({"system": {"kind": "lazy"}})", "progressive|conservative-a"},
           {R"({"scores": [{"text": "1", "range": [0]}]})", "two numbers"},
           {std::string(100'000, '['), "not JSON"}}) {
    ExpectError(analyst, {"run", session, files.Write("a.json", text)}, 2, cause);
  }
}

TEST_F(Natural, AModelIsPlannedAndDeclaredByItsFlag) {
  const std::string model = "conservative-b:lambda=0.9,diameter=2,resolution=0.001,dim=1";
  const Json plan =
      Parsed("", {"plan", "--rows", "100000", "--analyst-model", model, "--answers", "1e6"});
  EXPECT_EQ(plan["depth"], 73);
  EXPECT_EQ(plan["guarantee"], "ASSUMED");
  EXPECT_GT(plan["model"]["arbitrary_half_width"], plan["half_width"]);
  ExpectError(
      "",
      {"plan", "--rows", "9", "--analyst-model", "progressive:lambda=1,lipschitz=1,resolution=1"},
      2, "no contraction");
  ExpectError("", {"plan", "--rows", "9", "--analyst-model", "progressive:lamda=1"}, 2,
              "not 'lamda=1'");

  const std::string id = Open("d", {"--analyst-model", model});
  const Json reply = Parsed(token, {"query", id, "churned"});
  EXPECT_EQ(reply["guarantee"], "ASSUMED");
  EXPECT_GT(reply["budget"]["transcript_epsilon"], 0);
}

}  // namespace
}  // namespace holdout
