#include <atomic>
#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

using testing::HasSubstr;

// Clients that each ask on one session until they are refused.
class Racers {
 public:
  Racers(const Served& served, int count) : values_(count), endings_(count) {
    for (int i = 0; i < count; ++i) {
      threads_.emplace_back([this, i, &served, client = served.daemon.Connect(served.token)] {
        absl::StatusOr<v1::Answer> answer;
        while ((answer = client.AskOne(served.session, "churned")).ok()) {
          values_[i].push_back(answer->value());
          ++answered_;
        }
        endings_[i] = answer.status();
      });
    }
  }

  int answered() const { return answered_; }

  // Every value that was received.
  std::multiset<double> Finish() {
    threads_.clear();
    for (const absl::Status& ending : endings_) {
      EXPECT_TRUE(Fails(ending, Code::kResourceExhausted, "has used all"));
    }
    std::multiset<double> all;
    for (const std::vector<double>& values : values_) all.insert(values.begin(), values.end());
    return all;
  }

 private:
  std::vector<std::vector<double>> values_;
  std::vector<absl::Status> endings_;
  std::atomic<int> answered_ = 0;
  std::vector<std::jthread> threads_;
};

std::multiset<double> ValuesInLedger(const Served& served) {
  std::multiset<double> values;
  Must(Owner(served.owner).ReadLedger({}, [&](const v1::LedgerEntry& entry) {
    for (const v1::Answer& answer : entry.answers()) values.insert(answer.value());
  }));
  return values;
}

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
  const std::multiset<double> received = Racers(served, 32).Finish();
  EXPECT_EQ(received.size(), 100);
  EXPECT_EQ(received, ValuesInLedger(served));
}

TEST(Daemon, KillsUnderLoadNeitherLoseNorRepeatACharge) {
  v1::Policy policy;
  policy.set_max_answers(2000);
  Served served(1000, policy);
  Racers racers(served, 8);
  for (int round = 1; round <= 5; ++round) {
    while (racers.answered() < round * 200) absl::SleepFor(absl::Milliseconds(1));
    served.daemon.Stop(SIGKILL);
    served.daemon.Start();
  }
  const std::multiset<double> received = racers.Finish();
  EXPECT_EQ(received.size(), 2000);
  EXPECT_EQ(received, ValuesInLedger(served));
}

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
  const Outcome same_folder =
      RunProgram("holdoutd", {"--state", daemon.state(), "--listen", "127.0.0.1:0"});
  EXPECT_EQ(same_folder.exit_code, 1);
  EXPECT_THAT(same_folder.err, HasSubstr("Another holdoutd is using"));
  const Outcome same_port =
      RunProgram("holdoutd", {"--state", elsewhere.Path("state"), "--listen", daemon.address()});
  EXPECT_EQ(same_port.exit_code, 1);
  EXPECT_THAT(same_port.err, HasSubstr("the port is in use"));
}

TEST(Daemon, RefusesBadUsage) {
  const TempFolder folder;
  EXPECT_EQ(RunProgram("holdoutd", {"--state", folder.Path("s"), "--seed", "1"}).exit_code, 2);
  const Outcome no_port =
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
  daemon.Start({"--replace-owner-token"});
  EXPECT_TRUE(Fails(before.ListDatasets(), Code::kUnauthenticated, "replaced"));
  EXPECT_TRUE(daemon.Connect(daemon.owner_token()).ListDatasets().ok());
}

}  // namespace
}  // namespace holdout
