#include "server/guard/path.h"

#include "server/access/audit.h"
#include "server/access/budget.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

// One question on its way down the path.
class Passage {
 public:
  Passage(const Context& context, const Caller& caller, const Envelope& envelope,
          Question& question)
      : context_(context), caller_(caller), envelope_(envelope), question_(question) {}

  absl::Status Run() {
    const InFlight::Place place(context_.in_flight, caller_.analyst_id, envelope_.line,
                                envelope_.request_id,
                                envelope_.validate_only ? 0 : envelope_.most_answers);
    if (envelope_.in_turn) place.WaitForThoseAhead();
    const auto look = [&](Transaction& transaction) { return Look(transaction); };
    RETURN_IF_ERROR(context_.store.Read(look));
    if (!envelope_.in_turn && !earlier_ && !place.IsSafe(AnswersLeft())) {
      place.WaitForThoseAhead();
      RETURN_IF_ERROR(context_.store.Read(look));
    }
    if (earlier_) return absl::OkStatus();

    ASSIGN_OR_RETURN(const auto dataset, context_.tables.Get(session_.grant.dataset_id));
    RETURN_IF_ERROR(question_.Validate(*dataset));
    if (question_.Price() == 0) return absl::OkStatus();
    RETURN_IF_ERROR(Admit());
    if (envelope_.validate_only) return absl::OkStatus();
    RETURN_IF_ERROR(question_.Release(*dataset, session_.grant.terms.policy()));
    return context_.store.Write([&](Transaction& transaction) { return Commit(transaction); });
  }

  Passed Result() const { return {session_, earlier_}; }

  // Who asked, and the budget as it was last seen.
  v1::LedgerEntry Entry(v1::Event event) const {
    v1::LedgerEntry entry = NewEntry(context_, event, session_.grant.terms.dataset(), caller_.name);
    entry.set_session_id(session_.id);
    entry.set_request_id(envelope_.request_id);
    entry.set_with_file(Excerpt(envelope_.file_name, 100));
    *entry.mutable_budget() = BudgetOf(session_);
    return entry;
  }

 private:
  int64_t AnswersLeft() const {
    return session_.grant.terms.policy().max_answers() - session_.answers_used;
  }

  // Reads the session, and the stored entry if this request has been answered already.
  absl::Status Look(Transaction& transaction) {
    ASSIGN_OR_RETURN(session_, question_.Locate(transaction));
    ASSIGN_OR_RETURN(const std::optional<LedgerRecord> earlier,
                     FindAnswered(transaction, session_.id, envelope_.request_id));
    if (!earlier) return session_.grant.dataset_deleted ? DatasetDeleted() : absl::OkStatus();
    if (earlier->request_digest != envelope_.digest) {
      return absl::AlreadyExistsError(absl::StrFormat(
          "Request id %s was used for another query in this session. Use a new one.",
          Quoted(envelope_.request_id)));
    }
    earlier_ = earlier->entry;
    return absl::OkStatus();
  }

  absl::Status Admit() const {
    RETURN_IF_ERROR(question_.Admit());
    const int64_t left = AnswersLeft();
    if (question_.Price() <= left) return absl::OkStatus();
    const int64_t allowed = session_.grant.terms.policy().max_answers();
    const v1::Budget budget = BudgetOf(session_);
    return Refusal(
        left == 0
            ? absl::StrFormat("Session %s has used all %s (epsilon %.4g of %g, delta %g). Ask the "
                              "owner for another session.",
                              session_.id, Count(allowed, "answer"), budget.epsilon_spent(),
                              budget.epsilon(), budget.delta())
            : absl::StrFormat(
                  "The query needs %s, but session %s has %d left of %d. Send fewer expressions.",
                  Count(question_.Price(), "answer"), session_.id, left, allowed),
        budget);
  }

  // Trusts nothing that was read before the scan. Since then the owner may have revoked the token
  // or deleted the dataset, and only the store can say that no one else has spent the budget.
  absl::Status Commit(Transaction& transaction) {
    RETURN_IF_ERROR(Authenticate(transaction, caller_.token_hash).status());
    const int64_t used_before = session_.answers_used;
    RETURN_IF_ERROR(Look(transaction));
    if (earlier_) return absl::OkStatus();
    RETURN_IF_ERROR(Admit());
    if (envelope_.in_turn && session_.answers_used != used_before) {
      return absl::UnavailableError("Another request of this session came between. Send it again.");
    }
    RETURN_IF_ERROR(ChargeSession(transaction, session_.id, question_.Price()));
    session_.answers_used += question_.Price();
    v1::LedgerEntry entry = Entry(v1::EVENT_ANSWERED);
    RETURN_IF_ERROR(question_.Record(transaction, entry));
    return AppendToLedger(transaction, entry, envelope_.digest);
  }

  const Context& context_;
  const Caller& caller_;
  const Envelope& envelope_;
  Question& question_;
  SessionRecord session_;
  std::optional<v1::LedgerEntry> earlier_;
};

}  // namespace

absl::StatusOr<Passed> Pass(const Context& context, const Caller& caller, const Envelope& envelope,
                            Question& question) {
  RETURN_IF_ERROR(CheckRequestId(envelope.request_id));
  Passage passage(context, caller, envelope, question);
  const absl::Status status = passage.Run();
  if (status.ok()) return passage.Result();
  if (envelope.validate_only || !absl::IsResourceExhausted(status)) return status;
  return NoteIfRefused(context, passage.Entry(v1::EVENT_REFUSED), status);
}

}  // namespace holdout
