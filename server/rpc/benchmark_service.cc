#include "holdout/v1/benchmark_service.grpc.pb.h"
#include "server/benchmark/board.h"
#include "server/benchmark/create.h"
#include "server/benchmark/evaluate.h"
#include "server/benchmark/manage.h"
#include "server/benchmark/revise.h"
#include "server/benchmark/views.h"
#include "server/plan/plans.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

class BenchmarkService final : public v1::BenchmarkService::Service {
 public:
  explicit BenchmarkService(const Context& context) : context_(context) {}

  HOLDOUT_FILE_METHOD(CreateBenchmark, Allow::kOwnerOnly, OpenStream, kMaxDatasetBytes)
  HOLDOUT_FILE_METHOD(ReviseBenchmark, Allow::kOwnerOnly, OpenStream, kMaxDatasetBytes)
  HOLDOUT_FILE_METHOD(Evaluate, Allow::kAnalysts, OpenUpload, kMaxAnalystFileBytes)

  HOLDOUT_UNARY_METHOD(PlanBenchmark, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(UpdateBenchmark, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(DeleteBenchmark, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(GrantBenchmark, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(UpdateModel, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(RunFinal, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(ListBenchmarks, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(GetBenchmark, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(ListItems, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(Compare, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(RankModels, Allow::kAnalysts)
  HOLDOUT_UNARY_METHOD(GetBoard, Allow::kAnalysts)

 private:
  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBenchmarkService(const Context& context) {
  return std::make_unique<BenchmarkService>(context);
}

}  // namespace holdout
