// Every RPC and route, from their own descriptions, so that a new one cannot be forgotten.

#include <google/protobuf/text_format.h>
#include <httplib.h>

#include <bit>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "holdout/analysts.h"
#include "holdout/benchmarks.h"
#include "holdout/competitions.h"
#include "holdout/owner.h"
#include "holdout/v1/model_run_service.pb.h"
#include "server/table/text.h"
#include "server/web/routes.h"
#include "tests/e2e/raw_calls.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

using google::protobuf::MethodDescriptor;

std::vector<const MethodDescriptor*> AllMethods() {
  std::vector<const MethodDescriptor*> methods;
  for (const auto* message :
       {v1::QueryRequest::descriptor(), v1::SubmitRequest::descriptor(),
        v1::NewDataset::descriptor(), v1::CompareRequest::descriptor(), v1::Lease::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i) methods.push_back(service.method(i));
  }
  // What ends a thing comes after what needs it.
  std::stable_partition(methods.begin(), methods.end(), [](const MethodDescriptor* method) {
    return !absl::StartsWith(method->name(), "Delete") &&
           !absl::StartsWith(method->name(), "Close");
  });
  return methods;
}

// Points each field that names something at the dataset, session or competition of the test.
void Aim(const std::string& session, google::protobuf::Message& request) {
  const std::string predictions = R"({ data: "id,y\n1,0\n2,1\n3,1\n" last: true })";
  const std::map<std::string, std::string> values = {{"session_id", "'" + session + "'"},
                                                     {"dataset", "'d'"},
                                                     {"competition", "'c'"},
                                                     {"benchmark", "'b'"},
                                                     {"test_set", "'c'"},
                                                     {"name", "'nobody'"},
                                                     {"expressions", "{ text: 'x > 0' }"},
                                                     {"chunk", predictions}};
  for (int i = 0; i < request.GetDescriptor()->field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = request.GetDescriptor()->field(i);
    if (field->name() == "query")
      Aim(session, *request.GetReflection()->MutableMessage(&request, field));
    if (!values.contains(std::string(field->name())) ||
        (field->name() == "dataset" && field->message_type() != nullptr))
      continue;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFieldValueFromString(
        values.at(std::string(field->name())), field, &request));
  }
}

class Access : public testing::Test {
 protected:
  Access() {
    const Owner owner(daemon.Connect(tokens['O']));
    File file = File::FromBytes(
        "d.csv", absl::StrCat("id,x,word\n1,", kNumberText, ",", kWord, "\n2,0,b\n3,1,c\n"));
    file.options.set_id_column("id");
    for (const char* name : {"d", "other"}) {
      v1::NewDataset dataset;
      dataset.set_name(name);
      dataset.mutable_policy()->set_max_sessions(5);
      Must(owner.AddDataset(dataset, file));
    }
    tokens['A'] = Must(owner.AddAnalyst("a", "d")).token();
    tokens['B'] = Must(owner.AddAnalyst("b", "other")).token();
    tokens['R'] = Must(owner.AddAnalyst("gone", "d")).token();
    Must(owner.RevokeToken("gone"));
    session = Must(daemon.Connect(tokens['A']).OpenSession("d")).session_id();

    const Benchmarks benchmarks(daemon.Connect(tokens['O']));
    v1::BenchmarkRules published;
    published.set_publish_board(true);
    Must(
        benchmarks.Create("b", published, File::FromBytes("b.csv", "id,y\n1,0.5\n2,0.3\n3,0.1\n")));
    v1::GrantBenchmarkRequest grant;
    grant.set_benchmark("b");
    grant.set_analyst("a");
    Must(benchmarks.Grant(grant));

    v1::Rules rules;
    rules.set_metric("mae");
    rules.set_guard(v1::GUARD_GAUSSIAN);
    rules.set_error_cap(1);
    rules.set_public_fraction(1);
    const Competitions competitions(daemon.Connect(tokens['O']));
    for (const char* name : {"c", "e"}) {
      Must(competitions.Create(
          name, rules,
          File::FromBytes("s.csv", absl::StrCat("id,y\n1,", kNumberText, "\n2,0.3\n3,0.1\n"))));
      tokens[*name == 'c' ? 'T' : 'U'] = Must(competitions.AddTeams(name, {"t"}))[0].token();
    }
  }

  Reply Call(const MethodDescriptor& method, char role) const {
    const std::unique_ptr<google::protobuf::Message> request(
        google::protobuf::MessageFactory::generated_factory()
            ->GetPrototype(method.input_type())
            ->New());
    Aim(session, *request);
    return Send(daemon, absl::StrCat("/", method.service()->full_name(), "/", method.name()),
                tokens.at(role), request->SerializeAsString());
  }

  // By default, from the port that has the route.
  httplib::Response Fetch(const Route& route, char role, bool other_port = false,
                          const httplib::Headers& headers = {}) const {
    httplib::Request request;
    request.method = route.method;
    request.headers = headers;
    request.path = absl::StrReplaceAll(route.path, {{"benchmarks/*", "benchmarks/b"}, {"*", "c"}});
    if (route.path == "/api/v1/host/Submit") request.path += "?baseline=first";
    if (role != 'N') request.set_header("Authorization", "Bearer " + tokens.at(role));
    if (request.method != "GET")
      request.body = absl::EndsWith(route.path, "/submissions") ? "id,y\n1,0\n2,0\n3,1\n" : "{}";
    const bool hosts = (route.audience == Audience::kHost) != other_port;
    const httplib::Result result =
        httplib::Client(hosts ? daemon.hosts_page() : daemon.page()).send(request);
    return result ? *result : throw std::runtime_error("No reply to " + request.path);
  }

  static constexpr const char* kWord = "Zanzibar-marker";
  static constexpr const char* kNumberText = "0.7310585786312345";
  // None, wrong, revoked, another analyst, another competition's team, the team, the analyst, the
  // owner.
  static constexpr absl::string_view kRoles = "NWRBUTAO";
  Daemon daemon{{"--http", "127.0.0.1:0", "--http-admin", "127.0.0.1:0", "--metrics", "127.0.0.1:0",
                 "--log-level", "debug"}};
  std::map<char, std::string> tokens = {{'N', ""}, {'W', "hd_wrong"}, {'O', daemon.owner_token()}};
  std::string session;
};

TEST_F(Access, EachRpcLetsInJustTheseRoles) {
  const std::map<std::string, std::string> expected = {{"ListDatasets", "BAO"},
                                                       {"GetDataset", "AO"},
                                                       {"ListIds", "AO"},
                                                       {"OpenSession", "A"},
                                                       {"ListSessions", "BAO"},
                                                       {"GetSession", "AO"},
                                                       {"Query", "A"},
                                                       {"QueryWithFile", "A"},
                                                       {"Run", "A"},
                                                       {"ListAnswers", "AO"},
                                                       {"CreateCompetition", "O"},
                                                       {"AddTeams", "O"},
                                                       {"ListTeams", "O"},
                                                       {"JoinCompetition", ""},
                                                       {"UpdateCompetition", "O"},
                                                       {"AddDataFile", "O"},
                                                       {"UpdateTeam", "O"},
                                                       {"MergeTeams", "O"},
                                                       {"MendSolution", "O"},
                                                       {"Rescore", "O"},
                                                       {"ListSimilar", "O"},
                                                       {"GetGrades", "O"},
                                                       {"AddScorer", "O"},
                                                       {"TakeJob", "O"},
                                                       {"ReportJob", "O"},
                                                       {"ReadFile", "TO"},
                                                       {"ListChanges", "TO"},
                                                       {"TestSubmission", "O"},
                                                       {"CloseCompetition", "O"},
                                                       {"DeleteCompetition", "O"},
                                                       {"ListCompetitions", "UTO"},
                                                       {"GetCompetition", "TO"},
                                                       {"GetSampleSubmission", "TO"},
                                                       {"Submit", "T"},
                                                       {"ListSubmissions", "TO"},
                                                       {"ChooseFinals", "T"},
                                                       {"GetLeaderboard", "TO"},
                                                       {"PlanBenchmark", "O"},
                                                       {"CreateBenchmark", "O"},
                                                       {"ReviseBenchmark", "O"},
                                                       {"UpdateBenchmark", "O"},
                                                       {"DeleteBenchmark", "O"},
                                                       {"GrantBenchmark", "O"},
                                                       {"UpdateModel", "O"},
                                                       {"RunFinal", "O"},
                                                       {"ListBenchmarks", "BAO"},
                                                       {"GetBenchmark", "AO"},
                                                       {"ListItems", "AO"},
                                                       {"Evaluate", "AO"},
                                                       {"Compare", "AO"},
                                                       {"RankModels", "AO"},
                                                       {"GetBoard", "AO"},
                                                       {"SetFeatures", "O"},
                                                       {"SetRunner", "O"},
                                                       {"SendPackage", "TO"},
                                                       {"GetModelRun", "TO"},
                                                       {"ListModelRuns", "TO"},
                                                       {"UpdateModelRun", "BUTAO"},
                                                       {"ReadRunFile", "TO"},
                                                       {"CheckIn", ""},
                                                       {"TakeRun", ""},
                                                       {"ReportRun", ""},
                                                       {"MakePlan", "O"},
                                                       {"AddDataset", "O"},
                                                       {"UpdateDataset", "O"},
                                                       {"DeleteDataset", "O"},
                                                       {"AddAnalyst", "O"},
                                                       {"ListAnalysts", "O"},
                                                       {"GetAnalyst", "O"},
                                                       {"RevokeToken", "O"},
                                                       {"ReplaceToken", "O"},
                                                       {"AddGrant", "O"},
                                                       {"AddSessions", "O"},
                                                       {"ListLedger", "O"}};
  std::map<std::string, std::string> admitted;
  for (const MethodDescriptor* method : AllMethods()) {
    std::string& roles = admitted[std::string(method->name())];
    for (const char role : kRoles) {
      const grpc::StatusCode code = Call(*method, role).status.error_code();
      const bool needs_a_token = method->name() != "JoinCompetition";  // It needs the code.
      EXPECT_EQ(code == grpc::UNAUTHENTICATED, needs_a_token && absl::StrContains("NWR", role))
          << method->name() << " " << role;
      if (code != grpc::UNAUTHENTICATED && code != grpc::PERMISSION_DENIED) roles += role;
    }
  }
  EXPECT_EQ(admitted, expected);
}

TEST_F(Access, EachRouteLetsInJustTheseRoles) {
  const std::map<std::string, std::string> expected = {{"ListCompetitions", "NWRBUTAO"},
                                                       {"GetLeaderboard", "NWRBUTAO"},
                                                       {"ListBenchmarks", "NWRBUTAO"},
                                                       {"GetBoard", "NWRBUTAO"},
                                                       {"GetBoardCsv", "NWRBUTAO"},
                                                       {"GetCompetition", "NWRBUTAO"},
                                                       {"GetDescription", "NWRBUTAO"},
                                                       {"JoinCompetition", ""},
                                                       {"ListChanges", "T"},
                                                       {"ReadFile", "T"},
                                                       {"ListSubmissions", "T"},
                                                       {"GetSampleSubmission", "T"},
                                                       {"Submit", "T"},
                                                       {"SendPackage", "T"},
                                                       {"ListModelRuns", "T"},
                                                       {"GetModelRun", "T"},
                                                       {"UpdateModelRun", "UT"},
                                                       {"ReadRunFile", "T"},
                                                       {"ChooseFinals", "T"}};
  std::map<std::string, std::string> admitted;
  for (const Route& route : Routes()) {
    std::string roles;
    for (const char role : kRoles) {
      const httplib::Response reply = Fetch(route, role);
      EXPECT_LT(reply.status, 500) << route.name << " " << role;
      if (reply.status != 401 && reply.status != 403) roles += role;
      EXPECT_EQ(Fetch(route, role, /*other_port=*/true).body, "There is no such page.");
    }
    if (route.audience != Audience::kHost) {
      admitted[route.name] = roles;
      continue;
    }
    EXPECT_EQ(roles, "O") << route.name;
    EXPECT_EQ(Fetch(route, 'O', false, {{"Origin", daemon.page()}}).status, 403);
    EXPECT_EQ(Fetch(route, 'O', false, {{"Sec-Fetch-Site", "same-site"}}).status, 403);
    EXPECT_NE(Fetch(route, 'O', false, {{"Origin", daemon.hosts_page()}}).status, 403);
  }
  EXPECT_EQ(admitted, expected);
}

TEST_F(Access, AMarkerInTheRowsIsInNoReplyLogMetricPageOrFile) {
  std::string seen;
  const Client analyst = daemon.Connect(tokens['A']);
  for (const char* text :
       {"if(id == 1, x, 0) * 3", "word", "word + x", "log(-x) / 0", "word == 'Zanzibar'"}) {
    const auto reply = analyst.Ask(session, {{{text}}});
    seen += reply.ok() ? reply->SerializeAsString() + reply->DebugString() : InFull(reply.status());
  }
  seen +=
      Must(analyst.Run(session, {Ridge({"x", {{0, 1}}}, {{"id", {{1, 3}}}}, 1, 5)})).DebugString();
  ASSERT_EQ(daemon.Maintain({"backup", daemon.folder().Path("backup")}).exit_code, 0);
  for (const char role : kRoles) {
    for (const Route& route : Routes()) seen += Fetch(route, role).body;
  }
  seen += daemon.folder().AllBytes();
  for (const MethodDescriptor* method : AllMethods()) {
    for (const char role : kRoles) {
      const Reply reply = Call(*method, role);
      absl::StrAppend(&seen, reply.bytes, reply.status.error_message(),
                      reply.status.error_details());
    }
  }
  absl::StrAppend(&seen, httplib::Client(daemon.metrics()).Get("/metrics")->body,
                  httplib::Client(daemon.page()).Get("/")->body, daemon.folder().AllBytes());

  const auto bytes = [](double value) {
    return std::string(std::bit_cast<std::array<char, 8>>(value).data(), 8);
  };
  for (const std::string& marker : {std::string(kWord), std::string(kNumberText, 9),
                                    bytes(std::stod(kNumberText)), bytes(Fingerprint(kWord))}) {
    EXPECT_FALSE(absl::StrContains(seen, marker)) << absl::CHexEscape(marker);
  }
  // What is public is found, so the search does see the replies, the store, the log and the
  // metrics.
  for (const char* known : {"word == 'Zanzibar'", "CREATE TABLE ledger", R"("method":"Query")",
                            "holdout_answers_total"}) {
    EXPECT_TRUE(absl::StrContains(seen, known)) << known;
  }
}

}  // namespace
}  // namespace holdout
