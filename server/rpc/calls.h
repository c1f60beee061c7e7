// What every handler does around its operation: the token, the file, and the status.

#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include <string>
#include <utility>

#include "server/access/context.h"
#include "server/access/requests.h"
#include "server/access/tokens.h"

namespace holdout {

absl::StatusOr<Caller> Identify(const Context& context, const grpc::ServerContext& call,
                                Allow allow);

// Payloads become the error's details. Faults of the server are logged too.
grpc::Status ToGrpc(const absl::Status& status);

// Authenticates the call, runs `operation`, which takes the Caller and returns a StatusOr of the
// response, and converts the result.
template <typename Response, typename Operation>
grpc::Status Serve(const Context& context, const grpc::ServerContext& call, Allow allow,
                   Response& response, Operation operation) {
  const absl::StatusOr<Caller> caller = Identify(context, call, allow);
  if (!caller.ok()) return ToGrpc(caller.status());
  try {
    absl::StatusOr<Response> result = operation(*caller);
    if (!result.ok()) return ToGrpc(result.status());
    response = *std::move(result);
    return grpc::Status::OK;
  } catch (const std::bad_alloc&) {
    return ToGrpc(absl::InternalError("The server ran out of memory."));
  }
}

// Collects the file of a stream whose `first` message has been read.
template <typename Request, typename Stream>
absl::StatusOr<Upload> ReceiveFile(const Request& first, Stream& stream, int64_t max_bytes) {
  Upload upload = {first.file(), first.chunk().data()};
  Request next;
  for (bool last = first.chunk().last(); !last; last = next.chunk().last()) {
    if (!stream.Read(&next)) return Invalid("The upload ended before its last chunk.");
    upload.bytes += next.chunk().data();
    if (std::ssize(upload.bytes) > max_bytes) {
      return Invalid("The file is larger than the limit of %d bytes.", max_bytes);
    }
  }
  return upload;
}

// The same, after reading `first`.
template <typename Request>
absl::StatusOr<Upload> ReceiveAll(Request& first, grpc::ServerReader<Request>& stream,
                                  int64_t max_bytes) {
  if (!stream.Read(&first)) return Invalid("The stream held no message.");
  return ReceiveFile(first, stream, max_bytes);
}

}  // namespace holdout
