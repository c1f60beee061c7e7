// Benchmarks, for the owner and for analysts.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/client.h"
#include "holdout/file.h"
#include "holdout/v1/benchmark_service.pb.h"

namespace holdout {

//   holdout::Benchmarks benchmarks(client);
//   benchmarks.Evaluate("churn", "forest", predictions);
//   if (benchmarks.Compare("churn", "boosted", "forest", 0.005)->shown()) ...
//
// Calls block, and may be made from many threads at once. An evaluation, a comparison or a final is
// sent again if the connection breaks, which is free. benchmark_service.proto documents each
// request and its errors. Every reply about scores has a `summary` in one sentence.
class Benchmarks {
 public:
  // The client need not outlive this object.
  explicit Benchmarks(const Client& client) : connection_(client.connection_) {}

  // For the owner.

  absl::StatusOr<v1::PlanBenchmarkResponse> Plan(const v1::PlanBenchmarkRequest& request) const;

  // Read the response's warnings, and its forecasts of the half-widths.
  absl::StatusOr<v1::CreateBenchmarkResponse> Create(const std::string& name,
                                                     const v1::BenchmarkRules& rules,
                                                     const File& rows) const;
  // `rows` is the whole new table. With `validate_only`, it says what would change.
  absl::StatusOr<v1::ReviseBenchmarkResponse> Revise(const v1::ReviseBenchmarkRequest& request,
                                                     const File& rows) const;
  absl::StatusOr<v1::Benchmark> Update(const v1::UpdateBenchmarkRequest& request) const;
  absl::StatusOr<v1::DeleteBenchmarkResponse> Delete(const std::string& benchmark) const;

  // With `new_analyst`, the result holds the only copy of its token.
  absl::StatusOr<v1::GrantBenchmarkResponse> Grant(const v1::GrantBenchmarkRequest& request) const;
  absl::StatusOr<v1::Model> UpdateModel(const v1::UpdateModelRequest& request) const;

  // Nothing can be certified afterwards.
  absl::StatusOr<v1::RunFinalResponse> Final(const v1::RunFinalRequest& request) const;
  absl::StatusOr<v1::RunFinalResponse> Final(const std::string& benchmark,
                                             const std::vector<std::string>& models,
                                             const std::vector<std::string>& metrics = {}) const;

  // For both.

  absl::StatusOr<std::vector<v1::Benchmark>> List() const;
  absl::StatusOr<v1::Benchmark> Get(const std::string& benchmark) const;
  absl::StatusOr<v1::ListItemsResponse> ListItems(const std::string& benchmark) const;

  // RESOURCE_EXHAUSTED once the caller has reached its limit. If it does so on the way, the reply
  // counts the scores that were left `unanswered`. The file is sent whole, so take any prompts out
  // of one that has per-item scores.
  absl::StatusOr<v1::EvaluateResponse> Evaluate(const v1::EvaluateRequest& request,
                                                const File& file) const;
  absl::StatusOr<v1::EvaluateResponse> Evaluate(const std::string& benchmark,
                                                const std::string& model, const File& file) const;

  absl::StatusOr<v1::CompareResponse> Compare(const v1::CompareRequest& request) const;
  absl::StatusOr<v1::CompareResponse> Compare(const std::string& benchmark,
                                              const std::string& model, const std::string& baseline,
                                              std::optional<double> better_by = {}) const;

  // With the entries of the board that it leaves. Asking again goes on where its debt stopped it.
  absl::StatusOr<v1::RankModelsResponse> Rank(const v1::RankModelsRequest& request) const;

  // With the entries of all pages.
  absl::StatusOr<v1::GetBoardResponse> Board(const v1::GetBoardRequest& request) const;
  absl::StatusOr<v1::GetBoardResponse> Board(const std::string& benchmark) const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace holdout
