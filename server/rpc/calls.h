// What every handler does around its operation: the token, the file, and the status.

#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include <string>
#include <utility>

#include "server/access/context.h"
#include "server/access/requests.h"
#include "server/access/tokens.h"
#include "server/table/pieces.h"

namespace holdout {

// The value of the call's "authorization" metadata, or "".
std::string AuthorizationOf(const grpc::ServerContextBase& call);

// Payloads become the error's details. Faults of the server are logged too.
grpc::Status ToGrpc(const absl::Status& status);

template <typename Response>
grpc::Status Deliver(absl::StatusOr<Response> result, Response& response) {
  if (result.ok()) response = *std::move(result);
  return ToGrpc(result.status());
}

// Authenticates the call, runs `operation`, which takes the Caller and returns a StatusOr of the
// response, and converts the result.
template <typename Response, typename Operation>
grpc::Status Serve(const Context& context, const grpc::ServerContext& call, Allow allow,
                   Response& response, Operation operation) {
  const absl::StatusOr<Caller> caller = Authorize(context.store, AuthorizationOf(call), allow);
  if (!caller.ok()) return ToGrpc(caller.status());
  return Deliver<Response>(UnlessOutOfMemory([&] { return operation(*caller); }), response);
}

// The file of a stream whose `first` message has been read, a chunk at a time.
template <typename Request, typename Stream>
Pieces ChunksOf(const Request& first, Stream& stream, int64_t max_bytes) {
  return [&stream, max_bytes, message = first, unread = true,
          bytes = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
    while (true) {
      if (!std::exchange(unread, false)) {
        if (message.chunk().last()) return "";
        if (!stream.Read(&message)) return Invalid("The upload ended before its last chunk.");
      }
      bytes += std::ssize(message.chunk().data());
      if (bytes > max_bytes)
        return Invalid("The file is larger than the limit of %d bytes.", max_bytes);
      if (!message.chunk().data().empty())
        return std::move(*message.mutable_chunk()->mutable_data());
    }
  };
}

// The same, whole.
template <typename Request, typename Stream>
absl::StatusOr<Upload> ReceiveFile(const Request& first, Stream& stream, int64_t max_bytes) {
  ASSIGN_OR_RETURN(std::string bytes, Collect(ChunksOf(first, stream, max_bytes)));
  return Upload{first.file(), std::move(bytes)};
}

// The same, after reading `first`.
template <typename Request>
absl::StatusOr<Upload> ReceiveAll(Request& first, grpc::ServerReader<Request>& stream,
                                  int64_t max_bytes) {
  if (!stream.Read(&first)) return Invalid("The stream held no message.");
  return ReceiveFile(first, stream, max_bytes);
}

}  // namespace holdout
