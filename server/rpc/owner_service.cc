#include "holdout/v1/owner_service.grpc.pb.h"
#include "server/access/upload.h"
#include "server/admin/analysts.h"
#include "server/admin/datasets.h"
#include "server/admin/grants.h"
#include "server/admin/ledger.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"

namespace holdout {
namespace {

class OwnerService final : public v1::OwnerService::Service {
 public:
  explicit OwnerService(const Context& context) : context_(context) {}

  grpc::Status MakePlan(grpc::ServerContext* call, const v1::MakePlanRequest* request,
                        v1::MakePlanResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::MakePlan(*request); });
  }

  grpc::Status AddDataset(grpc::ServerContext* call,
                          grpc::ServerReader<v1::AddDatasetRequest>* stream,
                          v1::AddDatasetResponse* response) override {
    return Handle(*call, *response, [&]() -> absl::StatusOr<v1::AddDatasetResponse> {
      v1::AddDatasetRequest first;
      if (!stream->Read(&first)) return Invalid("The stream held no message.");
      return holdout::AddDataset(context_, first.dataset(), first.file(),
                                 ChunksOf(first, *stream, kMaxDatasetBytes));
    });
  }

  grpc::Status DeleteDataset(grpc::ServerContext* call, const v1::DeleteDatasetRequest* request,
                             v1::DeleteDatasetResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::DeleteDataset(context_, *request); });
  }

  grpc::Status AddAnalyst(grpc::ServerContext* call, const v1::AddAnalystRequest* request,
                          v1::AddAnalystResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::AddAnalyst(context_, *request); });
  }

  grpc::Status ListAnalysts(grpc::ServerContext* call, const v1::ListAnalystsRequest* request,
                            v1::ListAnalystsResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::ListAnalysts(context_, *request); });
  }

  grpc::Status GetAnalyst(grpc::ServerContext* call, const v1::GetAnalystRequest* request,
                          v1::GetAnalystResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::GetAnalyst(context_, *request); });
  }

  grpc::Status RevokeToken(grpc::ServerContext* call, const v1::RevokeTokenRequest* request,
                           v1::RevokeTokenResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::RevokeToken(context_, *request); });
  }

  grpc::Status ReplaceToken(grpc::ServerContext* call, const v1::ReplaceTokenRequest* request,
                            v1::ReplaceTokenResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::ReplaceToken(context_, *request); });
  }

  grpc::Status AddGrant(grpc::ServerContext* call, const v1::AddGrantRequest* request,
                        v1::AddGrantResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::AddGrant(context_, *request); });
  }

  grpc::Status AddSessions(grpc::ServerContext* call, const v1::AddSessionsRequest* request,
                           v1::AddSessionsResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::AddSessions(context_, *request); });
  }

  grpc::Status ListLedger(grpc::ServerContext* call, const v1::ListLedgerRequest* request,
                          v1::ListLedgerResponse* response) override {
    return Handle(*call, *response, [&] { return holdout::ListLedger(context_, *request); });
  }

 private:
  template <typename Response, typename Operation>
  grpc::Status Handle(const grpc::ServerContext& call, Response& response, Operation operation) {
    return Serve(context_, call, Allow::kOwnerOnly, response,
                 [&](const Caller& /*owner*/) { return operation(); });
  }

  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeOwnerService(const Context& context) {
  return std::make_unique<OwnerService>(context);
}

}  // namespace holdout
