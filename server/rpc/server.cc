#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "grpc/health/v1/health.pb.h"
#include "server/base/wording.h"
#include "server/rpc/services.h"

namespace holdout {
namespace {

class GrpcServer final : public RpcServer {
 public:
  explicit GrpcServer(const Context& context)
      : analyst_(MakeAnalystService(context)), owner_(MakeOwnerService(context)) {}

  ~GrpcServer() override {
    if (server_ != nullptr)
      server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(5));
  }

  absl::Status Listen(const std::string& address) {
    const size_t colon = address.rfind(':');
    int port = 0;
    if (colon == 0 || colon == std::string::npos ||
        !absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 0 || port > 65535) {
      return Invalid("--listen takes HOST:PORT, such as 127.0.0.1:50051, not %s.", Quoted(address));
    }
    grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection.
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    // Otherwise a second server would share the port without a word.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
    builder.RegisterService(analyst_.get()).RegisterService(owner_.get());
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return absl::UnavailableError(absl::StrCat("Cannot listen on ", address,
                                                 ": the port is in use, or the address is not this "
                                                 "machine's. Choose another with --listen."));
    }
    for (const char* service : {"holdout.v1.AnalystService", "holdout.v1.OwnerService"}) {
      server_->GetHealthCheckService()->SetServingStatus(service, true);
    }
    address_ = absl::StrCat(address.substr(0, colon), ":", port);
    return absl::OkStatus();
  }

  const std::string& address() const override { return address_; }

  void SetServing(bool serving) override {
    server_->GetHealthCheckService()->SetServingStatus(serving);
  }

 private:
  std::unique_ptr<grpc::Service> analyst_;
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
