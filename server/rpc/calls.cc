#include "server/rpc/calls.h"

#include "absl/strings/strip.h"
#include "holdout/v1/types.pb.h"

namespace holdout {
namespace {

// The message travels percent-encoded in a trailer, and clients drop trailers past 8 KiB.
std::string Shortened(absl::string_view message) {
  size_t size = 2400;
  if (message.size() <= size) return std::string(message);
  while ((static_cast<unsigned char>(message[size]) & 0xc0) == 0x80) --size;
  return std::string(message.substr(0, size)) + "...";
}

}  // namespace

std::string AuthorizationOf(const grpc::ServerContextBase& call) {
  const auto header = call.client_metadata().find("authorization");
  if (header == call.client_metadata().end()) return "";
  return {header->second.data(), header->second.size()};
}

std::string MethodOf(const google::protobuf::Message& response) {
  return std::string(
      absl::StripSuffix(absl::StripSuffix(response.GetDescriptor()->name(), "Response"), "Result"));
}

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  const std::string message = Shortened(status.message());
  v1::ErrorDetails details;
  details.set_code(status.raw_code());
  details.set_message(message);
  status.ForEachPayload([&](absl::string_view type_url, const absl::Cord& payload) {
    google::protobuf::Any& detail = *details.add_details();
    detail.set_type_url(std::string(type_url));
    detail.set_value(std::string(payload));
  });
  return {static_cast<grpc::StatusCode>(status.code()), message,
          details.details().empty() ? "" : details.SerializeAsString()};
}

}  // namespace holdout
