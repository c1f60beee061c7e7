#include "server/rpc/calls.h"

#include <spdlog/spdlog.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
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

absl::StatusOr<Caller> Identify(const Context& context, const grpc::ServerContext& call,
                                Allow allow) {
  constexpr absl::string_view kScheme = "Bearer ";
  const auto header = call.client_metadata().find("authorization");
  const absl::string_view value =
      header == call.client_metadata().end()
          ? absl::string_view()
          : absl::string_view(header->second.data(), header->second.size());
  if (!absl::StartsWithIgnoreCase(value, kScheme)) {
    return absl::UnauthenticatedError(
        "No token was given. Pass --token, set HOLDOUT_TOKEN, or send the metadata "
        "\"authorization: Bearer TOKEN\". The owner's is in owner.token, in the state folder.");
  }
  const std::string hash = HashToken(absl::StripAsciiWhitespace(value.substr(kScheme.size())));
  ASSIGN_OR_RETURN(Caller caller, context.store.Read([&](Transaction& transaction) {
    return Authenticate(transaction, hash);
  }));
  if (allow == Allow::kOwnerOnly && !caller.is_owner) {
    return absl::PermissionDeniedError(absl::StrFormat(
        "Only the owner may do this, and the token is that of the analyst %s.", caller.name));
  }
  return caller;
}

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  const std::string message = Shortened(status.message());
  // Other messages may quote a user's file or query, so they stay out of the log.
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnavailable(status)) {
    spdlog::error("{}", message);
  }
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
