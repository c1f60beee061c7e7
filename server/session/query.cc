#include "server/session/query.h"

#include <algorithm>
#include <utility>

#include "server/access/admission.h"
#include "server/access/budget.h"
#include "server/access/sessions.h"
#include "server/base/wording.h"
#include "server/guard/path.h"
#include "server/mechanism/advice.h"
#include "server/mechanism/width.h"
#include "server/question/advice.h"
#include "server/question/digest.h"
#include "server/question/note.h"
#include "server/question/requirement.h"
#include "server/session/estimates.h"
#include "server/session/quantiles.h"
#include "server/store/analysts.h"
#include "server/store/datasets.h"
#include "server/store/ledger.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// Compiling more than this takes longer than a sync.
constexpr size_t kQuickRequestBytes = 2000;

absl::Status CheckFitsModel(const v1::QueryRequest& request, const Policy& policy) {
  if (AwaitsARun(policy)) {
    return absl::FailedPreconditionError(
        "This session rounds its answers, which is safe only for an analyst that forgets. It "
        "allows one progressive ⟦Run⟧, and no queries.");
  }
  if (policy.HasModel() && request.expressions_size() > policy.Dim()) {
    return Invalid("Under this session's model a query is one round of at most %s, not %d.",
                   Count(policy.Dim(), "expression"), request.expressions_size());
  }
  return absl::OkStatus();
}

class QueryQuestion final : public Question {
 public:
  QueryQuestion(const Context& context, const Caller& caller, const v1::QueryRequest& request,
                std::optional<Upload> upload)
      : context_(context),
        caller_(caller),
        request_(request),
        upload_(std::move(upload)),
        holds_(upload_ ? Holds::kOwnColumns : Holds::kIds) {}

  absl::StatusOr<SessionRecord> FindSession(Transaction& transaction) override {
    ASSIGN_OR_RETURN(SessionRecord session,
                     RequireSession(transaction, caller_, request_.session_id()));
    policy_ = session.grant.policy;
    used_ = session.used;
    dataset_id_ = session.grant.dataset_id;
    return session;
  }

  absl::StatusOr<Work> Validate(const SecretTable& dataset) override {
    if (!dataset.ids) holds_ = Holds::kNothing;
    RETURN_IF_ERROR(CheckFitsModel(request_, policy_));
    if ((request_.expressions().empty() && !request_.count()) ||
        request_.expressions_size() > kMaxExpressions)
      return Invalid("A query has 1 to %d expressions, not %d.", kMaxExpressions,
                     request_.expressions_size());
    rows_ = dataset.rows;
    query_.published = [this] { return Published(); };
    query_.hold = caller_.hold;
    if (!request_.quantiles().empty()) {
      ASSIGN_OR_RETURN(quantiles_,
                       Quantiles::Plan(request_, std::move(upload_), dataset, policy_, query_));
      return quantiles_->WorkOn(query_);
    }
    if (NeedsEstimates(request_)) {
      ASSIGN_OR_RETURN(estimates_,
                       Estimates::Plan(request_, std::move(upload_), dataset, policy_, query_));
    } else {
      if (upload_) {
        ASSIGN_OR_RETURN(query_.own, ReadOwnColumns(*std::move(upload_), dataset, query_.warnings));
      }
      RETURN_IF_ERROR(ValidateExpressions(request_.expressions(), dataset, policy_, used_, query_));
    }
    const Means means =
        estimates_ ? estimates_->WorkOn(query_)
                   : Means{&query_.programs, query_.own ? &*query_.own : nullptr, query_.guesses};
    RETURN_IF_ERROR(CheckWork(WorkOf(means, dataset.rows)));
    return means;
  }

  absl::Status CheckLimits() const override { return absl::OkStatus(); }

  absl::Status Record(Transaction& /*transaction*/, Measured measured,
                      v1::LedgerEntry& entry) const override {
    for (v1::Answer& answer : measured.answers) *entry.add_answers() = std::move(answer);
    if (estimates_ || quantiles_) {
      estimates_ ? estimates_->AddTo(entry) : quantiles_->AddTo(entry);
      return absl::OkStatus();
    }
    for (int i = 0; i < entry.answers_size(); ++i) {
      v1::Answer& answer = *entry.mutable_answers(i);
      answer.set_expression(request_.expressions(i).text());
      answer.set_clamped(query_.clamping[i].low || query_.clamping[i].high);
      Judge(request_.expressions(i), answer);
    }
    return absl::OkStatus();
  }

  v1::QueryResponse Reply(Receipt receipt) {
    const Policy& policy = receipt.session.grant.policy;
    const bool estimated = !receipt.entry.estimates().empty();
    v1::QueryResponse response;
    if (!request_.validate_only())
      response.mutable_answers()->Swap(estimated ? receipt.entry.mutable_estimates()
                                                 : receipt.entry.mutable_answers());
    if (!request_.validate_only() && !estimated)
      response.set_unanswered(request_.expressions_size() - response.answers_size());
    response.set_price(receipt.price);
    *response.mutable_budget() = BudgetOf(receipt.session);
    response.set_request_id(request_.request_id());
    response.set_replayed(receipt.replayed);
    AdviseOnAnswers(response.answers(), query_.clamping, query_.warnings);
    if (estimates_) estimates_->Advise(response.answers(), query_.warnings);
    response.mutable_warnings()->Add(query_.warnings.begin(), query_.warnings.end());
    for (std::string& column : ColumnsOfATable(request_)) response.add_by(std::move(column));
    if (request_.validate_only())
      Forecast(Expected(policy), policy, rows_, request_.has_spend() ? request_.spend() : 1,
               response);

    v1::Guarantee weakest =
        response.answers().empty() && !policy.half_width ? v1::GUARANTEE_NONE : GuaranteeOf(policy);
    for (const v1::Answer& answer : response.answers())
      weakest = std::min(weakest, answer.guarantee());
    response.set_guarantee(weakest);
    response.set_confidence(*policy.confidence);
    response.set_joint_confidence(JointConfidence(policy));
    response.set_note(NoteOn(weakest, policy, holds_) + NoteOnValues(response.answers()) +
                      (NeedsEstimates(request_) ? kNoteOnEstimates : ""));
    return response;
  }

 private:
  absl::StatusOr<const v1::Dataset*> Published() {
    if (!published_) {
      ASSIGN_OR_RETURN(published_, context_.store.Read([&](Transaction& transaction) {
        return DatasetById(transaction, dataset_id_);
      }));
    }
    return &published_->description;
  }

  std::vector<Expectation> Expected(const Policy& policy) const {
    if (estimates_) return estimates_->Expect(policy, query_);
    std::vector<Expectation> all;
    for (size_t i = 0; !quantiles_ && AddsNoiseToEach(policy) && i < query_.programs.size(); ++i) {
      const double width = query_.programs[i].range.high - query_.programs[i].range.low;
      all.push_back({request_.expressions(static_cast<int>(i)).text(),
                     width * NoiseOfACell(policy, {}), 0, width * kUsefulSigma});
    }
    return all;
  }

  const Context& context_;
  const Caller& caller_;
  const v1::QueryRequest& request_;
  std::optional<Upload> upload_;
  Holds holds_;  // A replay reads no table, and so takes it that there are ids.

  Policy policy_;  // As last found.
  Usage used_;

  ValidQuery query_;  // Once valid.
  std::optional<Estimates> estimates_;
  std::optional<Quantiles> quantiles_;
  int64_t rows_ = 0;
  int64_t dataset_id_ = 0;
  std::optional<DatasetRecord> published_;
};

std::string DigestOf(const v1::QueryRequest& request, const std::optional<Upload>& upload) {
  RequestDigest digest;
  for (const v1::Expression& expression : request.expressions()) digest.Add(expression);
  digest.Add(upload);
  if (!NeedsEstimates(request)) return digest.Finish();
  digest.Add("where", request.where());
  digest.Add("by", request.by());
  digest.Add("target", request.target());
  for (const std::string& segment : request.segments()) digest.Add("segment", segment);
  for (const std::string& label : request.labels()) digest.Add("label", label);
  for (const std::string& column : request.then_by()) digest.Add("then by", column);
  for (const double quantile : request.quantiles()) digest.AddNumber("quantile", quantile);
  if (request.count()) digest.Add("count", 1);
  if (request.has_spend()) digest.Add("spend", request.spend());
  if (request.has_clip()) digest.AddNumber("clip", request.clip());
  if (request.has_error_cap()) digest.AddNumber("error cap", request.error_cap());
  return digest.Finish();
}

bool IsSlow(const v1::QueryRequest& request) {
  return request.ByteSizeLong() > kQuickRequestBytes || NeedsEstimates(request);
}

// The reads with which a small query starts. What they find is not used.
void Rehearse(Transaction& transaction, const std::string& token_hash,
              const v1::QueryRequest& request) {
  FindAnalystByToken(transaction, token_hash).IgnoreError();
  // A database in another encoding could refuse a stranger's text, and with it the whole group.
  if (IsSlow(request) || !IsAscii(request.session_id()) || !IsAscii(request.request_id())) return;
  FindSession(transaction, request.session_id()).IgnoreError();
  FindRequest(transaction, request.session_id(), request.request_id(),
              DigestOf(request, std::nullopt))
      .IgnoreError();
}

}  // namespace

absl::StatusOr<v1::QueryResponse> AnswerQuery(const Context& context, const Caller& caller,
                                              const v1::QueryRequest& request,
                                              std::optional<Upload> upload) {
  RETURN_IF_ERROR(RequireAnalyst(caller));
  if (IsSlow(request)) RETURN_IF_ERROR(context.store.BeforeSlowWork());
  const RequestHeader header = {
      .session_key = request.session_id(),
      .most_answers = NeedsEstimates(request) ? kMaxExpressions : request.expressions_size(),
      .validate_only = request.validate_only(),
      .request_id = request.request_id(),
      .digest = DigestOf(request, upload),
      .file_name = upload ? upload->options.name() : ""};
  QueryQuestion question(context, caller, request, std::move(upload));
  ASSIGN_OR_RETURN(Receipt receipt, AnswerQuestion(context, caller, header, question));
  return question.Reply(std::move(receipt));
}

void AnswerQuerySoon(const Context& context, GroupCommit& groups, std::string authorization,
                     const v1::QueryRequest& request, std::function<bool()> has_left,
                     std::function<void(absl::StatusOr<v1::QueryResponse>)> reply) {
  // Whose token it is must wait for the store, but a flood of any one is turned away here.
  const absl::StatusOr<std::string> hash = HashOfBearer(authorization);
  auto ticket = hash.ok() ? context.gate.Enter(*hash, context.now()) : hash.status();
  if (!ticket.ok()) return reply(ticket.status());
  groups.Run<v1::QueryResponse>(
      request.session_id(),
      [&request, hash = *hash](Transaction& transaction) { Rehearse(transaction, hash, request); },
      [&context, &request, authorization = std::move(authorization), has_left = std::move(has_left),
       held = std::shared_ptr<Gate::Ticket>(*std::move(ticket)),
       call = std::optional<AdmittedCall>()]() mutable -> absl::StatusOr<v1::QueryResponse> {
        if (call) {  // It is being run again, because it is slow.
          held.reset();
          call->caller.has_left = has_left;
          RETURN_IF_ERROR(call->ticket->WaitToWork(static_cast<int64_t>(request.ByteSizeLong())));
        } else {
          ASSIGN_OR_RETURN(call, AdmitCall(context, authorization, Allow::kAnalysts));
        }
        return AnswerQuery(context, call->caller, request);
      },
      std::move(reply));
}

}  // namespace holdout
