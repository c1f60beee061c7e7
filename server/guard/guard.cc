#include "server/guard/guard.h"

#include <utility>

#include "server/access/audit.h"
#include "server/access/budget.h"
#include "server/access/sessions.h"
#include "server/base/wording.h"
#include "server/guard/advice.h"
#include "server/guard/release.h"
#include "server/guard/validate.h"

namespace holdout {
namespace {

// One query on its way down the path.
class Passage {
 public:
  Passage(const Context& context, const Caller& caller, const v1::QueryRequest& request,
          const std::optional<Upload>& upload)
      : context_(context),
        caller_(caller),
        request_(request),
        digest_(RequestDigest(request, upload)),
        file_name_(upload ? Excerpt(upload->options.name(), 100) : "") {}

  absl::StatusOr<v1::QueryResponse> Run(std::optional<Upload> upload) {
    const InFlight::Place place(context_.in_flight, caller_.analyst_id, request_.session_id(),
                                request_.request_id(), request_.validate_only() ? 0 : Price());
    const auto look = [&](Transaction& transaction) { return Look(transaction); };
    RETURN_IF_ERROR(context_.store.Read(look));
    if (!replayed_ && !place.IsSafe(AnswersLeft())) {
      place.WaitForThoseAhead();
      RETURN_IF_ERROR(context_.store.Read(look));
    }
    if (replayed_) return Reply();

    ASSIGN_OR_RETURN(const auto dataset, context_.tables.Get(session_.grant.dataset_id));
    ASSIGN_OR_RETURN(const ValidQuery query, Validate(request_, std::move(upload), *dataset));
    RETURN_IF_ERROR(Admit());
    if (!request_.validate_only()) {
      ASSIGN_OR_RETURN(answers_, ScanAndRelease(request_, query, *dataset,
                                                session_.grant.terms.policy(), context_.random));
      RETURN_IF_ERROR(
          context_.store.Write([&](Transaction& transaction) { return Commit(transaction); }));
    }
    v1::QueryResponse response = Reply();
    for (const Warnings& warnings : {query.warnings, Advise(request_, query, dataset->schema)}) {
      response.mutable_warnings()->Add(warnings.begin(), warnings.end());
    }
    return response;
  }

  // Who asked, and the budget as it was last seen.
  v1::LedgerEntry Entry(v1::Event event) const {
    v1::LedgerEntry entry = NewEntry(context_, event, session_.grant.terms.dataset(), caller_.name);
    entry.set_session_id(session_.id);
    entry.set_request_id(request_.request_id());
    entry.set_with_file(file_name_);
    *entry.mutable_budget() = BudgetOf(session_);
    return entry;
  }

 private:
  int64_t Price() const { return replayed_ ? 0 : request_.expressions_size(); }

  int64_t AnswersLeft() const {
    return session_.grant.terms.policy().max_answers() - session_.answers_used;
  }

  // Reads the session, and takes the stored answers if this request has been answered already.
  absl::Status Look(Transaction& transaction) {
    ASSIGN_OR_RETURN(session_, RequireSession(transaction, caller_, request_.session_id()));
    ASSIGN_OR_RETURN(const std::optional<LedgerRecord> earlier,
                     FindAnswered(transaction, session_.id, request_.request_id()));
    if (!earlier) return session_.grant.dataset_deleted ? DatasetDeleted() : absl::OkStatus();
    if (earlier->request_digest != digest_) {
      return absl::AlreadyExistsError(absl::StrFormat(
          "Request id %s was used for another query in this session. Use a new one.",
          Quoted(request_.request_id())));
    }
    replayed_ = true;
    answers_.assign(earlier->entry.answers().begin(), earlier->entry.answers().end());
    return absl::OkStatus();
  }

  absl::Status Admit() const {
    const int64_t allowed = session_.grant.terms.policy().max_answers();
    const int64_t left = AnswersLeft();
    if (Price() <= left) return absl::OkStatus();
    const v1::Budget budget = BudgetOf(session_);
    return Refusal(
        left == 0
            ? absl::StrFormat("Session %s has used all %s (epsilon %.4g of %g, delta %g). Ask "
                              "the owner for another session.",
                              session_.id, Count(allowed, "answer"), budget.epsilon_spent(),
                              budget.epsilon(), budget.delta())
            : absl::StrFormat("The query needs %s, but session %s has %d left of %d. Send "
                              "fewer expressions.",
                              Count(Price(), "answer"), session_.id, left, allowed),
        budget);
  }

  // Trusts nothing that was read before the scan. Since then the owner may have revoked the token
  // or deleted the dataset, and only the store can say that no one else has spent the budget.
  absl::Status Commit(Transaction& transaction) {
    RETURN_IF_ERROR(Authenticate(transaction, caller_.token_hash).status());
    RETURN_IF_ERROR(Look(transaction));
    if (replayed_) return absl::OkStatus();
    RETURN_IF_ERROR(Admit());
    RETURN_IF_ERROR(ChargeSession(transaction, session_.id, Price()));
    session_.answers_used += Price();
    v1::LedgerEntry entry = Entry(v1::EVENT_ANSWERED);
    entry.mutable_answers()->Add(answers_.begin(), answers_.end());
    return AppendToLedger(transaction, entry, digest_);
  }

  v1::QueryResponse Reply() const {
    v1::QueryResponse response;
    if (!request_.validate_only())
      response.mutable_answers()->Add(answers_.begin(), answers_.end());
    response.set_guarantee(v1::GUARANTEE_NONE);
    *response.mutable_budget() = BudgetOf(session_);
    response.set_price(Price());
    response.set_request_id(request_.request_id());
    response.set_replayed(replayed_);
    return response;
  }

  const Context& context_;
  const Caller& caller_;
  const v1::QueryRequest& request_;
  const std::string digest_;
  const std::string file_name_;
  SessionRecord session_;
  std::vector<v1::Answer> answers_;
  bool replayed_ = false;
};

}  // namespace

absl::StatusOr<v1::QueryResponse> AnswerQuery(const Context& context, const Caller& caller,
                                              const v1::QueryRequest& request,
                                              std::optional<Upload> upload) {
  RETURN_IF_ERROR(RequireAnalyst(caller));
  RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  Passage passage(context, caller, request, upload);
  absl::StatusOr<v1::QueryResponse> response = passage.Run(std::move(upload));
  if (request.validate_only() || !absl::IsResourceExhausted(response.status())) return response;
  return NoteIfRefused(context, passage.Entry(v1::EVENT_REFUSED), response.status());
}

}  // namespace holdout
