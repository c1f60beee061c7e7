// What every handler does around its operation: the token, the file, and the status.

#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include <string>
#include <utility>

#include "server/access/context.h"
#include "server/access/upload.h"
#include "server/access/visit.h"
#include "server/monitor/metrics.h"
#include "server/table/pieces.h"

namespace holdout {

// The value of the call's "authorization" metadata, or "".
std::string AuthorizationOf(const grpc::ServerContextBase& call);

// Payloads become the error's details.
grpc::Status ToGrpc(const absl::Status& status);

// "Query" for a QueryResponse, and "Run" for a RunResult.
std::string MethodOf(const google::protobuf::Message& response);

template <typename Response>
grpc::Status Deliver(const RequestTimer& timer, absl::StatusOr<Response> result,
                     Response& response) {
  timer.End(result.status());
  if (!result.ok()) return ToGrpc(result.status());
  response = *std::move(result);
  return grpc::Status::OK;
}

// Lets the call in, runs `operation`, and converts the result. That takes the Caller or the whole
// Visit, and returns a StatusOr of the response.
template <typename Response, typename Operation>
grpc::Status Serve(const Context& context, const grpc::ServerContext& call, Allow allow,
                   Response& response, Operation operation) {
  const RequestTimer timer(MethodOf(response));
  return Deliver(timer, Caught([&]() -> absl::StatusOr<Response> {
                   ASSIGN_OR_RETURN(const Visit visit,
                                    LetIn(context, AuthorizationOf(call), allow));
                   visit.WaitToWork();
                   if constexpr (std::is_invocable_v<Operation, const Caller&>) {
                     return operation(visit.caller);
                   } else {
                     return operation(visit);
                   }
                 }),
                 response);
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
      RETURN_IF_ERROR(CheckFileSize(std::max(bytes, message.file().size()), max_bytes));
      if (!message.chunk().data().empty())
        return std::move(*message.mutable_chunk()->mutable_data());
    }
  };
}

// The same, whole.
template <typename Request, typename Stream>
absl::StatusOr<Upload> ReceiveFile(const Visit& visit, const Request& first, Stream& stream,
                                   int64_t max_bytes = kMaxAnalystFileBytes) {
  Upload upload = {first.file(), "", [visit](int64_t bytes) { return visit.Hold(bytes); }};
  const Pieces chunks = ChunksOf(first, stream, max_bytes);
  while (true) {
    ASSIGN_OR_RETURN(const std::string chunk, chunks());
    if (chunk.empty()) return upload;
    const int64_t size =
        std::max<int64_t>(first.file().size(), std::ssize(upload.bytes) + std::ssize(chunk));
    RETURN_IF_ERROR(visit.Hold(size));
    upload.bytes.reserve(size);
    upload.bytes += chunk;
  }
}

// The same, after reading `first`.
template <typename Request>
absl::StatusOr<Upload> ReceiveAll(const Visit& visit, Request& first,
                                  grpc::ServerReader<Request>& stream) {
  if (!stream.Read(&first)) return Invalid("The stream held no message.");
  return ReceiveFile(visit, first, stream);
}

}  // namespace holdout
