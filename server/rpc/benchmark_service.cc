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

  grpc::Status CreateBenchmark(grpc::ServerContext* call,
                               grpc::ServerReader<v1::CreateBenchmarkRequest>* stream,
                               v1::CreateBenchmarkResponse* response) override {
    return ServeRows(*call, *stream, *response,
                     [&](const Caller& /*owner*/, const auto& first, const Pieces& bytes) {
                       return holdout::CreateBenchmark(context_, first, bytes);
                     });
  }

  grpc::Status ReviseBenchmark(grpc::ServerContext* call,
                               grpc::ServerReader<v1::ReviseBenchmarkRequest>* stream,
                               v1::ReviseBenchmarkResponse* response) override {
    return ServeRows(*call, *stream, *response,
                     [&](const Caller& owner, const auto& first, const Pieces& bytes) {
                       return holdout::ReviseBenchmark(context_, owner, first, bytes);
                     });
  }

  HOLDOUT_UPLOAD_METHOD(Evaluate, Allow::kAnalysts)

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
  // The owner's table is read as it arrives.
  template <typename Request, typename Response, typename Job>
  grpc::Status ServeRows(const grpc::ServerContext& call, grpc::ServerReader<Request>& stream,
                         Response& response, Job job) const {
    return Serve(context_, call, Allow::kOwnerOnly, response,
                 [&](const Caller& owner) -> absl::StatusOr<Response> {
                   Request first;
                   if (!stream.Read(&first)) return Invalid("The stream held no message.");
                   return job(owner, first, ChunksOf(first, stream, kMaxDatasetBytes));
                 });
  }

  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBenchmarkService(const Context& context) {
  return std::make_unique<BenchmarkService>(context);
}

}  // namespace holdout
