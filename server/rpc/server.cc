#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <chrono>
#include <tuple>

#include "grpc/health/v1/health.pb.h"
#include "server/monitor/log.h"
#include "server/rpc/grpc_log.h"
#include "server/rpc/services.h"
#include "server/system/listener.h"

namespace holdout {
namespace {

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const Endpoint& endpoint) {
  if (!endpoint.tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({endpoint.tls->key, endpoint.tls->certificate});
  return grpc::SslServerCredentials(options);
}

class GrpcServer final : public RpcServer {
 public:
  explicit GrpcServer(const Context& context)
      : buffer_bytes_(
            std::clamp<int64_t>(context.gate.limits().upload_bytes / 2, 128 << 20, 1 << 30)),
        analyst_(MakeAnalystService(context)),
        benchmark_(MakeBenchmarkService(context)),
        competition_(MakeCompetitionService(context)),
        model_run_(MakeModelRunService(context)),
        owner_(MakeOwnerService(context)) {}

  ~GrpcServer() override { Drain(absl::ZeroDuration()); }

  void Drain(absl::Duration patience) override {
    listener_.reset();
    if (server_ != nullptr)
      server_->Shutdown(std::chrono::system_clock::now() + absl::ToChronoMilliseconds(patience));
  }

  absl::Status Listen(const Endpoint& endpoint) {
    ASSIGN_OR_RETURN(listener_, Listener::Bind(endpoint, /*both_families=*/true));
    address_ = listener_->address();
    TakeOverGrpcLog();
    // This links the descriptor in, for reflection.
    std::ignore = grpc::health::v1::HealthCheckRequest::descriptor();
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 1024);
    // A client that has vanished in mid-upload must not keep its token's places.
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
    // So that an upload which waits for its turn has sent no more than this beyond its first
    // message.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 2 << 20);
    builder.SetResourceQuota(grpc::ResourceQuota().Resize(buffer_bytes_));
    // gRPC's own listener never accepts again once it has run out of files.
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CredentialsOf(endpoint));
    builder.RegisterService(analyst_.get())
        .RegisterService(benchmark_.get())
        .RegisterService(competition_.get())
        .RegisterService(model_run_.get())
        .RegisterService(owner_.get());
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return absl::InternalError("The gRPC server did not start.");
    for (const char* service : {"holdout.v1.AnalystService", "holdout.v1.BenchmarkService",
                                "holdout.v1.CompetitionService", "holdout.v1.ModelRunService",
                                "holdout.v1.OwnerService"}) {
      server_->GetHealthCheckService()->SetServingStatus(service, true);
    }
    listener_->Start(/*spare_files=*/96, [this](int socket) {
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
      // Newer releases of gRPC drop a connection whose listener has no descriptor.
      connection.listener_fd = connection.fd = socket;
      acceptor_->HandleNewConnection(&connection);
    });
    return absl::OkStatus();
  }

  const std::string& address() const override { return address_; }

  bool IsFull() const override { return listener_->IsFull(); }

  void SetServing(bool serving) override {
    server_->GetHealthCheckService()->SetServingStatus(serving);
  }

 private:
  // For messages that no handler has taken yet, which anyone can send. Past it, gRPC cuts calls
  // off.
  const size_t buffer_bytes_;
  std::unique_ptr<grpc::Service> analyst_;
  std::unique_ptr<grpc::Service> benchmark_;
  std::unique_ptr<grpc::Service> competition_;
  std::unique_ptr<grpc::Service> model_run_;
  std::unique_ptr<grpc::Service> owner_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::unique_ptr<Listener> listener_;
  std::string address_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(const Context& context,
                                                            const Endpoint& endpoint) {
  auto server = std::make_unique<GrpcServer>(context);
  RETURN_IF_ERROR(server->Listen(endpoint));
  return server;
}

}  // namespace holdout
