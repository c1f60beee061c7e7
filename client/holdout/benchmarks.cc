#include "holdout/benchmarks.h"

#include "holdout/connection.h"

namespace holdout {
namespace {

using BenchmarkStub = v1::BenchmarkService::Stub;

template <typename Request>
Request On(const std::string& benchmark) {
  Request request;
  request.set_benchmark(benchmark);
  return request;
}

CallRules FreeToRepeat() {
  return {.if_unknown =
              "It may have been done. Send the same request again, and it counts only once."};
}

}  // namespace

absl::StatusOr<v1::PlanBenchmarkResponse> Benchmarks::Plan(
    const v1::PlanBenchmarkRequest& request) const {
  return connection_->Unary(&BenchmarkStub::PlanBenchmark, request);
}

absl::StatusOr<v1::CreateBenchmarkResponse> Benchmarks::Create(const std::string& name,
                                                               const v1::BenchmarkRules& rules,
                                                               const File& rows) const {
  v1::CreateBenchmarkRequest first;
  first.set_name(name);
  *first.mutable_rules() = rules;
  return connection_->Upload(&BenchmarkStub::CreateBenchmark, first, rows, OnlyOnce());
}

absl::StatusOr<v1::ReviseBenchmarkResponse> Benchmarks::Revise(
    const v1::ReviseBenchmarkRequest& request, const File& rows) const {
  return connection_->Upload(&BenchmarkStub::ReviseBenchmark, request, rows,
                             request.validate_only() ? CallRules() : OnlyOnce());
}

absl::StatusOr<v1::Benchmark> Benchmarks::Update(const v1::UpdateBenchmarkRequest& request) const {
  return Take(connection_->Unary(&BenchmarkStub::UpdateBenchmark, request),
              &v1::UpdateBenchmarkResponse::benchmark);
}

absl::StatusOr<v1::DeleteBenchmarkResponse> Benchmarks::Delete(const std::string& benchmark) const {
  return connection_->Unary(&BenchmarkStub::DeleteBenchmark,
                            On<v1::DeleteBenchmarkRequest>(benchmark), OnlyOnce());
}

absl::StatusOr<v1::GrantBenchmarkResponse> Benchmarks::Grant(
    const v1::GrantBenchmarkRequest& request) const {
  return connection_->Unary(&BenchmarkStub::GrantBenchmark, request, OnlyOnce());
}

absl::StatusOr<v1::Model> Benchmarks::UpdateModel(const v1::UpdateModelRequest& request) const {
  return Take(connection_->Unary(&BenchmarkStub::UpdateModel, request, OnlyOnce()),
              &v1::UpdateModelResponse::model);
}

absl::StatusOr<v1::RunFinalResponse> Benchmarks::Final(
    const std::string& benchmark, const std::vector<std::string>& models,
    const std::vector<std::string>& metrics) const {
  auto request = On<v1::RunFinalRequest>(benchmark);
  request.mutable_models()->Add(models.begin(), models.end());
  request.mutable_metrics()->Add(metrics.begin(), metrics.end());
  return Final(request);
}

absl::StatusOr<v1::RunFinalResponse> Benchmarks::Final(const v1::RunFinalRequest& request) const {
  return connection_->Unary(&BenchmarkStub::RunFinal, request, FreeToRepeat());
}

absl::StatusOr<std::vector<v1::Benchmark>> Benchmarks::List() const {
  return TakeAll(connection_->Unary(&BenchmarkStub::ListBenchmarks, {}),
                 &v1::ListBenchmarksResponse::benchmarks);
}

absl::StatusOr<v1::Benchmark> Benchmarks::Get(const std::string& benchmark) const {
  return Take(
      connection_->Unary(&BenchmarkStub::GetBenchmark, On<v1::GetBenchmarkRequest>(benchmark)),
      &v1::GetBenchmarkResponse::benchmark);
}

absl::StatusOr<v1::ListItemsResponse> Benchmarks::ListItems(const std::string& benchmark) const {
  return connection_->AllPages(&BenchmarkStub::ListItems, On<v1::ListItemsRequest>(benchmark));
}

absl::StatusOr<v1::EvaluateResponse> Benchmarks::Evaluate(const v1::EvaluateRequest& request,
                                                          const File& file) const {
  return connection_->Upload(&BenchmarkStub::Evaluate, request, file, FreeToRepeat());
}

absl::StatusOr<v1::EvaluateResponse> Benchmarks::Evaluate(const std::string& benchmark,
                                                          const std::string& model,
                                                          const File& file) const {
  auto request = On<v1::EvaluateRequest>(benchmark);
  request.set_name(model);
  return Evaluate(request, file);
}

absl::StatusOr<v1::CompareResponse> Benchmarks::Compare(const v1::CompareRequest& request) const {
  return connection_->Unary(&BenchmarkStub::Compare, request, FreeToRepeat());
}

absl::StatusOr<v1::CompareResponse> Benchmarks::Compare(const std::string& benchmark,
                                                        const std::string& model,
                                                        const std::string& baseline,
                                                        std::optional<double> better_by) const {
  auto request = On<v1::CompareRequest>(benchmark);
  request.set_model(model);
  request.set_baseline(baseline);
  if (better_by) request.set_better_by(*better_by);
  return Compare(request);
}

absl::StatusOr<v1::RankModelsResponse> Benchmarks::Rank(
    const v1::RankModelsRequest& request) const {
  absl::StatusOr<v1::RankModelsResponse> ranked =
      connection_->Unary(&BenchmarkStub::RankModels, request, OnlyOnce());
  if (!ranked.ok()) return ranked;
  auto by_its_metric = On<v1::GetBoardRequest>(request.benchmark());
  by_its_metric.set_metric(ranked->metric());
  absl::StatusOr<v1::GetBoardResponse> board = Board(by_its_metric);
  if (!board.ok()) return board.status();
  ranked->mutable_entries()->Swap(board->mutable_entries());
  return ranked;
}

absl::StatusOr<v1::GetBoardResponse> Benchmarks::Board(const v1::GetBoardRequest& request) const {
  std::optional<v1::GetBoardResponse> board;
  absl::Status status =
      connection_->ForEachPage(&BenchmarkStub::GetBoard, request, [&](const auto& page) {
        board ? board->mutable_entries()->MergeFrom(page.entries())
              : board.emplace(page).clear_next_page_token();
      });
  if (!status.ok()) return status;
  return *std::move(board);
}

absl::StatusOr<v1::GetBoardResponse> Benchmarks::Board(const std::string& benchmark) const {
  return Board(On<v1::GetBoardRequest>(benchmark));
}

}  // namespace holdout
