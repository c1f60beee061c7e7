#include "holdout/client.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "holdout/connection.h"

namespace holdout {
namespace {

using AnalystStub = v1::AnalystService::Stub;

v1::QueryRequest ToRequest(const std::string& session_id, const Query& query) {
  v1::QueryRequest request;
  request.set_session_id(session_id);
  request.set_request_id(query.request_id);
  for (const Expression& expression : query.expressions)
    *request.add_expressions() = expression.ToProto();
  request.set_where(query.where);
  request.set_by(query.by);
  request.mutable_segments()->Add(query.segments.begin(), query.segments.end());
  request.set_target(query.target);
  request.mutable_labels()->Add(query.labels.begin(), query.labels.end());
  if (query.clip) request.set_clip(*query.clip);
  if (query.error_cap) request.set_error_cap(*query.error_cap);
  request.mutable_then_by()->Add(query.then_by.begin(), query.then_by.end());
  request.set_count(query.count);
  if (query.spend) request.set_spend(*query.spend);
  request.mutable_quantiles()->Add(query.quantiles.begin(), query.quantiles.end());
  return request;
}

// gRPC's own refusal of a long message would look like a spent budget.
absl::Status CheckLength(const google::protobuf::Message& request) {
  constexpr size_t kMaxRequestBytes = 3'000'000;
  if (request.ByteSizeLong() <= kMaxRequestBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("The request is longer than the limit of ", kMaxRequestBytes, " bytes."));
}

absl::StatusOr<v1::RunResult> SendRun(const Connection& connection, const std::string& session_id,
                                      const HostedRun& run, bool validate_only) {
  v1::RunRequest request;
  request.set_session_id(session_id);
  *request.mutable_hosted_analyst() = run.analyst;
  request.set_request_id(OrRandom(run.request_id));
  request.set_validate_only(validate_only);
  if (absl::Status status = CheckLength(request); !status.ok()) return status;
  const std::string advice =
      validate_only ? ""
                    : absl::StrCat("Repeat the run with --request-id ", request.request_id(),
                                   " and it goes on, with no round charged twice.");
  absl::StatusOr<v1::RunResult> result = absl::InternalError("The server's reply has no result.");
  v1::RunPlan plan;
  int64_t seen = 0;  // A retry replays the rounds from the first.
  absl::Status status =
      connection.Exchange(&AnalystStub::Run, request, run.with, {.if_unknown = advice},
                          [&](const v1::RunResponse& part) {
                            if (part.has_plan()) plan = part.plan();
                            if (part.has_result()) result = part.result();
                            for (const v1::Round& round : part.progress().rounds()) {
                              if (round.number() <= seen) continue;
                              seen = round.number();
                              if (run.on_round && !run.on_round(plan, round)) return false;
                            }
                            return true;
                          });
  if (!status.ok()) return status;
  return result;
}

absl::StatusOr<v1::QueryResponse> Send(const Connection& connection, v1::QueryRequest request,
                                       const std::optional<File>& with, const CallRules& rules) {
  if (absl::Status status = CheckLength(request); !status.ok()) return status;
  if (!with) return connection.Unary(&AnalystStub::Query, request, rules);
  v1::QueryWithFileRequest first;
  *first.mutable_query() = std::move(request);
  return Take(connection.Upload(&AnalystStub::QueryWithFile, first, *with, rules),
              &v1::QueryWithFileResponse::result);
}

absl::StatusOr<v1::Answer> OnlyAnswer(const absl::StatusOr<v1::QueryResponse>& response) {
  if (!response.ok()) return response.status();
  if (response->answers().empty()) return absl::InternalError("The server's reply has no answer.");
  return response->answers(0);
}

}  // namespace

v1::Expression Expression::ToProto() const {
  v1::Expression message;
  message.set_text(text);
  message.set_metric(metric);
  if (range) {
    message.mutable_range()->set_low(range->low);
    message.mutable_range()->set_high(range->high);
  }
  if (guess) message.set_guess(*guess);
  if (tolerance) message.set_tolerance(*tolerance);
  if (at_least) message.set_at_least(*at_least);
  if (at_most) message.set_at_most(*at_most);
  return message;
}

ClientOptions ClientOptions::FromEnvironment() {
  ClientOptions options;
  const auto read = [](const char* name, std::string& setting) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') setting = value;
  };
  read("HOLDOUT_SERVER", options.server);
  read("HOLDOUT_TOKEN", options.token);
  read("HOLDOUT_TLS_CA", options.tls_ca);
  std::string tls = "0";
  read("HOLDOUT_TLS", tls);
  options.tls = tls != "0" && tls != "false";
  return options;
}

absl::StatusOr<Client> Client::Connect(const ClientOptions& options) {
  absl::StatusOr<std::shared_ptr<const Connection>> connection = Connection::Open(options);
  if (!connection.ok()) return connection.status();
  return Client(*std::move(connection));
}

absl::Status Client::CheckHealth() const { return connection_->CheckHealth(); }

absl::StatusOr<std::vector<v1::Dataset>> Client::ListDatasets() const {
  return TakeAll(connection_->Unary(&AnalystStub::ListDatasets, {}),
                 &v1::ListDatasetsResponse::datasets);
}

absl::StatusOr<v1::Dataset> Client::GetDataset(const std::string& name) const {
  v1::GetDatasetRequest request;
  request.set_dataset(name);
  return Take(connection_->Unary(&AnalystStub::GetDataset, request),
              &v1::GetDatasetResponse::dataset);
}

absl::StatusOr<std::vector<std::string>> Client::ListIds(const std::string& dataset) const {
  v1::ListIdsRequest request;
  request.set_dataset(dataset);
  return TakeAll(connection_->AllPages(&AnalystStub::ListIds, request), &v1::ListIdsResponse::ids);
}

absl::StatusOr<v1::Session> Client::OpenSession(const std::string& dataset,
                                                const std::string& request_id) const {
  v1::OpenSessionRequest request;
  request.set_dataset(dataset);
  request.set_request_id(OrRandom(request_id));
  return Take(connection_->Unary(&AnalystStub::OpenSession, request,
                                 {.if_unknown = "The session may be open: list the sessions."}),
              &v1::OpenSessionResponse::session);
}

absl::StatusOr<v1::Session> Client::ReuseSession(const std::string& dataset) const {
  v1::OpenSessionRequest request;
  request.set_dataset(dataset);
  request.set_reuse(true);
  return Take(connection_->Unary(&AnalystStub::OpenSession, request),
              &v1::OpenSessionResponse::session);
}

absl::StatusOr<std::vector<v1::Session>> Client::ListSessions(const std::string& dataset,
                                                              const std::string& analyst) const {
  v1::ListSessionsRequest request;
  request.set_dataset(dataset);
  request.set_analyst(analyst);
  return TakeAll(connection_->AllPages(&AnalystStub::ListSessions, request),
                 &v1::ListSessionsResponse::sessions);
}

absl::StatusOr<v1::Session> Client::GetSession(const std::string& session_id) const {
  v1::GetSessionRequest request;
  request.set_session_id(session_id);
  return Take(connection_->Unary(&AnalystStub::GetSession, request),
              &v1::GetSessionResponse::session);
}

absl::StatusOr<v1::QueryResponse> Client::Ask(const std::string& session_id,
                                              const Query& query) const {
  v1::QueryRequest request = ToRequest(session_id, query);
  request.set_request_id(OrRandom(query.request_id));
  const CallRules rules = {
      .if_unknown = absl::StrCat("The query may have been charged. Repeat it with --request-id ",
                                 request.request_id(), " and it is charged only once.")};
  return Send(*connection_, std::move(request), query.with, rules);
}

absl::StatusOr<v1::Answer> Client::AskOne(const std::string& session_id,
                                          const std::string& expression,
                                          std::optional<Expression::Range> range) const {
  return OnlyAnswer(Ask(session_id, {{{expression, range}}}));
}

absl::StatusOr<v1::Answer> Client::AskWithGuess(const std::string& session_id,
                                                const std::string& expression, double guess,
                                                std::optional<File> with) const {
  return OnlyAnswer(Ask(session_id, {{{.text = expression, .guess = guess}}, std::move(with)}));
}

absl::StatusOr<v1::QueryResponse> Client::Check(const std::string& session_id,
                                                const Query& query) const {
  v1::QueryRequest request = ToRequest(session_id, query);
  request.set_validate_only(true);
  return Send(*connection_, std::move(request), query.with, {});
}

absl::StatusOr<v1::RunResult> Client::Run(const std::string& session_id,
                                          const HostedRun& run) const {
  return SendRun(*connection_, session_id, run, /*validate_only=*/false);
}

absl::StatusOr<v1::RunResult> Client::CheckRun(const std::string& session_id,
                                               const HostedRun& run) const {
  return SendRun(*connection_, session_id, run, /*validate_only=*/true);
}

absl::StatusOr<std::vector<v1::LedgerEntry>> Client::ListAnswers(
    const std::string& session_id) const {
  v1::ListAnswersRequest request;
  request.set_session_id(session_id);
  return TakeAll(connection_->AllPages(&AnalystStub::ListAnswers, request),
                 &v1::ListAnswersResponse::entries);
}

v1::Problem ProblemIn(const absl::Status& status) {
  const auto payload = status.GetPayload("type.googleapis.com/holdout.v1.Problem");
  v1::Problem problem;
  return payload && problem.ParseFromString(std::string(*payload)) ? problem : v1::Problem();
}

std::optional<v1::Budget> RefusedBudget(const absl::Status& status) {
  const auto payload = status.GetPayload("type.googleapis.com/holdout.v1.Budget");
  v1::Budget budget;
  if (!payload || !budget.ParseFromString(std::string(*payload))) return std::nullopt;
  return budget;
}

}  // namespace holdout
