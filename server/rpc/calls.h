// What every handler does around its operation: the token, the file, and the status.

#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include <string>
#include <utility>

#include "server/access/admission.h"
#include "server/access/call_job.h"
#include "server/access/upload.h"
#include "server/monitor/metrics.h"
#include "server/table/pieces.h"
#include "server/wire/terms.h"

namespace holdout {

// The value of the call's "authorization" metadata, or "".
std::string AuthorizationOf(const grpc::ServerContextBase& call);

// The caller's address, without its port.
std::string AddressOf(const grpc::ServerContextBase& call);

// How the caller wants messages and warnings worded.
Wording WordingOf(const grpc::ServerContextBase& call);

// The error's reason, its facts and the limit that was met become its details.
grpc::Status ToGrpc(const absl::Status& status, Wording wording);

// Cancels the call once its file is a minute behind 8 KiB a second, so that it frees its memory.
Pieces Paced(const grpc::ServerContext& call, Pieces pieces);

// "Query" for a QueryResponse, and "Run" for a RunResult.
std::string MethodOf(const google::protobuf::Message& response);

template <typename Response>
grpc::Status Deliver(const RequestTimer& timer, Wording wording, absl::StatusOr<Response> result,
                     Response& response) {
  timer.End(result.status());
  if (!result.ok()) return ToGrpc(result.status(), wording);
  response = *std::move(result);
  WordWarnings(response, wording);
  return grpc::Status::OK;
}

// Lets the call in, runs `operation`, and converts the result. That takes the Caller or the whole
// AdmittedCall, and returns a StatusOr of the response.
template <typename Response, typename Operation>
grpc::Status Serve(const Context& context, const grpc::ServerContext& call, Allow allow,
                   Response& response, Operation operation, size_t request_bytes = 0) {
  const RequestTimer timer(MethodOf(response));
  return Deliver(
      timer, WordingOf(call), Caught([&]() -> absl::StatusOr<Response> {
        ASSIGN_OR_RETURN(AdmittedCall admitted, AdmitCall(context, AuthorizationOf(call), allow));
        admitted.caller.has_left = [&call] { return call.IsCancelled(); };
        admitted.pace = [&call](Pieces pieces) { return Paced(call, std::move(pieces)); };
        RETURN_IF_ERROR(admitted.ticket->WaitToWork(static_cast<int64_t>(request_bytes)));
        if constexpr (std::is_invocable_v<Operation, const Caller&>) {
          return operation(admitted.caller);
        } else {
          return operation(admitted);
        }
      }),
      response);
}

// In a service that has a `context_`: the handler of a unary method, which calls the job's function
// of the same name.
#define HOLDOUT_UNARY_METHOD(Method, allow)                                          \
  grpc::Status Method(grpc::ServerContext* call, const v1::Method##Request* request, \
                      v1::Method##Response* response) override {                     \
    return Serve(                                                                    \
        context_, *call, allow, *response,                                           \
        [&](const Caller& caller) {                                                  \
          return CallJob(holdout::Method, context_, caller, *request);               \
        },                                                                           \
        request->ByteSizeLong());                                                    \
  }

// The same for a method that streams a file, which the job's function takes last. `open` makes that
// argument from the call, the file's options and its pieces.
#define HOLDOUT_FILE_METHOD(Method, allow, open, max_bytes)                                       \
  grpc::Status Method(grpc::ServerContext* call, grpc::ServerReader<v1::Method##Request>* stream, \
                      v1::Method##Response* response) override {                                  \
    return Serve(                                                                                 \
        context_, *call, allow,                                                                   \
        *response, [&](const AdmittedCall& admitted) -> absl::StatusOr<v1::Method##Response> {    \
          v1::Method##Request first;                                                              \
          RETURN_IF_ERROR(ReadFirst(admitted, *stream, first));                                   \
          RETURN_IF_ERROR(CheckFileSize(first.file().size(), max_bytes));                         \
          ASSIGN_OR_RETURN(auto file,                                                             \
                           open(admitted, first.file(), ChunksOf(first, *stream, max_bytes)));    \
          return holdout::Method(context_, admitted.caller, first, std::move(file));              \
        });                                                                                       \
  }

// Reads the first message of a stream, which has the request.
template <typename Request, typename Stream>
absl::Status ReadFirst(const AdmittedCall& admitted, Stream& stream, Request& first) {
  if (!stream.Read(&first)) return Invalid("The stream held no message.");
  return admitted.ticket->HoldForRequest(
      static_cast<int64_t>(first.ByteSizeLong() - first.chunk().data().size()));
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
absl::StatusOr<Upload> ReceiveFile(const AdmittedCall& admitted, const Request& first,
                                   Stream& stream, int64_t max_bytes = kMaxAnalystFileBytes) {
  RETURN_IF_ERROR(CheckFileSize(first.file().size(), max_bytes));
  return OpenWhole(admitted, first.file(), ChunksOf(first, stream, max_bytes));
}

}  // namespace holdout
