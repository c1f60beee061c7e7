#include "holdout/v1/analyst_service.grpc.pb.h"
#include "server/access/catalog.h"
#include "server/access/sessions.h"
#include "server/access/upload.h"
#include "server/natural/run.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"
#include "server/session/query.h"

namespace holdout {
namespace {

class AnalystService final
    : public v1::AnalystService::WithCallbackMethod_Query<v1::AnalystService::Service> {
 public:
  explicit AnalystService(const Context& context) : context_(context), groups_(context.store) {}

  HOLDOUT_UNARY_METHOD(ListDatasets, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(GetDataset, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(ListIds, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(OpenSession, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(ListSessions, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(GetSession, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(ListAnswers, Allow::kAnalysts)

  grpc::ServerUnaryReactor* Query(grpc::CallbackServerContext* call,
                                  const v1::QueryRequest* request,
                                  v1::QueryResponse* response) override {
    grpc::ServerUnaryReactor* reactor = call->DefaultReactor();
    AnswerQuerySoon(
        context_, groups_, AuthorizationOf(*call), *request, [call] { return call->IsCancelled(); },
        [=, timer = RequestTimer("Query")](absl::StatusOr<v1::QueryResponse> result) {
          reactor->Finish(Deliver(timer, WordingOf(*call), std::move(result), *response));
        });
    return reactor;
  }

  grpc::Status QueryWithFile(grpc::ServerContext* call,
                             grpc::ServerReader<v1::QueryWithFileRequest>* stream,
                             v1::QueryWithFileResponse* response) override {
    return Handle(*call, *response,
                  [&](const AdmittedCall& admitted) -> absl::StatusOr<v1::QueryWithFileResponse> {
                    v1::QueryWithFileRequest first;
                    RETURN_IF_ERROR(ReadFirst(admitted, *stream, first));
                    ASSIGN_OR_RETURN(Upload upload, ReceiveFile(admitted, first, *stream));
                    v1::QueryWithFileResponse reply;
                    ASSIGN_OR_RETURN(
                        *reply.mutable_result(),
                        AnswerQuery(context_, admitted.caller, first.query(), std::move(upload)));
                    return reply;
                  });
  }

  grpc::Status Run(grpc::ServerContext* call,
                   grpc::ServerReaderWriter<v1::RunResponse, v1::RunRequest>* stream) override {
    v1::RunResponse last;
    grpc::Status status =
        Handle(*call, *last.mutable_result(),
               [&](const AdmittedCall& admitted) -> absl::StatusOr<v1::RunResult> {
                 v1::RunRequest first;
                 RETURN_IF_ERROR(ReadFirst(admitted, *stream, first));
                 std::optional<Upload> upload;
                 if (first.has_file()) {
                   ASSIGN_OR_RETURN(upload, ReceiveFile(admitted, first, *stream));
                 }
                 return RunAnalyst(context_, admitted.caller, first, std::move(upload),
                                   [&](v1::RunResponse part) {
                                     WordWarnings(part, WordingOf(*call));
                                     return stream->Write(part) && !call->IsCancelled();
                                   });
               });
    if (status.ok()) stream->Write(last);
    return status;
  }

 private:
  template <typename Response, typename Operation>
  grpc::Status Handle(const grpc::ServerContext& call, Response& response, Operation operation) {
    return Serve(context_, call, Allow::kAnalysts, response, operation);
  }

  const Context& context_;
  GroupCommit groups_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAnalystService(const Context& context) {
  return std::make_unique<AnalystService>(context);
}

}  // namespace holdout
