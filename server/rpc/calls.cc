#include "server/rpc/calls.h"

#include <algorithm>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "grpcpp/alarm.h"
#include "holdout/v1/types.pb.h"
#include "server/base/problem.h"

namespace holdout {
namespace {

// The message travels in two trailers, percent-encoded and in base 64, and clients drop trailers
// past 8 KiB.
std::string Shortened(const std::string& message) {
  size_t size = 0;
  for (int sent = 0; size < message.size() && sent < 18'000; ++size)  // In thirds of a byte.
    sent += absl::ascii_isprint(message[size]) && message[size] != '%' ? 7 : 13;
  if (size == message.size()) return message;
  while ((static_cast<unsigned char>(message[size]) & 0xc0) == 0x80) --size;
  return message.substr(0, size) + "...";
}

std::string MetadataOf(const grpc::ServerContextBase& call, const char* key) {
  const auto header = call.client_metadata().find(key);
  if (header == call.client_metadata().end()) return "";
  return {header->second.data(), header->second.size()};
}

}  // namespace

std::string AuthorizationOf(const grpc::ServerContextBase& call) {
  return MetadataOf(call, "authorization");
}

std::string AddressOf(const grpc::ServerContextBase& call) {
  const std::string peer = call.peer();
  return peer.substr(0, peer.rfind(':'));
}

Wording WordingOf(const grpc::ServerContextBase& call) {
  return WordingAskedFor(MetadataOf(call, "holdout-terms"));
}

Pieces Paced(const grpc::ServerContext& call, Pieces pieces) {
  constexpr absl::Duration kMostBehind = absl::Minutes(1);
  return [&call, pieces = std::move(pieces), credit = kMostBehind, kMostBehind]() mutable {
    // The alarm may ring after the call has ended.
    struct Watch {
      absl::Mutex mutex;
      bool is_waiting = true;
    };
    const auto watch = std::make_shared<Watch>();
    const absl::Time start = absl::Now();
    grpc::Alarm alarm;
    alarm.Set(absl::ToChronoTime(start + credit), [watch, &call](bool is_due) {
      const absl::MutexLock lock(&watch->mutex);
      if (is_due && watch->is_waiting) call.TryCancel();
    });
    const absl::Cleanup stop = [&] {
      const absl::MutexLock lock(&watch->mutex);
      watch->is_waiting = false;
    };
    absl::StatusOr<std::string> piece = pieces();
    if (piece.ok())
      credit = std::min(credit - (absl::Now() - start) + absl::Seconds(piece->size()) / 8192,
                        kMostBehind);
    return piece;
  };
}

std::string MethodOf(const google::protobuf::Message& response) {
  return std::string(
      absl::StripSuffix(absl::StripSuffix(response.GetDescriptor()->name(), "Response"), "Result"));
}

grpc::Status ToGrpc(const absl::Status& status, Wording wording) {
  if (status.ok()) return grpc::Status::OK;
  v1::ErrorDetails details;
  details.set_code(status.raw_code());
  details.set_message(Shortened(Worded(status.message(), wording)));
  const Problem problem = ProblemOf(status);
  details.mutable_problem()->set_reason(problem.reason);
  details.mutable_problem()->mutable_facts()->insert(problem.facts.begin(), problem.facts.end());
  status.ForEachPayload([&](absl::string_view type_url, const absl::Cord& payload) {
    if (!absl::StartsWith(type_url, "type.googleapis.com/")) return;
    google::protobuf::Any& detail = *details.add_details();
    detail.set_type_url(std::string(type_url));
    detail.set_value(std::string(payload));
  });
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

}  // namespace holdout
