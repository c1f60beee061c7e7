// Benchmarks and competitions whose features are secret, and which so take packages.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "holdout/client.h"
#include "holdout/file.h"
#include "holdout/v1/model_run_service.pb.h"

namespace holdout {

//   holdout::ModelRuns runs(client, "vendors");
//   auto sent = runs.Send(request, *holdout::File::Open("model.onnx"));
//   auto ended = runs.Await(sent->number());
//
// Calls block, and may be made from many threads at once. It fills in each request's `test_set`.
// model_run_service.proto documents each request and its errors.
class ModelRuns {
 public:
  // The client need not outlive this object. A runner may leave the name empty.
  ModelRuns(const Client& client, std::string test_set)
      : connection_(client.connection_), test_set_(std::move(test_set)) {}

  // For the owner.

  // With no file, only the limits change.
  absl::StatusOr<v1::SetFeaturesResponse> SetFeatures(v1::SetFeaturesRequest request,
                                                      const File* file) const;
  // Returns the only copy of its token.
  absl::StatusOr<std::string> AddRunner(const std::string& name, bool trials_only = false) const;
  absl::Status RevokeRunner(const std::string& name) const;

  // For a submitter, and for the owner.

  // It is sent again if the connection breaks, and still makes one run.
  absl::StatusOr<v1::ModelRun> Send(v1::SendPackageRequest request, const File& package) const;
  // Returns once the run has ended, or as it stands after `patience`. `watch` sees it meanwhile.
  absl::StatusOr<v1::GetModelRunResponse> Await(
      int64_t number, absl::Duration patience = absl::InfiniteDuration(),
      const std::function<void(const v1::ModelRun&)>& watch = {}) const;
  absl::StatusOr<v1::ListModelRunsResponse> List() const;
  absl::StatusOr<std::vector<v1::ModelRun>> Update(int64_t number, v1::RunAction action) const;
  // Passes each piece of the file to `write`.
  absl::Status ReadFile(v1::RunFile part, int64_t number,
                        const std::function<void(absl::string_view)>& write) const;

  // For a runner. `holdout runner work` is built on these.

  absl::StatusOr<v1::CheckInResponse> CheckIn(const v1::CheckInRequest& request) const;
  absl::StatusOr<v1::TakeRunResponse> Take() const;
  absl::StatusOr<v1::ReportRunResponse> Report(const v1::ReportRunRequest& request,
                                               const File& output) const;

 private:
  template <typename Request>
  Request Named(Request request = {}) const {
    request.set_test_set(test_set_);
    return request;
  }

  std::shared_ptr<const Connection> connection_;
  std::string test_set_;
};

}  // namespace holdout
