#include <httplib.h>

#include <bit>
#include <filesystem>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "holdout/competitions.h"
#include "server/table/text.h"
#include "tests/stress/load.h"
#include "tests/support/postgres.h"

namespace holdout {
namespace {

v1::Policy OfAnswers(int64_t answers) {
  v1::Policy policy;
  policy.set_max_answers(answers);
  return policy;
}

class Replicas : public testing::Test {
 protected:
  // The first is that of `served`.
  Daemon& Replica(int i) { return *std::array{&served.daemon, &second, &third}[i % 3]; }

  Client ConnectToAll(const std::string& whose) {
    return Must(Client::Connect(
        {.server = absl::StrJoin({Replica(0).address(), second.address(), third.address()}, ","),
         .token = whose,
         .retry_for = absl::Seconds(60)}));
  }

  // Its session's id is returned, and its token left in `token`.
  std::string Seat(const std::string& dataset, const v1::Policy& policy) {
    v1::NewDataset added;
    added.set_name(dataset);
    *added.mutable_policy() = policy;
    Must(owner.AddDataset(added, File::FromBytes("d.csv", CustomersCsv(5000))));
    token = Must(owner.AddAnalyst(dataset, dataset)).token();
    return Must(second.Connect(token).OpenSession(dataset)).session_id();
  }

  Postgres postgres;
  const std::vector<std::string> flags = {"--database", postgres.NewUrl(), "--metrics",
                                          "127.0.0.1:0"};
  Served served{1000, OfAnswers(3000), flags};
  Daemon second{served.daemon, flags};
  Daemon third{served.daemon, flags};
  const Owner owner{served.owner};
  std::string token;
};

TEST_F(Replicas, KeepADatasetsTotalAndTheLedgersPagesWhileWritersRace) {
  v1::NewDataset capped;
  capped.set_name("capped");
  capped.set_total_epsilon(0.3);
  Must(owner.AddDataset(capped, File::FromBytes("d.csv", CustomersCsv(5000))));
  std::atomic<int> granted = 0;
  std::atomic<int> working = 18;
  std::vector<std::jthread> writers;
  writers.reserve(18);
  for (int i = 0; i < 18; ++i) {
    writers.emplace_back([&, i] {
      const auto added = Owner(Replica(i).Connect(served.daemon.owner_token()))
                             .AddAnalyst(absl::StrCat("w", i), "capped");
      EXPECT_TRUE(added.ok() || absl::IsResourceExhausted(added.status())) << added.status();
      if (added.ok()) {
        ++granted;
        const Client client = Replica(i).Connect(added->token());
        const std::string session = Must(client.OpenSession("capped")).session_id();
        while (client.AskOne(session, "churned").ok()) {
        }
      }
      --working;
    });
  }
  // A reader that follows the end of the ledger must miss no entry that commits out of its order.
  std::vector<int64_t> followed = {0};
  for (bool last = false; !last;) {
    last = working == 0;
    v1::ListLedgerRequest after;
    after.set_page_token(absl::StrCat(followed.back()));
    Must(owner.ReadLedger(
        after, [&](const v1::LedgerEntry& entry) { followed.push_back(entry.sequence()); }));
  }
  std::vector<int64_t> all = {0};
  Must(
      owner.ReadLedger({}, [&](const v1::LedgerEntry& entry) { all.push_back(entry.sequence()); }));
  EXPECT_EQ(followed, all);
  EXPECT_THAT(granted.load(), testing::AllOf(testing::Gt(2), testing::Lt(18)));
  EXPECT_TRUE(absl::IsResourceExhausted(owner.AddAnalyst("late", "capped").status()));
  EXPECT_LE(Must(served.owner.GetDataset("capped")).total().epsilon_reserved(), 0.3);
  EXPECT_EQ(served.daemon.Maintain({"verify", flags[0], flags[1]}).exit_code, 0);
}

TEST_F(Replicas, GiveExactlyTheAllowanceWhileTheDatabaseRestartsAndOneIsKilled) {
  Load load(served.session, 32, [&](int /*i*/) { return ConnectToAll(served.token); });
  load.WaitFor(300);
  postgres.Stop();
  postgres.Start();
  load.WaitFor(load.answered() + 300);
  second.Stop(SIGKILL);
  ASSERT_LT(load.answered(), 3000);
  load.WaitFor(INT64_MAX);
  const std::map<std::string, double> received = load.Finish();
  EXPECT_EQ(received.size(), 3000);
  EXPECT_TRUE(received == AnswersInLedger(served.owner));

  second.Start(flags);
  const auto& any = *received.begin();
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(
        Must(Replica(i)
                 .Connect(served.token)
                 .Ask(served.session, {.expressions = {{"churned"}}, .request_id = any.first}))
            .answers(0)
            .value(),
        any.second);
  }
  EXPECT_EQ(third.Maintain({"verify", flags[0], flags[1]}).exit_code, 0);
}

TEST_F(Replicas, AreUnavailableAndNotReadyWithoutTheDatabaseAndThenHeal) {
  postgres.Stop();
  const Client hasty = Must(Client::Connect(
      {.server = second.address(), .token = served.token, .retry_for = absl::Seconds(1)}));
  EXPECT_TRUE(Fails(hasty.AskOne(served.session, "churned"), Code::kUnavailable, "store failed"));
  httplib::Client probes(second.metrics());
  while (probes.Get("/readyz")->status == 200) absl::SleepFor(absl::Milliseconds(10));
  EXPECT_EQ(probes.Get("/healthz")->status, 200);
  postgres.Start();
  while (probes.Get("/readyz")->status != 200) absl::SleepFor(absl::Milliseconds(10));
  EXPECT_EQ(Must(hasty.Ask(served.session, {{{"churned"}}})).budget().answers_used(), 1);
}

TEST_F(Replicas, ShareThresholdoutsAndTheLaddersState) {
  v1::Policy policy = OfAnswers(1000);
  policy.set_mechanism(v1::MECHANISM_THRESHOLDOUT);
  policy.set_max_corrections(7);
  std::string session = Seat("guessing", policy);
  std::atomic<int> corrections = 0;
  std::vector<std::jthread> racers;
  racers.reserve(12);
  for (int i = 0; i < 12; ++i) {
    racers.emplace_back([&, client = Replica(i).Connect(token)] {
      absl::StatusOr<v1::Answer> answer;
      while ((answer = client.AskWithGuess(session, "churned", 1)).ok())
        corrections += answer->outcome() == v1::OUTCOME_CORRECTED ? 1 : 0;
      EXPECT_TRUE(Fails(answer, Code::kResourceExhausted, "all 7 corrections"));
    });
  }
  racers.clear();
  EXPECT_EQ(corrections, 7);

  policy = OfAnswers(10);
  policy.set_mechanism(v1::MECHANISM_LADDER);
  session = Seat("climbing", policy);
  const std::array ages = {50, 80, 20, 30};
  const std::array bests = {0.5, 0.5, 0.2, 0.2};
  for (int i = 0; i < 4; ++i) {
    EXPECT_DOUBLE_EQ(
        Must(Replica(i).Connect(token).AskOne(session, absl::StrCat("age < ", ages[i]))).value(),
        bests[i]);
  }
}

TEST_F(Replicas, HonourALimitARevocationAndACloseAtOnce) {
  v1::Rules rules;
  rules.set_metric("mae");
  rules.set_guard(v1::GUARD_LADDER);
  rules.set_max_daily_submissions(2);
  rules.set_public_fraction(1);
  const auto file = [](int first) {
    return File::FromBytes("f.csv", absl::StrCat("id,y\n1,", first, "\n2,0\n"));
  };
  const Competitions host(served.owner);
  Must(host.Create("c", rules, file(0)));
  const std::vector<v1::Team> teams = Must(host.AddTeams("c", {"t", "u"}));
  const auto submit = [&](int replica, int team, int first) {
    return Competitions(Replica(replica).Connect(teams[team].token())).Submit("c", file(first));
  };
  Must(submit(0, 0, 2));
  EXPECT_TRUE(Must(submit(1, 0, 4)).submission().no_improvement());
  EXPECT_TRUE(Fails(submit(2, 0, 1), Code::kResourceExhausted, "daily limit"));
  Must(host.Close("c"));
  EXPECT_TRUE(Fails(submit(1, 1, 1), Code::kFailedPrecondition, "closed"));

  const Client elsewhere = third.Connect(served.token);
  Must(elsewhere.AskOne(served.session, "churned"));
  Must(owner.RevokeToken("team-a"));
  EXPECT_TRUE(
      Fails(elsewhere.AskOne(served.session, "churned"), Code::kUnauthenticated, "revoked"));
}

TEST_F(Replicas, NoRowIsInADumpAndAStrangersFolderIsRefused) {
  const std::string dump = postgres.Dump();
  const auto hex = [](double value) {
    return absl::BytesToHexString({std::bit_cast<std::array<char, 8>>(value).data(), 8});
  };
  for (const std::string& cell : {std::string("premium"), absl::BytesToHexString("premium"),
                                  hex(Fingerprint("premium")), hex(37) + hex(38)}) {
    EXPECT_FALSE(absl::StrContains(dump, cell)) << cell;
  }
  EXPECT_TRUE(absl::StrContains(dump, absl::BytesToHexString("churned")));

  const TempFolder fresh;
  EXPECT_THAT(RunProgram("holdoutd", {"init", "--state", fresh.Path(""), flags[0], flags[1]}).err,
              testing::HasSubstr("a copy of its state folder"));
  EXPECT_TRUE(std::filesystem::is_empty(fresh.Path("")));
  EXPECT_FALSE(absl::StrContains(RunProgram("holdoutd", {"init", "--state", fresh.Path(""),
                                                         "--database", "postgresql://a:secret@[x"})
                                     .err,
                                 "secret"));
}

TEST(OnPostgres, KillsUnderLoadNeitherLoseNorRepeatACharge) {
  Postgres postgres;
  KillUnderLoad(5, {"--database", postgres.NewUrl()});
}

TEST(OnPostgres, AStateMovesInAndIsBackedUpAndRestored) {
  Postgres postgres;
  Served served;
  Daemon& daemon = served.daemon;
  const Query first = {.expressions = {{"churned"}}, .request_id = "r"};
  const double value = Must(served.analyst.Ask(served.session, first)).answers(0).value();
  const auto go_on = [&](const std::string& url, int used) {
    daemon.Start({"--database", url});
    EXPECT_EQ(Must(served.analyst.Ask(served.session, first)).answers(0).value(), value);
    EXPECT_EQ(Must(served.analyst.Ask(served.session, {{{"age > 1"}}})).budget().answers_used(),
              used);
    Must(Owner(served.owner).AddAnalyst(absl::StrCat("a", used), "customers"));
    EXPECT_EQ(daemon.Maintain({"verify", "--database", url}).exit_code, 0);
  };
  const std::string url = postgres.NewUrl();
  EXPECT_THAT(daemon.Maintain({"move", "--database", url}).err,
              testing::HasSubstr("Another holdoutd"));
  daemon.Stop(SIGKILL);
  EXPECT_EQ(daemon.Maintain({"move", "--database", url}).exit_code, 0);
  EXPECT_THAT(daemon.Maintain({"init"}).err, testing::HasSubstr("there was a store"));
  EXPECT_EQ(daemon.Maintain({"move", "--database", postgres.NewUrl()}).exit_code, 1);
  go_on(url, 2);

  const std::string backup = daemon.folder().Path("backup");
  EXPECT_EQ(daemon.Maintain({"backup", backup, "--database", url}).exit_code, 0);
  daemon.Stop(SIGTERM);
  EXPECT_THAT(daemon.Maintain({"restore", backup, "--database", url}).err,
              testing::HasSubstr("already holds"));
  const std::string other = postgres.NewUrl();
  EXPECT_EQ(daemon.Maintain({"restore", backup, "--database", other}).exit_code, 0);
  go_on(other, 3);
}

}  // namespace
}  // namespace holdout
