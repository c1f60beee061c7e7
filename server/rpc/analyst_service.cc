#include "holdout/v1/analyst_service.grpc.pb.h"
#include "server/access/catalog.h"
#include "server/access/sessions.h"
#include "server/access/upload.h"
#include "server/guard/query.h"
#include "server/guard/query_queue.h"
#include "server/natural/run.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"

namespace holdout {
namespace {

class AnalystService final
    : public v1::AnalystService::WithCallbackMethod_Query<v1::AnalystService::Service> {
 public:
  explicit AnalystService(const Context& context) : context_(context), queue_(context) {}

  grpc::Status ListDatasets(grpc::ServerContext* call, const v1::ListDatasetsRequest* /*request*/,
                            v1::ListDatasetsResponse* response) override {
    return Handle(*call, *response,
                  [&](const Caller& caller) { return holdout::ListDatasets(context_, caller); });
  }

  grpc::Status GetDataset(grpc::ServerContext* call, const v1::GetDatasetRequest* request,
                          v1::GetDatasetResponse* response) override {
    return Handle(*call, *response, [&](const Caller& caller) {
      return holdout::GetDataset(context_, caller, *request);
    });
  }

  grpc::Status ListIds(grpc::ServerContext* call, const v1::ListIdsRequest* request,
                       v1::ListIdsResponse* response) override {
    return Handle(*call, *response, [&](const Caller& caller) {
      return holdout::ListIds(context_, caller, *request);
    });
  }

  grpc::Status OpenSession(grpc::ServerContext* call, const v1::OpenSessionRequest* request,
                           v1::OpenSessionResponse* response) override {
    return Handle(*call, *response, [&](const Caller& caller) {
      return holdout::OpenSession(context_, caller, *request);
    });
  }

  grpc::Status ListSessions(grpc::ServerContext* call, const v1::ListSessionsRequest* request,
                            v1::ListSessionsResponse* response) override {
    return Handle(*call, *response, [&](const Caller& caller) {
      return holdout::ListSessions(context_, caller, *request);
    });
  }

  grpc::Status GetSession(grpc::ServerContext* call, const v1::GetSessionRequest* request,
                          v1::GetSessionResponse* response) override {
    return Handle(*call, *response, [&](const Caller& caller) {
      return holdout::GetSession(context_, caller, *request);
    });
  }

  grpc::ServerUnaryReactor* Query(grpc::CallbackServerContext* call,
                                  const v1::QueryRequest* request,
                                  v1::QueryResponse* response) override {
    grpc::ServerUnaryReactor* reactor = call->DefaultReactor();
    queue_.Ask(AuthorizationOf(*call), *request,
               [=, timer = RequestTimer("Query")](absl::StatusOr<v1::QueryResponse> result) {
                 reactor->Finish(Deliver(timer, std::move(result), *response));
               });
    return reactor;
  }

  grpc::Status QueryWithFile(grpc::ServerContext* call,
                             grpc::ServerReader<v1::QueryWithFileRequest>* stream,
                             v1::QueryWithFileResponse* response) override {
    return Handle(
        *call, *response, [&](const Visit& visit) -> absl::StatusOr<v1::QueryWithFileResponse> {
          v1::QueryWithFileRequest first;
          ASSIGN_OR_RETURN(Upload upload, ReceiveAll(visit, first, *stream));
          v1::QueryWithFileResponse reply;
          ASSIGN_OR_RETURN(*reply.mutable_result(),
                           AnswerQuery(context_, visit.caller, first.query(), std::move(upload)));
          return reply;
        });
  }

  grpc::Status Run(grpc::ServerContext* call,
                   grpc::ServerReaderWriter<v1::RunResponse, v1::RunRequest>* stream) override {
    v1::RunResponse last;
    grpc::Status status = Handle(
        *call, *last.mutable_result(), [&](const Visit& visit) -> absl::StatusOr<v1::RunResult> {
          v1::RunRequest first;
          if (!stream->Read(&first)) return Invalid("The stream held no message.");
          std::optional<Upload> upload;
          if (first.has_file()) {
            ASSIGN_OR_RETURN(upload, ReceiveFile(visit, first, *stream));
          }
          return RunAnalyst(context_, visit.caller, first, std::move(upload),
                            [&](const v1::RunResponse& part) {
                              return stream->Write(part) && !call->IsCancelled();
                            });
        });
    if (status.ok()) stream->Write(last);
    return status;
  }

  grpc::Status ListAnswers(grpc::ServerContext* call, const v1::ListAnswersRequest* request,
                           v1::ListAnswersResponse* response) override {
    return Handle(*call, *response, [&](const Caller& caller) {
      return holdout::ListAnswers(context_, caller, *request);
    });
  }

 private:
  template <typename Response, typename Operation>
  grpc::Status Handle(const grpc::ServerContext& call, Response& response, Operation operation) {
    return Serve(context_, call, Allow::kAnalysts, response, operation);
  }

  const Context& context_;
  QueryQueue queue_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAnalystService(const Context& context) {
  return std::make_unique<AnalystService>(context);
}

}  // namespace holdout
