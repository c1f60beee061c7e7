// Internal to the SDK: the channel, and how a call is tried, retried and reported.

#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "holdout/client.h"
#include "holdout/file.h"
#include "holdout/v1/analyst_service.grpc.pb.h"
#include "holdout/v1/benchmark_service.grpc.pb.h"
#include "holdout/v1/competition_service.grpc.pb.h"
#include "holdout/v1/model_run_service.grpc.pb.h"
#include "holdout/v1/owner_service.grpc.pb.h"

namespace holdout {

struct CallRules {
  // Whether to send the call again after the server may have acted on it.
  bool repeatable = true;
  // What to add to the message if the call ends with its effect unknown.
  std::string if_unknown = {};
};

// For a change that would do harm if it were made twice.
CallRules OnlyOnce();

// `request_id`, or a fresh one if it is empty.
std::string OrRandom(const std::string& request_id);

class Connection {
 public:
  static absl::StatusOr<std::shared_ptr<const Connection>> Open(ClientOptions options);

  // One server. A stub's methods are not const, but are safe between threads.
  struct Link {
    explicit Link(std::shared_ptr<grpc::Channel> opened) : channel(std::move(opened)) {}

    std::shared_ptr<grpc::Channel> channel;
    std::tuple<v1::AnalystService::Stub, v1::BenchmarkService::Stub, v1::CompetitionService::Stub,
               v1::ModelRunService::Stub, v1::OwnerService::Stub>
        stubs{channel, channel, channel, channel, channel};
  };

  Connection(ClientOptions options, std::vector<std::unique_ptr<Link>> links);

  // Runs `attempt` with a fresh context until it ends for good, moving on from a server that is
  // unavailable.
  absl::Status Call(const CallRules& rules,
                    absl::FunctionRef<grpc::Status(Link&, grpc::ClientContext&)> attempt) const;

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request, const CallRules& rules = {}) const {
    Response response;
    absl::Status status = Call(rules, [&](Link& link, grpc::ClientContext& context) {
      return (std::get<Stub>(link.stubs).*method)(&context, request, &response);
    });
    if (!status.ok()) return status;
    return response;
  }

  // Streams `file`, whose first chunk travels in `first`.
  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Upload(
      std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*, Response*),
      const Request& first, const File& file, const CallRules& rules) const {
    Response response;
    absl::Status reading;
    absl::Status status = Call(rules, [&](Link& link, grpc::ClientContext& context) {
      const auto stream = (std::get<Stub>(link.stubs).*method)(&context, &response);
      reading = WriteFile(first, file, *stream);
      stream->WritesDone();
      return stream->Finish();
    });
    if (!reading.ok()) return reading;
    if (!status.ok()) return status;
    return response;
  }

  // Sends `first`, with a file if there is one, and passes each reply to `receive`. That returns
  // false to cancel the call.
  template <typename Stub, typename Request, typename Response, typename Receive>
  absl::Status Exchange(std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> (
                            Stub::*method)(grpc::ClientContext*),
                        const Request& first, const std::optional<File>& file,
                        const CallRules& rules, Receive receive) const {
    absl::Status reading;
    const absl::Status status = Call(rules, [&](Link& link, grpc::ClientContext& context) {
      const auto stream = (std::get<Stub>(link.stubs).*method)(&context);
      if (file) {
        reading = WriteFile(first, *file, *stream);
      } else {
        stream->Write(first);
      }
      stream->WritesDone();
      bool wanted = true;
      for (Response reply; stream->Read(&reply);) {
        wanted = wanted && receive(reply);
        if (!wanted) context.TryCancel();
      }
      const grpc::Status ending = stream->Finish();
      return wanted ? ending : grpc::Status(grpc::StatusCode::CANCELLED, "The call was cancelled.");
    });
    return reading.ok() ? status : reading;
  }

  // Calls a paged method until its last page.
  template <typename Stub, typename Request, typename Response, typename Visit>
  absl::Status ForEachPage(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                        Response*),
                           Request request, Visit visit) const {
    do {
      const absl::StatusOr<Response> page = Unary(method, request);
      if (!page.ok()) return page.status();
      visit(*page);
      request.set_page_token(page->next_page_token());
    } while (!request.page_token().empty());
    return absl::OkStatus();
  }

  // The same, with the pages merged.
  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> AllPages(grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                 const Request&, Response*),
                                    const Request& request) const {
    Response all;
    absl::Status status =
        ForEachPage(method, request, [&](const Response& page) { all.MergeFrom(page); });
    if (!status.ok()) return status;
    all.clear_next_page_token();
    return all;
  }

  absl::Status CheckHealth() const;

  absl::Duration timeout() const { return options_.timeout; }

 private:
  // Stops early, and without an error, if `send` returns false.
  static absl::Status ForEachChunk(const File& file, absl::FunctionRef<bool(v1::FileChunk&)> send);

  template <typename Request, typename Stream>
  static absl::Status WriteFile(Request message, const File& file, Stream& stream) {
    *message.mutable_file() = file.options;
    message.mutable_file()->set_size(file.size());
    return ForEachChunk(file, [&](v1::FileChunk& chunk) {
      message.mutable_chunk()->Swap(&chunk);
      const bool written = stream.Write(message);
      message.mutable_chunk()->Swap(&chunk);
      message.Clear();
      return written;
    });
  }

  // The current server, or another that connects sooner.
  size_t Choose(absl::Time give_up) const;

  absl::Status Explain(const grpc::Status& status, bool connected, const std::string& advice) const;

  ClientOptions options_;
  std::vector<std::unique_ptr<Link>> links_;
  mutable std::atomic<size_t> current_;
};

// The one field of a response that a caller wants.
template <typename Response, typename Field>
absl::StatusOr<Field> Take(absl::StatusOr<Response> response,
                           const Field& (Response::*field)() const) {
  if (!response.ok()) return std::move(response).status();
  return (*response.*field)();
}

template <typename Response, typename Item>
absl::StatusOr<std::vector<Item>> TakeAll(
    absl::StatusOr<Response> response,
    const google::protobuf::RepeatedPtrField<Item>& (Response::*field)() const) {
  if (!response.ok()) return std::move(response).status();
  const auto& items = (*response.*field)();
  return std::vector<Item>(items.begin(), items.end());
}

}  // namespace holdout
