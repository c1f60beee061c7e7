#include "holdout/model_runs.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "holdout/connection.h"

namespace holdout {
namespace {

using RunStub = v1::ModelRunService::Stub;

}  // namespace

absl::StatusOr<v1::SetFeaturesResponse> ModelRuns::SetFeatures(v1::SetFeaturesRequest request,
                                                               const File* file) const {
  return connection_->Upload(&RunStub::SetFeatures, Named(std::move(request)),
                             file != nullptr ? *file : File::FromBytes("", ""), {});
}

absl::StatusOr<std::string> ModelRuns::AddRunner(const std::string& name, bool trials_only) const {
  auto request = Named<v1::SetRunnerRequest>();
  request.set_trials_only(trials_only);
  request.set_name(name);
  return holdout::Take(connection_->Unary(&RunStub::SetRunner, request, OnlyOnce()),
                       &v1::SetRunnerResponse::token);
}

absl::Status ModelRuns::RevokeRunner(const std::string& name) const {
  auto request = Named<v1::SetRunnerRequest>();
  request.set_name(name);
  request.set_revoke(true);
  return connection_->Unary(&RunStub::SetRunner, request).status();
}

absl::StatusOr<v1::ModelRun> ModelRuns::Send(v1::SendPackageRequest request,
                                             const File& package) const {
  request.set_request_id(OrRandom(request.request_id()));
  return holdout::Take(
      connection_->Upload(
          &RunStub::SendPackage, Named(std::move(request)), package,
          {.if_unknown =
               "It may be in the queue. Send the same package again, and it counts only once."}),
      &v1::SendPackageResponse::run);
}

absl::StatusOr<v1::GetModelRunResponse> ModelRuns::Await(
    int64_t number, absl::Duration patience,
    const std::function<void(const v1::ModelRun&)>& watch) const {
  auto request = Named<v1::GetModelRunRequest>();
  request.set_number(number);
  const absl::Time start = absl::Now();
  while (true) {
    absl::StatusOr<v1::GetModelRunResponse> reply =
        connection_->Unary(&RunStub::GetModelRun, request,
                           {.if_unknown = "The run goes on without you. Ask for it again later."});
    const absl::Duration waited = absl::Now() - start;
    if (!reply.ok() || reply->run().state() == v1::RUN_STATE_ENDED || waited >= patience)
      return reply;
    if (watch) watch(reply->run());
    absl::SleepFor(std::clamp(waited / 20, absl::Milliseconds(30), absl::Seconds(2)));
  }
}

absl::StatusOr<v1::ListModelRunsResponse> ModelRuns::List() const {
  return connection_->AllPages(&RunStub::ListModelRuns, Named<v1::ListModelRunsRequest>());
}

absl::StatusOr<std::vector<v1::ModelRun>> ModelRuns::Update(int64_t number,
                                                            v1::RunAction action) const {
  auto request = Named<v1::UpdateModelRunRequest>();
  request.set_number(number);
  request.set_action(action);
  return TakeAll(connection_->Unary(&RunStub::UpdateModelRun, request,
                                    action == v1::RUN_ACTION_RERUN ? OnlyOnce() : CallRules()),
                 &v1::UpdateModelRunResponse::runs);
}

absl::Status ModelRuns::ReadFile(v1::RunFile part, int64_t number,
                                 const std::function<void(absl::string_view)>& write) const {
  auto request = Named<v1::ReadRunFileRequest>();
  request.set_part(part);
  request.set_number(number);
  return connection_->ForEachPage(&RunStub::ReadRunFile, request,
                                  [&](const auto& page) { write(page.data()); });
}

absl::StatusOr<v1::CheckInResponse> ModelRuns::CheckIn(const v1::CheckInRequest& request) const {
  return connection_->Unary(&RunStub::CheckIn, request);
}

absl::StatusOr<v1::TakeRunResponse> ModelRuns::Take() const {
  return connection_->Unary(&RunStub::TakeRun, {});
}

absl::StatusOr<v1::ReportRunResponse> ModelRuns::Report(const v1::ReportRunRequest& request,
                                                        const File& output) const {
  return connection_->Upload(&RunStub::ReportRun, request, output, {});
}

}  // namespace holdout
