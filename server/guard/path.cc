#include "server/guard/path.h"

#include <algorithm>

#include "server/access/budget.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/base/problem.h"
#include "server/base/wording.h"
#include "server/guard/door.h"
#include "server/guard/release.h"
#include "server/monitor/metrics.h"
#include "server/store/competitions.h"

namespace holdout {
namespace {

// A scan of more operations on cells than this takes longer than a sync.
constexpr double kQuickWork = 1e6;

absl::Status OverBudget(const SessionRecord& session, int64_t price) {
  const Policy& policy = session.grant.policy;
  const v1::Budget budget = BudgetOf(session);
  if (budget.answers_left() > 0) {
    return Refusal(
        absl::StrFormat("The query needs %s, but session %s has %d left of %d. Ask for less.",
                        Count(price, "answer"), session.id, budget.answers_left(),
                        *policy.max_answers),
        budget);
  }
  std::string message = absl::StrFormat("Session %s has used all %s", session.id,
                                        budget.answers_used() < policy.max_answers
                                            ? Count(budget.corrections_used(), "correction")
                                            : Count(budget.answers_used(), "answer"));
  if (policy.HasModel()) {
    message += ". An analyst model allows no second session on these rows.";
  } else if (budget.has_epsilon()) {
    absl::StrAppendFormat(&message,
                          " (epsilon %.4g of %g, delta %g). Ask the owner for another session.",
                          budget.epsilon_spent(), budget.epsilon(), budget.delta());
  } else {
    message += ". Its mechanism allows no second session on these rows.";
  }
  return Refusal(message, budget);
}

// One request on its way down the path.
class Request final : public Passage<Receipt> {
 public:
  Request(const Context& context, const Caller& caller, const RequestHeader& header,
          Question& question)
      : Passage(context, caller),
        header_(header),
        question_(question),
        place_(context.queues, caller.analyst_id, header.session_key, header.request_id,
               header.validate_only ? 0 : header.most_answers) {}

 private:
  absl::StatusOr<std::optional<std::string>> Compute() override {
    if (!receipt_.replayed && !place_.WasFirst() &&
        (InTurn() || !place_.IsSafe(AnswersLeft(receipt_.session)))) {
      RETURN_IF_ERROR(context().store.BeforeSlowWork());
      place_.WaitForThoseAhead();
      RETURN_IF_ERROR(context().store.Read([&](Transaction& each) { return Admit(each); }));
    }
    if (receipt_.replayed) return std::nullopt;

    const int64_t dataset_id = receipt_.session.grant.dataset_id;
    ASSIGN_OR_RETURN(const auto dataset, context().tables.Get(dataset_id, terms_.solution_version));
    if (dataset->version != terms_.solution_version) return PolicyChanged();
    ASSIGN_OR_RETURN(const Work work, question_.Validate(*dataset));
    const auto* means = std::get_if<Means>(&work);
    if (means == nullptr || WorkOf(*means, dataset->rows) > kQuickWork)
      RETURN_IF_ERROR(context().store.BeforeSlowWork());
    receipt_.price = InWholeRounds(AnswersIn(work, terms_));
    if (receipt_.price > 0) RETURN_IF_ERROR(CheckPrice());
    if (receipt_.price == 0 || header_.validate_only) return std::nullopt;
    // A table's price can change with what is published, so its retry could not be free.
    const bool may_stop = means != nullptr && means->partition == nullptr && MayBeAbandoned();
    if (may_stop && caller().has_left()) return Abandoned();

    after_ = before_ = {receipt_.session.used, Reveal(state_)};
    ASSIGN_OR_RETURN(measured_, Measure(work, terms_, Reveal(dataset->cells), after_,
                                        context().noise, may_stop ? caller().has_left : nullptr));
    RETURN_IF_ERROR(question_.BeforeCommit());
    return terms_.scoring ? DatasetScope(dataset_id) : receipt_.session.id;
  }

  absl::StatusOr<Receipt> TakeReply() override {
    if (measured_.stopped) return Abandoned();
    return std::move(receipt_);
  }

  std::optional<v1::LedgerEntry> EntryOfRefusal() const override {
    return header_.validate_only ? std::nullopt : std::optional(NewEntry(v1::EVENT_REFUSED));
  }

  // Who asked, and what the session has used.
  v1::LedgerEntry NewEntry(v1::Event event) const {
    const SessionRecord& session = receipt_.session;
    v1::LedgerEntry entry =
        holdout::NewEntry(context(), event, session.grant.terms.dataset(), caller().name);
    entry.set_dataset_id(session.grant.dataset_id);
    entry.set_session_id(session.id);
    entry.set_request_id(header_.request_id);
    entry.set_file_name(Excerpt(header_.file_name, 100));
    *entry.mutable_budget() = BudgetOf(session);
    return entry;
  }

  // Reads the session and its terms, and the stored entry if this request has been answered
  // already.
  absl::Status Admit(Transaction& transaction) override {
    read_in_ = transaction.number();
    ASSIGN_OR_RETURN(receipt_.session, question_.FindSession(transaction));
    const SessionRecord& session = receipt_.session;
    ASSIGN_OR_RETURN(std::optional<LedgerRecord> earlier,
                     FindRequest(transaction, session.id, header_.request_id, header_.digest));
    if (earlier && earlier->request_digest != header_.digest)
      return RequestIdReused(header_.request_id);
    if (earlier && earlier->entry.event() == v1::EVENT_ABANDONED) {
      paid_ = earlier->entry.budget();
    } else if (earlier) {
      receipt_ = {session, std::move(earlier->entry), /*replayed=*/true};
      return absl::OkStatus();
    }
    if (session.grant.dataset_deleted) return DatasetDeleted();
    terms_ = {session.grant.policy};
    if (caller().competition_id != 0) {
      ASSIGN_OR_RETURN(const auto competition,
                       FindCompetition(transaction, session.grant.terms.dataset()));
      terms_ = {TeamPolicyOf(competition.value().description.rules()),
                ScoringOf(competition->description), competition->description.solution_version()};
    }
    if (terms_.policy.mechanism->Memorizes() != Remembers::kNothing) {
      ASSIGN_OR_RETURN(state_, MechanismState(transaction, session.id));
    }
    return absl::OkStatus();
  }

  // Whether it depends on the session's earlier requests, and so waits for them. A model's round
  // and a submission cost more than their places in the queue allow for.
  bool InTurn() const {
    return terms_.policy.mechanism->Memorizes() != Remembers::kNothing ||
           terms_.policy.HasModel() || terms_.scoring;
  }

  // A scan that is stopped is paid for, or it could be timed again and again. Its retry is free,
  // and so is not stopped. That suits only answers of plain noise, whose order does not matter.
  bool MayBeAbandoned() const {
    const Mechanism& mechanism = *terms_.policy.mechanism;
    return caller().has_left && !paid_ && !InTurn() && mechanism.Cost() &&
           !mechanism.Takes(Option::kGuess);
  }

  static absl::Status Abandoned() { return absl::CancelledError("The client gave up."); }

  int64_t InWholeRounds(int64_t answers) const {
    const int64_t dim = terms_.policy.Dim();
    return (answers + dim - 1) / dim * dim;
  }

  absl::Status CheckPrice() const {
    RETURN_IF_ERROR(question_.CheckLimits());
    const SessionRecord& session = receipt_.session;
    return paid_ || receipt_.price <= AnswersLeft(session) ? absl::OkStatus()
                                                           : OverBudget(session, receipt_.price);
  }

  // Since the first time the owner may have deleted the dataset or changed the terms, and only the
  // store can say that no one else has spent the budget.
  absl::Status AdmitAgain(Transaction& transaction) override {
    if (read_in_ == transaction.number()) return absl::OkStatus();
    const int64_t used_before = receipt_.session.used.answers;
    const std::string policy_before = receipt_.session.grant.terms.policy().SerializeAsString();
    const int64_t version_before = terms_.solution_version;
    RETURN_IF_ERROR(Admit(transaction));
    if (receipt_.replayed) return absl::OkStatus();
    if (receipt_.session.grant.terms.policy().SerializeAsString() != policy_before ||
        terms_.solution_version != version_before)
      return PolicyChanged();
    if (InTurn() &&
        (receipt_.session.used.answers != used_before || Reveal(state_) != before_.state))
      return absl::UnavailableError("Another request of this session came between. Send it again.");
    return CheckPrice();
  }

  // The charge is what the mechanism counted or, for a scan that was stopped, would have.
  absl::StatusOr<int64_t> Commit(Transaction& transaction) override {
    const bool stopped = measured_.stopped;
    if (receipt_.replayed || (stopped && paid_)) return 0;
    if (!stopped) receipt_.price = InWholeRounds(after_.used.answers - before_.used.answers);
    const Usage charge = {receipt_.price, after_.used.corrections - before_.used.corrections};
    if (!paid_) RETURN_IF_ERROR(Charge(transaction, charge, receipt_.session));
    if (after_.state != before_.state)
      RETURN_IF_ERROR(SaveMechanismState(transaction, receipt_.session.id, Secret(after_.state)));

    v1::LedgerEntry& entry = receipt_.entry;
    entry = NewEntry(stopped ? v1::EVENT_ABANDONED : v1::EVENT_ANSWERED);
    if (!stopped) RETURN_IF_ERROR(question_.Record(transaction, measured_, entry));
    paid_ ? entry.mutable_budget()->CopyFrom(*paid_) : entry.set_price(charge.answers);
    RETURN_IF_ERROR(AppendToLedger(transaction, entry, header_.digest));
    return entry.price();
  }

  const RequestHeader& header_;
  Question& question_;
  const SessionQueues::Place place_;
  int64_t read_in_ = 0;  // The transaction that read the next three.
  Receipt receipt_;
  Terms terms_;
  Secret<State> state_;
  // After the charge for this request, if it was abandoned before.
  std::optional<v1::Budget> paid_;

  Memory before_;
  Memory after_;
  Measured measured_;
};

}  // namespace

absl::Status PolicyChanged() {
  return absl::UnavailableError("The owner has just changed the terms. Send the request again.");
}

absl::StatusOr<Receipt> AnswerQuestion(const Context& context, const Caller& caller,
                                       const RequestHeader& header, Question& question) {
  RETURN_IF_ERROR(CheckRequestId(header.request_id));
  return Request(context, caller, header, question).Pass();
}

}  // namespace holdout
