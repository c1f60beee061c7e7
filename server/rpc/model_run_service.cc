#include "holdout/v1/model_run_service.grpc.pb.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"
#include "server/runs/features.h"
#include "server/runs/model_runs.h"
#include "server/runs/queue.h"
#include "server/runs/runners.h"
#include "server/testset/packages.h"

namespace holdout {
namespace {

class ModelRunService final : public v1::ModelRunService::Service {
 public:
  explicit ModelRunService(const Context& context) : context_(context) {}

  HOLDOUT_FILE_METHOD(SetFeatures, Allow::kOwnerOnly, OpenStream, kMaxDatasetBytes)
  HOLDOUT_FILE_METHOD(SendPackage, Allow::kSubmitters, OpenStream, kMaxPackageBytes)
  HOLDOUT_FILE_METHOD(ReportRun, Allow::kRunners, OpenWhole, kMaxAnalystFileBytes)
  HOLDOUT_UNARY_METHOD(SetRunner, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(GetModelRun, Allow::kSubmitters)
  HOLDOUT_UNARY_METHOD(ListModelRuns, Allow::kSubmitters)
  HOLDOUT_UNARY_METHOD(UpdateModelRun, Allow::kSubmitters)
  HOLDOUT_UNARY_METHOD(ReadRunFile, Allow::kSubmittersAndRunners)
  HOLDOUT_UNARY_METHOD(CheckIn, Allow::kWorkers)
  HOLDOUT_UNARY_METHOD(TakeRun, Allow::kRunners)

 private:
  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeModelRunService(const Context& context) {
  return std::make_unique<ModelRunService>(context);
}

}  // namespace holdout
