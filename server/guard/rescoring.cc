#include "server/guard/rescoring.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "server/access/budget.h"
#include "server/access/entries.h"
#include "server/guard/door.h"
#include "server/guard/release.h"
#include "server/store/rescorings.h"

namespace holdout {
namespace {

Measured AsMeasured(const v1::Measurement& stored) {
  std::vector<ExactScores> exact(stored.private_scores_size());
  for (int i = 0; i < stored.private_scores_size(); ++i)
    exact[i] = {stored.exact_public_scores(i), stored.private_scores(i)};
  exact.at(0).errors = stored.private_errors();
  return {{stored.answers().begin(), stored.answers().end()}, Secret(std::move(exact))};
}

// It has no reply and no charge: what it measures stays encrypted until ReleaseRemeasured.
class Remeasuring final : public Passage<std::monostate> {
 public:
  Remeasuring(const Context& context, const Caller& caller, const Remeasurement& request)
      : Passage(context, caller), request_(request) {}

 private:
  absl::Status Admit(Transaction& transaction) override {
    ASSIGN_OR_RETURN(const Secret<Remeasured> stored, RemeasuredOf(transaction, request_.team_id));
    so_far_ = Reveal(stored);
    answers_before_ = so_far_.memory.used.answers;
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<std::string>> Compute() override {
    const v1::Competition& competition = request_.competition.description;
    const Terms terms = {TeamPolicyOf(competition.rules()), ScoringOf(competition)};
    auto& done = *so_far_.measurements.mutable_submissions();
    for (const NumberedPredictions& submission : request_.submissions) {
      if (absl::c_any_of(done,
                         [&](const auto& each) { return each.number() == submission.number; }))
        continue;
      const Work work =
          Predictions{&submission.predictions, done.empty() ? 0 : terms.scoring->once()};
      ASSIGN_OR_RETURN(const Measured measured, Measure(work, terms, Reveal(request_.mended.cells),
                                                        so_far_.memory, context().noise));
      v1::Measurement& stored = *done.Add();
      stored.set_number(submission.number);
      stored.set_private_errors(Reveal(measured.exact)[0].errors);
      stored.mutable_answers()->Add(measured.answers.begin(), measured.answers.end());
      for (const ExactScores& exact : Reveal(measured.exact)) {
        stored.add_exact_public_scores(exact.on_public);
        stored.add_private_scores(exact.on_private);
      }
    }
    return DatasetScope(request_.competition.id);
  }

  // If another request has got further, or has replaced the solution, this work is dropped.
  absl::Status AdmitAgain(Transaction& transaction) override {
    const int64_t version = request_.mended.version;
    ASSIGN_OR_RETURN(const auto rescoring, FindRescoring(transaction, request_.competition.id));
    ASSIGN_OR_RETURN(const DatasetRecord dataset,
                     DatasetById(transaction, request_.competition.id));
    ASSIGN_OR_RETURN(const Secret<Remeasured> now, RemeasuredOf(transaction, request_.team_id));
    overtaken_ = !rescoring || rescoring->version != version || dataset.rows_file == version ||
                 Reveal(now).memory.used.answers != answers_before_;
    return absl::OkStatus();
  }

  absl::StatusOr<int64_t> Commit(Transaction& transaction) override {
    if (!overtaken_)
      RETURN_IF_ERROR(SaveRemeasured(transaction, request_.team_id, Secret(so_far_)));
    return 0;
  }

  absl::StatusOr<std::monostate> TakeReply() override { return std::monostate(); }

  const Remeasurement& request_;
  Remeasured so_far_;
  int64_t answers_before_ = 0;
  bool overtaken_ = false;
};

}  // namespace

absl::StatusOr<std::map<int64_t, ExactScores>> RemeasuredForTheOwner(Transaction& transaction,
                                                                     const Caller& caller,
                                                                     int64_t team_id) {
  RETURN_IF_ERROR(RequireTheOwner(caller));
  ASSIGN_OR_RETURN(const Secret<Remeasured> stored, RemeasuredOf(transaction, team_id));
  std::map<int64_t, ExactScores> scores;
  for (const v1::Measurement& each : Reveal(stored).measurements.submissions())
    scores[each.number()] = {each.exact_public_scores(0), each.private_scores(0)};
  return scores;
}

absl::Status Remeasure(const Context& context, const Caller& caller, const Remeasurement& request) {
  return Remeasuring(context, caller, request).Pass().status();
}

absl::Status ReleaseRemeasured(
    const Context& context, Transaction& transaction, int64_t team_id,
    absl::FunctionRef<void(int64_t number, Measured measured, v1::LedgerEntry& entry)> record) {
  ASSIGN_OR_RETURN(const Secret<Remeasured> stored, RemeasuredOf(transaction, team_id));
  const Memory& memory = Reveal(stored).memory;
  ASSIGN_OR_RETURN(SessionRecord session, TeamSession(transaction, team_id));
  if (session.used.answers + memory.used.answers > 0)
    RETURN_IF_ERROR(SaveMechanismState(transaction, session.id, Secret(memory.state)));
  if (memory.used.answers == 0) return absl::OkStatus();
  if (memory.used.answers > AnswersLeft(session))
    return absl::InternalError("A team's grant has no room for its new scores.");
  RETURN_IF_ERROR(Charge(transaction, memory.used, session));
  const v1::Grant& terms = session.grant.terms;
  v1::LedgerEntry entry = NewEntry(context, v1::EVENT_RESCORED, terms.dataset(), terms.analyst());
  entry.set_session_id(session.id);
  entry.set_price(memory.used.answers);
  *entry.mutable_budget() = BudgetOf(session);
  for (const v1::Measurement& each : Reveal(stored).measurements.submissions())
    record(each.number(), AsMeasured(each), entry);
  return AppendToLedger(transaction, entry);
}

}  // namespace holdout
