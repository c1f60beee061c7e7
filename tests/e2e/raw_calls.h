// Calls without the SDK.

#pragma once

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "tests/support/process.h"

namespace holdout {

inline std::shared_ptr<grpc::Channel> ChannelTo(const Daemon& daemon) {
  return grpc::CreateChannel(daemon.address(), grpc::InsecureChannelCredentials());
}

inline std::unique_ptr<grpc::ClientContext> Bearing(const std::string& token) {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token.empty()) context->AddMetadata("authorization", "Bearer " + token);
  return context;
}

struct Reply {
  grpc::Status status;
  std::string bytes;
};

// Sends one message to a method of any kind, and takes one back.
inline Reply Send(const Daemon& daemon, const std::string& method, const std::string& token,
                  const std::string& request = "") {
  grpc::GenericStub stub(ChannelTo(daemon));
  grpc::CompletionQueue queue;
  const auto context = Bearing(token);
  const grpc::Slice slice(request);
  const auto call = stub.PrepareUnaryCall(context.get(), method, {&slice, 1}, &queue);
  Reply reply;
  grpc::ByteBuffer response;
  call->StartCall();
  call->Finish(&response, &reply.status, &reply);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  if (grpc::Slice all; response.DumpToSingleSlice(&all).ok())
    reply.bytes.assign(all.begin(), all.end());
  return reply;
}

}  // namespace holdout
