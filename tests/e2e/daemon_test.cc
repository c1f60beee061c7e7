
#include <csignal>
#include <filesystem>

#include "absl/strings/match.h"
#include "holdout/owner.h"
#include "tests/stress/load.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

using testing::HasSubstr;

TEST(Daemon, TheDefaultPolicyGivesAHundredAnswersWhateverHappens) {
  Served served(48'842);
  EXPECT_NEAR(Must(served.analyst.GetDataset("customers")).policy().sigma(), 0.00709, 5e-6);
  for (int i = 0; i < 100; ++i) {
    if (i == 60) {
      served.daemon.Stop(SIGKILL);
      served.daemon.Start();
    }
    Must(served.analyst.AskOne(served.session, "churned"));
  }
  for (const int signal : {SIGTERM, SIGKILL, 0}) {
    const absl::Status refusal = served.analyst.AskOne(served.session, "churned").status();
    EXPECT_TRUE(Fails(refusal, Code::kResourceExhausted, "has used all 100 answers"));
    const v1::Budget budget = RefusedBudget(refusal).value();
    EXPECT_EQ(budget.answers_used(), 100);
    EXPECT_THAT(budget.epsilon_spent(), testing::AllOf(testing::Gt(0.999999), testing::Le(1)));
    if (signal == 0) break;
    EXPECT_EQ(served.daemon.Stop(signal), signal == SIGTERM ? 0 : -1);
    served.daemon.Start();
  }
}

TEST(Daemon, ThirtyTwoRacingClientsGetExactlyTheAllowance) {
  const Served served(20'000);
  Load load(served.session, 32, [&](int /*i*/) { return served.daemon.Connect(served.token); });
  load.WaitFor(INT64_MAX);
  const std::map<std::string, double> received = load.Finish();
  EXPECT_EQ(received.size(), 100);
  EXPECT_EQ(received, AnswersInLedger(served.owner));
}

TEST(Daemon, KillsUnderLoadNeitherLoseNorRepeatACharge) { KillUnderLoad(5); }

TEST(Daemon, TwoServersNeverDrawTheSameNoise) {
  const Served one;
  const Served other;
  const Query query = {{{"churned"}, {"churned"}}};
  EXPECT_NE(Must(one.analyst.Ask(one.session, query)).answers(1).value(),
            Must(other.analyst.Ask(other.session, query)).answers(1).value());
}

TEST(Daemon, StateIsPrivateAndHoldsNoAnalystsToken) {
  namespace fs = std::filesystem;
  Served served;
  served.daemon.Stop();
  fs::permissions(served.daemon.state() + "/holdout.db", fs::perms::all);
  served.daemon.Start();

  EXPECT_EQ(fs::status(served.daemon.state()).permissions(), fs::perms::owner_all);
  int files = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(served.daemon.state())) {
    ++files;
    EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write) << file;
    EXPECT_EQ(absl::StrContains(ReadFile(file.path()), served.daemon.owner_token()),
              file.path().filename() == "owner.token");
  }
  EXPECT_GE(files, 2);
  const std::string state_and_log = served.daemon.folder().AllBytes();
  EXPECT_FALSE(absl::StrContains(state_and_log, served.token));
  EXPECT_FALSE(absl::StrContains(state_and_log, "premium"));
}

TEST(Daemon, HoldsItsFolderAndPortAlone) {
  const Daemon daemon;
  const TempFolder elsewhere;
  const Finished same_folder =
      RunProgram("holdoutd", {"--state", daemon.state(), "--listen", "127.0.0.1:0"});
  EXPECT_EQ(same_folder.exit_code, 1);
  EXPECT_THAT(same_folder.err, HasSubstr("Another holdoutd is using"));
  const Finished same_port =
      RunProgram("holdoutd", {"--state", elsewhere.Path("state"), "--listen", daemon.address()});
  EXPECT_EQ(same_port.exit_code, 1);
  EXPECT_THAT(same_port.err, HasSubstr("the port is in use"));
}

TEST(Daemon, RefusesBadUsage) {
  const TempFolder folder;
  EXPECT_EQ(RunProgram("holdoutd", {"--state", folder.Path("s"), "--seed", "1"}).exit_code, 2);
  const Finished no_port =
      RunProgram("holdoutd", {"--state", folder.Path("s"), "--listen", "localhost"});
  EXPECT_EQ(no_port.exit_code, 2);
  EXPECT_THAT(no_port.err, HasSubstr("takes HOST:PORT"));
}

TEST(Daemon, TheOwnersTokenLastsUntilItIsReplaced) {
  Daemon daemon;
  const Client before = daemon.Connect(daemon.owner_token());
  daemon.Stop();
  std::filesystem::remove(daemon.state() + "/owner.token");
  daemon.Start();
  EXPECT_TRUE(before.ListDatasets().ok());
  daemon.Stop();
  EXPECT_EQ(daemon.Maintain({"replace-owner-token"}).exit_code, 0);
  daemon.Start();
  EXPECT_TRUE(Fails(before.ListDatasets(), Code::kUnauthenticated, "replaced"));
  EXPECT_TRUE(daemon.Connect(daemon.owner_token()).ListDatasets().ok());
}

}  // namespace
}  // namespace holdout
