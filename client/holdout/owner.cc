#include "holdout/owner.h"

#include "holdout/connection.h"

namespace holdout {
namespace {

using OwnerStub = v1::OwnerService::Stub;

v1::AddGrantRequest GrantRequest(const std::string& analyst, const std::string& dataset,
                                 const v1::Policy& policy) {
  v1::AddGrantRequest request;
  request.set_analyst(analyst);
  request.set_dataset(dataset);
  *request.mutable_policy() = policy;
  return request;
}

}  // namespace

absl::StatusOr<v1::Plan> Owner::MakePlan(const v1::MakePlanRequest& request) const {
  return Take(connection_->Unary(&OwnerStub::MakePlan, request), &v1::MakePlanResponse::plan);
}

absl::StatusOr<v1::AddDatasetResponse> Owner::AddDataset(const v1::NewDataset& dataset,
                                                         const File& file) const {
  v1::AddDatasetRequest first;
  *first.mutable_dataset() = dataset;
  return connection_->Upload(&OwnerStub::AddDataset, first, file, OnlyOnce());
}

absl::StatusOr<v1::UpdateDatasetResponse> Owner::UpdateDataset(
    const v1::UpdateDatasetRequest& request, const File& file) const {
  return connection_->Upload(&OwnerStub::UpdateDataset, request, file, OnlyOnce());
}

absl::StatusOr<v1::DeleteDatasetResponse> Owner::DeleteDataset(const std::string& name) const {
  v1::DeleteDatasetRequest request;
  request.set_dataset(name);
  return connection_->Unary(&OwnerStub::DeleteDataset, request, OnlyOnce());
}

absl::StatusOr<v1::AddAnalystResponse> Owner::AddAnalyst(const std::string& name,
                                                         const std::string& dataset,
                                                         const v1::Policy& policy) const {
  v1::AddAnalystRequest request;
  request.set_name(name);
  request.set_dataset(dataset);
  *request.mutable_policy() = policy;
  return connection_->Unary(&OwnerStub::AddAnalyst, request, OnlyOnce());
}

absl::StatusOr<v1::AddGrantResponse> Owner::AddGrant(const std::string& analyst,
                                                     const std::string& dataset,
                                                     const v1::Policy& policy) const {
  return connection_->Unary(&OwnerStub::AddGrant, GrantRequest(analyst, dataset, policy),
                            OnlyOnce());
}

absl::StatusOr<v1::AddGrantResponse> Owner::ReplaceGrant(const std::string& analyst,
                                                         const std::string& dataset,
                                                         const v1::Policy& policy) const {
  v1::AddGrantRequest request = GrantRequest(analyst, dataset, policy);
  request.set_replace(true);
  return connection_->Unary(&OwnerStub::AddGrant, request, OnlyOnce());
}

absl::StatusOr<v1::AddSessionsResponse> Owner::AddSessions(const std::string& analyst,
                                                           const std::string& dataset,
                                                           int64_t sessions) const {
  v1::AddSessionsRequest request;
  request.set_analyst(analyst);
  request.set_dataset(dataset);
  request.set_sessions(sessions);
  return connection_->Unary(&OwnerStub::AddSessions, request, OnlyOnce());
}

absl::StatusOr<std::vector<v1::Analyst>> Owner::ListAnalysts() const {
  return TakeAll(connection_->AllPages(&OwnerStub::ListAnalysts, {}),
                 &v1::ListAnalystsResponse::analysts);
}

absl::StatusOr<v1::Analyst> Owner::GetAnalyst(const std::string& name) const {
  v1::GetAnalystRequest request;
  request.set_analyst(name);
  return Take(connection_->Unary(&OwnerStub::GetAnalyst, request),
              &v1::GetAnalystResponse::analyst);
}

absl::Status Owner::RevokeToken(const std::string& analyst, const std::string& competition) const {
  v1::RevokeTokenRequest request;
  request.set_competition(competition);
  request.set_analyst(analyst);
  return connection_->Unary(&OwnerStub::RevokeToken, request).status();
}

absl::StatusOr<std::string> Owner::ReplaceToken(const std::string& analyst,
                                                const std::string& competition) const {
  v1::ReplaceTokenRequest request;
  request.set_competition(competition);
  request.set_analyst(analyst);
  return Take(connection_->Unary(&OwnerStub::ReplaceToken, request, OnlyOnce()),
              &v1::ReplaceTokenResponse::token);
}

absl::Status Owner::ReadLedger(const v1::ListLedgerRequest& request,
                               const std::function<void(const v1::LedgerEntry&)>& visit) const {
  return connection_->ForEachPage(&OwnerStub::ListLedger, request, [&](const auto& page) {
    for (const v1::LedgerEntry& entry : page.entries()) visit(entry);
  });
}

}  // namespace holdout
