#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>

#include "absl/strings/str_cat.h"
#include "grpc/health/v1/health.pb.h"
#include "server/base/address.h"
#include "server/rpc/services.h"

namespace holdout {
namespace {

class GrpcServer final : public RpcServer {
 public:
  explicit GrpcServer(const Context& context)
      : analyst_(MakeAnalystService(context)),
        competition_(MakeCompetitionService(context)),
        owner_(MakeOwnerService(context)) {}

  ~GrpcServer() override {
    if (server_ != nullptr)
      server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(5));
  }

  absl::Status Listen(const std::string& address) {
    ASSIGN_OR_RETURN(Address bound, ParseAddress("--listen", address));
    grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection.
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    // Otherwise a second server would share the port without a word.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &bound.port);
    builder.RegisterService(analyst_.get())
        .RegisterService(competition_.get())
        .RegisterService(owner_.get());
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return CannotListen("--listen", address);
    for (const char* service : {"holdout.v1.AnalystService", "holdout.v1.CompetitionService",
                                "holdout.v1.OwnerService"}) {
      server_->GetHealthCheckService()->SetServingStatus(service, true);
    }
    address_ = absl::StrCat(bound.host, ":", bound.port);
    return absl::OkStatus();
  }

  const std::string& address() const override { return address_; }

  void SetServing(bool serving) override {
    server_->GetHealthCheckService()->SetServingStatus(serving);
  }

 private:
  std::unique_ptr<grpc::Service> analyst_;
  std::unique_ptr<grpc::Service> competition_;
  std::unique_ptr<grpc::Service> owner_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(const Context& context,
                                                            const std::string& address) {
  auto server = std::make_unique<GrpcServer>(context);
  RETURN_IF_ERROR(server->Listen(address));
  return server;
}

}  // namespace holdout
