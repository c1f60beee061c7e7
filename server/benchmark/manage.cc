#include "server/benchmark/manage.h"

#include "server/access/entries.h"
#include "server/base/problem.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/views.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

absl::Status CheckSurprises(int64_t surprises) {
  return surprises >= 0 ? absl::OkStatus() : WrongSetting("surprises", "must be 0 or more");
}

absl::StatusOr<AnalystRecord> AnalystToGrant(const Context& context, Transaction& transaction,
                                             const v1::GrantBenchmarkRequest& request,
                                             std::string& token) {
  if (!request.new_analyst()) {
    ASSIGN_OR_RETURN(const auto analyst, FindAnalyst(transaction, request.analyst()));
    if (!analyst) return NoSuch("analyst", request.analyst(), "ListAnalysts");
    return *analyst;
  }
  ASSIGN_OR_RETURN(const AnalystRecord analyst,
                   RegisterAnalyst(context, transaction, request.analyst()));
  ASSIGN_OR_RETURN(token, IssueToken(context, transaction, analyst));
  return analyst;
}

}  // namespace

absl::StatusOr<v1::UpdateBenchmarkResponse> UpdateBenchmark(
    const Context& context, const Caller& owner, const v1::UpdateBenchmarkRequest& request) {
  RETURN_IF_ERROR(CheckSurprises(request.surprises()));
  v1::UpdateBenchmarkResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(BenchmarkAccess access,
                     RequireBenchmark(transaction, owner, request.benchmark()));
    v1::BenchmarkRules& rules = *access.benchmark.description.mutable_rules();
    if (request.has_surprises()) rules.set_surprises(request.surprises());
    if (request.has_publish_board()) rules.set_publish_board(request.publish_board());
    RETURN_IF_ERROR(SaveBenchmark(transaction, access.benchmark));
    ASSIGN_OR_RETURN(*response.mutable_benchmark(), ViewOf(transaction, access.benchmark));
    return RecordChange(context, transaction, request.benchmark(), "",
                        absl::StrFormat("An analyst's limit is %s, and the board is %s.",
                                        Count(rules.surprises(), "surprise"),
                                        rules.publish_board() ? "published" : "not published"));
  }));
  return response;
}

absl::StatusOr<v1::DeleteBenchmarkResponse> DeleteBenchmark(
    const Context& context, const Caller& owner, const v1::DeleteBenchmarkRequest& request) {
  ASSIGN_OR_RETURN(const Warnings warnings,
                   EraseRows(context, v1::EVENT_BENCHMARK_DELETED, request.benchmark(),
                             [&](Transaction& transaction) -> absl::StatusOr<int64_t> {
                               ASSIGN_OR_RETURN(
                                   const BenchmarkAccess access,
                                   RequireBenchmark(transaction, owner, request.benchmark()));
                               return access.benchmark.id;
                             }));
  v1::DeleteBenchmarkResponse response;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

absl::StatusOr<v1::GrantBenchmarkResponse> GrantBenchmark(
    const Context& context, const Caller& owner, const v1::GrantBenchmarkRequest& request) {
  RETURN_IF_ERROR(CheckSurprises(request.surprises()));
  if (!v1::Role_IsValid(request.role())) return WrongSetting("role", "is unknown");
  v1::GrantBenchmarkResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const BenchmarkAccess access,
                     RequireBenchmark(transaction, owner, request.benchmark()));
    ASSIGN_OR_RETURN(const AnalystRecord analyst,
                     AnalystToGrant(context, transaction, request, *response.mutable_token()));
    ASSIGN_OR_RETURN(const auto earlier,
                     FindBenchmarkGrant(transaction, access.benchmark.id, analyst.id));
    v1::BenchmarkGrant grant = earlier.value_or(v1::BenchmarkGrant());
    grant.set_analyst(analyst.name);
    if (!earlier)
      grant.set_role(access.benchmark.description.has_features() ? v1::ROLE_SUBMITTER
                                                                 : v1::ROLE_ANALYST);
    if (request.role() != v1::ROLE_UNSPECIFIED) grant.set_role(request.role());
    if (request.has_surprises()) grant.set_max_surprises(request.surprises());
    RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, access.benchmark.id, analyst.id, grant));
    *response.mutable_grant() = WithLimit(grant, access.benchmark.description.rules());
    return RecordChange(
        context, transaction, request.benchmark(), analyst.name,
        absl::StrFormat("It has the role %s, and may add a debt of %g.",
                        TypedName(v1::Role_Name(grant.role())), response.grant().max_debt()));
  }));
  return response;
}

absl::StatusOr<v1::UpdateModelResponse> UpdateModel(const Context& context, const Caller& owner,
                                                    const v1::UpdateModelRequest& request) {
  v1::UpdateModelResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const BenchmarkAccess access,
                     RequireBenchmark(transaction, owner, request.benchmark()));
    ASSIGN_OR_RETURN(ModelRecord model,
                     RequireModel(transaction, owner, access.benchmark, request.model()));
    if (const std::string& name = request.new_name(); !name.empty() && name != request.model()) {
      RETURN_IF_ERROR(CheckModelName(name));
      ASSIGN_OR_RETURN(const auto other, FindModel(transaction, access.benchmark.id, name));
      if (other)
        return NameTaken(name, absl::StrCat("There is a model ", Quoted(name), " already."));
      model.description.set_name(name);
    }
    if (request.has_hidden()) model.description.set_hidden(request.hidden());
    RETURN_IF_ERROR(SaveModelDescription(transaction, model));
    *response.mutable_model() = model.description;
    return RecordChange(
        context, transaction, request.benchmark(), "",
        absl::StrFormat("The model '%s' is called '%s', and is %s.", request.model(),
                        model.description.name(), model.description.hidden() ? "hidden" : "shown"));
  }));
  return response;
}

}  // namespace holdout
