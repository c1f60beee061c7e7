// What a plain gRPC client sees, and what the SDK does when a reply is lost.

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <set>

#include "absl/strings/str_cat.h"
#include "holdout/owner.h"
#include "holdout/v1/analyst_service.grpc.pb.h"
#include "holdout/v1/owner_service.grpc.pb.h"
#include "tests/e2e/raw_calls.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

using testing::HasSubstr;

TEST(Grpc, ReflectionDescribesTheServicesAndHealth) {
  const Daemon daemon;
  for (const std::string symbol : {"holdout.v1.AnalystService", "holdout.v1.CompetitionService",
                                   "holdout.v1.OwnerService", "grpc.health.v1.Health"}) {
    // A ServerReflectionRequest whose field 4, file_containing_symbol, is set.
    const std::string request = std::string{'\x22', static_cast<char>(symbol.size())} + symbol;
    const Reply reply =
        Send(daemon, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", "", request);
    EXPECT_THAT(reply.bytes, HasSubstr(".proto")) << symbol;
  }
  EXPECT_EQ(Send(daemon, "/grpc.health.v1.Health/Check", "").bytes, "\x08\x01");  // SERVING.
}

TEST(Grpc, AnUploadThatIsCutShortStoresNothing) {
  const Served served;
  v1::AddDatasetRequest request;
  request.mutable_dataset()->set_name("cut");
  request.mutable_chunk()->set_data("x\n1\n2\n");
  const Reply reply = Send(served.daemon, "/holdout.v1.OwnerService/AddDataset",
                           served.daemon.owner_token(), request.SerializeAsString());
  EXPECT_THAT(reply.status.error_message(), HasSubstr("ended before its last chunk"));
  EXPECT_TRUE(Fails(served.owner.GetDataset("cut"), Code::kNotFound, "no dataset"));
}

// Passes three methods on to the real server, and loses the first replies.
class LossyProxy {
 public:
  LossyProxy(const Daemon& daemon, std::string token, int losses)
      : channel_(ChannelTo(daemon)), token_(std::move(token)), losses_(losses) {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    server_ = builder.RegisterService(&analyst_).RegisterService(&owner_).BuildAndStart();
  }

  Client Connect(absl::Duration retry_for = absl::Seconds(60)) const {
    return Must(
        Client::Connect({.server = absl::StrCat("127.0.0.1:", port_), .retry_for = retry_for}));
  }

 private:
  template <typename Stub, typename Request, typename Response>
  grpc::Status Forward(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                    Response*),
                       const Request& request, Response* response) {
    const grpc::Status status = (Stub(channel_).*method)(Bearing(token_).get(), request, response);
    return losses_-- > 0 ? grpc::Status(grpc::UNAVAILABLE, "lost") : status;
  }

  struct AnalystSide final : v1::AnalystService::Service {
    explicit AnalystSide(LossyProxy& owner) : proxy(owner) {}
    grpc::Status Query(grpc::ServerContext* /*call*/, const v1::QueryRequest* request,
                       v1::QueryResponse* response) override {
      return proxy.Forward(&v1::AnalystService::Stub::Query, *request, response);
    }
    grpc::Status OpenSession(grpc::ServerContext* /*call*/, const v1::OpenSessionRequest* request,
                             v1::OpenSessionResponse* response) override {
      return proxy.Forward(&v1::AnalystService::Stub::OpenSession, *request, response);
    }
    LossyProxy& proxy;
  };

  struct OwnerSide final : v1::OwnerService::Service {
    explicit OwnerSide(LossyProxy& owner) : proxy(owner) {}
    grpc::Status AddSessions(grpc::ServerContext* /*call*/, const v1::AddSessionsRequest* request,
                             v1::AddSessionsResponse* response) override {
      return proxy.Forward(&v1::OwnerService::Stub::AddSessions, *request, response);
    }
    LossyProxy& proxy;
  };

  std::shared_ptr<grpc::Channel> channel_;
  std::string token_;
  std::atomic<int> losses_;
  int port_ = 0;
  AnalystSide analyst_{*this};
  OwnerSide owner_{*this};
  std::unique_ptr<grpc::Server> server_;
};

TEST(LostReply, AQueryIsRetriedAndChargedOnce) {
  const Served served;
  const LossyProxy proxy(served.daemon, served.token, 3);
  const v1::QueryResponse response = Must(proxy.Connect().Ask(served.session, {{{"churned"}}}));
  EXPECT_TRUE(response.replayed());
  EXPECT_EQ(response.budget().answers_used(), 1);
}

TEST(LostReply, AQueryThatIsGivenUpNamesTheIdThatFetchesItsAnswer) {
  const Served served;
  const LossyProxy proxy(served.daemon, served.token, 1000);
  const absl::Status lost =
      proxy.Connect(absl::ZeroDuration()).AskOne(served.session, "churned").status();
  const std::string id = Must(served.analyst.ListAnswers(served.session)).at(0).request_id();
  EXPECT_TRUE(
      Fails(lost, Code::kUnavailable, "may have been charged. Repeat it with --request-id " + id));
}

TEST(LostReply, OpeningASessionIsRetriedAndUsesUpOne) {
  const Served served;
  Must(Owner(served.owner).AddSessions("team-a", "customers", 1));
  const LossyProxy proxy(served.daemon, served.token, 2);
  const v1::Session opened = Must(proxy.Connect().OpenSession("customers"));
  EXPECT_EQ(Must(served.analyst.ListSessions()).at(1).session_id(), opened.session_id());
}

TEST(LostReply, ATopUpIsNotSentTwice) {
  const Served served;
  const LossyProxy proxy(served.daemon, served.daemon.owner_token(), 1);
  EXPECT_TRUE(Fails(Owner(proxy.Connect()).AddSessions("team-a", "customers", 1),
                    Code::kUnavailable, "may have been made"));
  EXPECT_EQ(Must(Owner(served.owner).GetAnalyst("team-a")).grants(0).policy().max_sessions(), 2);
}

}  // namespace
}  // namespace holdout
