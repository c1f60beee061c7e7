#include <httplib.h>

#include <filesystem>
#include <thread>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "holdout/competitions.h"
#include "holdout/owner.h"
#include "tests/e2e/cli.h"
#include "tests/e2e/raw_calls.h"

namespace holdout {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Returns the certificate's path. The key's has ".key" after it.
std::string MakeCertificate(const TempFolder& folder, const std::string& name) {
  std::string path = folder.Path(name);
  const Finished made =
      RunProgram("/usr/bin/openssl",
                 {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                  "-nodes", "-subj", "/CN=holdout", "-addext", "subjectAltName=IP:127.0.0.1",
                  "-out", path, "-keyout", path + ".key"});
  EXPECT_EQ(made.exit_code, 0) << made.err;
  return path;
}

void ExpectNoStart(const std::string& state, Words words, int exit_code, const std::string& cause) {
  words.insert(words.end(), {"--state", state});
  if (words[0] != "--listen") words.insert(words.end(), {"--listen", "127.0.0.1:0"});
  const Finished outcome = RunProgram("holdoutd", words);
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(cause));
}

TEST(Tls, CoversEveryPortAndIsChecked) {
  const TempFolder folder;
  const std::string certificate = MakeCertificate(folder, "ours");
  const std::string stranger = MakeCertificate(folder, "theirs");
  const Daemon daemon({"--tls-cert", certificate, "--tls-key", certificate + ".key", "--http",
                       "127.0.0.1:0", "--metrics", "127.0.0.1:0"});
  const auto list = [&](const std::string& trusted) {
    return Must(Client::Connect({.server = daemon.address(),
                                 .token = daemon.owner_token(),
                                 .tls_ca = trusted,
                                 .retry_for = absl::Seconds(trusted == certificate ? 60 : 1)}))
        .ListDatasets();
  };
  EXPECT_TRUE(list(certificate).ok());
  EXPECT_TRUE(Fails(list(stranger), Code::kUnavailable, "Cannot reach"));
  EXPECT_TRUE(Fails(list(""), Code::kUnavailable, "pass --tls"));
  EXPECT_EQ(RunProgram("holdout", {"health", "--server", daemon.address()},
                       {"HOLDOUT_TLS_CA=" + certificate})
                .exit_code,
            0);
  for (const std::string& url : {daemon.page(), daemon.metrics()}) {
    httplib::Client https(url);
    https.set_ca_cert_path(certificate);
    EXPECT_EQ(https.Get(url == daemon.page() ? "/" : "/readyz")->status, 200);
    EXPECT_FALSE(httplib::Client("http" + url.substr(5)).Get("/"));
  }
  ExpectNoStart(folder.Path("s"), {"--tls-cert", certificate, "--tls-key", stranger + ".key"}, 2,
                "not the key of that certificate");
  ExpectNoStart(folder.Path("s"), {"--tls-cert", certificate + ".key", "--tls-key", certificate}, 2,
                "not a usable certificate");
}

TEST(Tls, PlainTextBeyondLoopbackMustBeAskedFor) {
  const TempFolder folder;
  for (const char* flag : {"--listen", "--http", "--metrics"})
    ExpectNoStart(folder.Path("s"), {flag, "0.0.0.0:0"}, 2, "--plaintext");
  ExpectNoStart(folder.Path("s"), {"--listen", "127.example:0"}, 2, "--plaintext");
  EXPECT_FALSE(fs::exists(folder.Path("s")));
}

TEST(Operations, TheKeyCanLiveApartAndNothingIsEverMadeAnew) {
  const TempFolder apart;
  const Words flags = {"--key-file", apart.Path("key")};
  Served served(1000, {}, flags);
  served.daemon.Stop(SIGTERM);
  const std::string state = served.daemon.state();
  ExpectNoStart(state, {"--drain-delay", "0"}, 1, "name it with --key-file");
  ExpectNoStart(state, {"--key-file", apart.Write("wrong", std::string(64, 'a'))}, 1,
                "another key");
  fs::rename(state + "/holdout.db", apart.Path("db"));
  ExpectNoStart(state, flags, 1, "there was a store");
  fs::rename(apart.Path("db"), state + "/holdout.db");
  served.daemon.Start(flags);
  EXPECT_TRUE(served.analyst.AskOne(served.session, "churned").ok());
}

TEST(Operations, ABackupUnderLoadIsWholeAndRestores) {
  v1::Policy policy;
  policy.set_max_answers(1'000'000);
  Served served(1000, policy);
  const Query first = {.expressions = {{"churned"}}, .request_id = "r"};
  const double value = Must(served.analyst.Ask(served.session, first)).answers(0).value();
  const std::string backup = served.daemon.folder().Path("backup");
  {
    const std::jthread load([&](const std::stop_token& stop) {
      while (!stop.stop_requested())
        EXPECT_TRUE(served.analyst.AskOne(served.session, "churned").ok());
    });
    EXPECT_EQ(served.daemon.Maintain({"backup", backup}).exit_code, 0);
    EXPECT_EQ(served.daemon.Maintain({"verify"}).exit_code, 0);
  }
  EXPECT_THAT(served.daemon.Maintain({"backup", backup}).err, HasSubstr("exists already"));
  EXPECT_THAT(served.daemon.Maintain({"restore", backup}).err, HasSubstr("Another holdoutd"));
  served.daemon.Stop(SIGTERM);
  EXPECT_THAT(served.daemon.Maintain({"restore", backup}).err, HasSubstr("already holds a store"));

  fs::remove(served.daemon.state() + "/holdout.db");
  EXPECT_THAT(served.daemon.Maintain({"restore", backup}).out, HasSubstr("no longer counted"));
  served.daemon.Start();
  EXPECT_EQ(Must(served.analyst.Ask(served.session, first)).answers(0).value(), value);
  EXPECT_TRUE(served.analyst.AskOne(served.session, "churned").ok());
  int restores = 0;
  Must(Owner(served.owner).ReadLedger({}, [&](const v1::LedgerEntry& entry) {
    restores += entry.event() == v1::EVENT_RESTORED ? 1 : 0;
  }));
  EXPECT_EQ(restores, 1);
}

TEST(Operations, AStoreOfFormatOneOpensWhole) {
  Daemon daemon;
  daemon.Stop(SIGTERM);
  fs::copy(HOLDOUT_TEST_DATA "/format-1", daemon.state(),
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  daemon.Start();
  EXPECT_THAT(daemon.Maintain({"verify"}).out,
              HasSubstr("Checked 3 datasets, 4 sessions and 6 answers"));
  const Client owner = daemon.Connect(daemon.owner_token());
  const Client analyst = daemon.Connect(Must(Owner(owner).ReplaceToken("plain")));
  const std::string session = Must(analyst.ListSessions())[0].session_id();
  EXPECT_TRUE(
      Must(analyst.Ask(session, {.expressions = {{"y"}}, .request_id = "first"})).replayed());
  EXPECT_NEAR(Must(analyst.AskOne(session, "word == 'odd' and id > 10")).value(), 0.25, 0.03);

  // Each mechanism goes on from the state that it stored as a list of doubles.
  const Client climbing = daemon.Connect(Must(Owner(owner).ReplaceToken("climbing")));
  const v1::Answer worse =
      Must(climbing.AskOne(Must(climbing.ListSessions())[0].session_id(), "y == 1"));
  EXPECT_EQ(worse.outcome(), v1::OUTCOME_NO_IMPROVEMENT);
  EXPECT_EQ(worse.value(),
            Must(climbing.ListAnswers(Must(climbing.ListSessions())[0].session_id()))[0]
                .answers(1)
                .value());
  const Client guessing = daemon.Connect(Must(Owner(owner).ReplaceToken("guessing")));
  EXPECT_EQ(
      Must(guessing.AskWithGuess(Must(guessing.ListSessions())[0].session_id(), "y == 1", 0.5))
          .outcome(),
      v1::OUTCOME_CONFIRMED);
  const Client team = daemon.Connect(Must(Owner(owner).ReplaceToken("Otters", "contest")));
  std::string zeros = "id,y\n";
  for (int id = 1; id <= 20; ++id) zeros += std::to_string(id) + ",0\n";
  const auto sent = Must(Competitions(team).Submit("contest", File::FromBytes("zeros.csv", zeros)));
  EXPECT_TRUE(sent.submission().no_improvement());
  EXPECT_EQ(sent.submission().score(), 1);
}

TEST(Operations, ADrainFinishesACallUnderWayAndIsNotReady) {
  Served served(200'000, {}, {"--metrics", "127.0.0.1:0"});
  httplib::Client probes(served.daemon.metrics());
  EXPECT_EQ(probes.Get("/readyz")->status, 200);
  Must(served.analyst.AskOne(served.session, "churned"));
  EXPECT_THAT(probes.Get("/metrics")->body,
              testing::AllOf(HasSubstr(R"(holdout_requests_total{code="OK",method="Query"} 1)"),
                             HasSubstr("holdout_answers_total 1")));

  File own = File::FromBytes("own.csv", CustomersCsv(200'000));
  bool signalled = false;
  own.progress = [&](int64_t /*sent*/, int64_t /*total*/) {
    if (std::exchange(signalled, true)) return;
    while (probes.Get("/metrics")->body.find("in_flight 1") == std::string::npos)
      absl::SleepFor(absl::Milliseconds(5));
    served.daemon.Signal(SIGTERM);
    while (probes.Get("/readyz")->status == 200) absl::SleepFor(absl::Milliseconds(5));
  };
  EXPECT_TRUE(served.analyst.Ask(served.session, {{{"with.churned"}}, own}).ok());
  EXPECT_EQ(served.daemon.Stop(0), 0);
  const std::string log = ReadFile(served.daemon.folder().Path("err"));
  for (const absl::string_view line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    EXPECT_TRUE(Json::parse(line).contains("level")) << line;
  }
  EXPECT_THAT(log, HasSubstr("Stopped."));
}

TEST(Limits, OneTokensFloodIsRefusedUnchargedAndAnotherIsServed) {
  const Served served(1000, {}, {"--max-rate", "1", "--upload-memory", "40KB"});
  absl::Status status;
  int answered = 0;
  while ((status = served.analyst.AskOne(served.session, "churned").status()).ok()) ++answered;
  EXPECT_TRUE(Fails(status, Code::kResourceExhausted, "requests a second"));
  EXPECT_EQ(Must(served.owner.GetSession(served.session)).budget().answers_used(), answered);

  const auto ask_with = [&](const std::string& name, int64_t rows) {
    const Client other =
        served.daemon.Connect(Must(Owner(served.owner).AddAnalyst(name, "customers")).token());
    return other.Ask(Must(other.OpenSession("customers")).session_id(),
                     {{{"1"}}, File::FromBytes("f", CustomersCsv(rows))});
  };
  EXPECT_TRUE(Fails(ask_with("b", 1000), Code::kResourceExhausted, "limit of 10240 bytes"));
  EXPECT_TRUE(IsInvalid(ask_with("c", 10), "ids are missing"));
}

TEST(Limits, AFileThatIsTooLargeIsRefusedAtItsFirstChunk) {
  const Served served;
  v1::QueryWithFileRequest request;
  request.mutable_file()->set_size(int64_t{5} << 30);
  request.mutable_chunk()->set_data("id\n");
  EXPECT_THAT(Send(served.daemon, "/holdout.v1.AnalystService/QueryWithFile", served.token,
                   request.SerializeAsString())
                  .status.error_message(),
              HasSubstr("larger than the limit"));
}

}  // namespace
}  // namespace holdout
