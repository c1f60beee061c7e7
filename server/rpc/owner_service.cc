#include "holdout/v1/owner_service.grpc.pb.h"
#include "server/access/upload.h"
#include "server/admin/analysts.h"
#include "server/admin/datasets.h"
#include "server/admin/grants.h"
#include "server/admin/ledger.h"
#include "server/admin/publish.h"
#include "server/plan/plans.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

class OwnerService final : public v1::OwnerService::Service {
 public:
  explicit OwnerService(const Context& context) : context_(context) {}

  HOLDOUT_FILE_METHOD(AddDataset, Allow::kOwnerOnly, OpenStream, kMaxDatasetBytes)
  HOLDOUT_UNARY_METHOD(MakePlan, Allow::kOwnerOnly)
  HOLDOUT_FILE_METHOD(UpdateDataset, Allow::kOwnerOnly, OpenStream, kMaxDatasetBytes)
  HOLDOUT_UNARY_METHOD(DeleteDataset, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(AddAnalyst, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(ListAnalysts, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(GetAnalyst, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(RevokeToken, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(ReplaceToken, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(AddGrant, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(AddSessions, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(ListLedger, Allow::kOwnerOnly)

 private:
  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeOwnerService(const Context& context) {
  return std::make_unique<OwnerService>(context);
}

}  // namespace holdout
