#include "server/natural/run.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/budget.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/sessions.h"
#include "server/access/upload.h"
#include "server/base/wording.h"
#include "server/guard/path.h"
#include "server/mechanism/width.h"
#include "server/natural/hosted.h"
#include "server/natural/regression.h"
#include "server/natural/run_digest.h"
#include "server/natural/truncated.h"
#include "server/question/advice.h"
#include "server/question/note.h"
#include "server/store/datasets.h"
#include "server/system/crypto.h"

namespace holdout {
namespace {

constexpr size_t kMaxRunIdLength = 100;  // A batch's request id adds its first round.

using Answers = google::protobuf::RepeatedPtrField<v1::Answer>;

std::vector<double> Entries(const Eigen::VectorXd& state) { return {state.begin(), state.end()}; }

// The values of one round's answers, which start at `first`.
Eigen::VectorXd ValuesOf(const Answers& answers, int first, int count) {
  Eigen::VectorXd values(count);
  for (int i = 0; i < count; ++i) values[i] = answers[first + i].value();
  return values;
}

// Some rounds of a run, or its scores, as one question.
class Batch final : public Question {
 public:
  Batch(const Caller& caller, const v1::RunRequest& request, const ValidRun& run,
        const TruncatedAnalyst& analyst, int64_t paid)
      : caller_(caller),
        request_(request),
        run_(run),
        analyst_(analyst),
        paid_(paid),
        asking_(analyst.done() ? run.scores : run.queries),
        rounds_(analyst.done()
                    ? 1
                    : std::min(run.batch_rounds, run.plan.last_round() - analyst.round() + 1)) {}

  int64_t answers() const { return rounds_ * asking_.expressions.size(); }

  absl::StatusOr<SessionRecord> FindSession(Transaction& transaction) override {
    ASSIGN_OR_RETURN(session_, RequireSession(transaction, caller_, request_.session_id()));
    return session_;
  }

  // The guard moves a copy of the analyst, so that nothing is left of answers that do not commit.
  absl::StatusOr<Work> Validate(const SecretTable& /*dataset*/) override {
    return Rounds{
        {&asking_.programs, run_.own ? &*run_.own : nullptr},
        rounds_,
        Entries(analyst_.state()),
        [analyst = analyst_](std::span<const double> values) mutable {
          analyst.Take(Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values)));
          return Entries(analyst.state());
        },
        FromProto(run_.plan.model()),
        run_.plan.price()};
  }

  absl::Status CheckLimits() const override {
    const bool progressive = run_.system.kind == v1::MODEL_KIND_PROGRESSIVE;
    if (paid_ == 0 &&
        session_.grant.terms.policy().SerializeAsString() != run_.granted.SerializeAsString())
      return PolicyChanged();
    const v1::Budget budget = BudgetOf(session_);
    if (progressive && session_.used.answers != paid_) {
      return Refusal(absl::StrFormat("Session %s has had its one progressive run. Whoever has read "
                                     "that no longer forgets, so a second would not be certified. "
                                     "Repeat the first with its request id to read or finish it.",
                                     session_.id),
                     budget);
    }
    const int64_t needed = run_.plan.price() - paid_;
    if (needed <= budget.answers_left()) return absl::OkStatus();
    return Refusal(absl::StrFormat(
                       "The run has a depth of %d and needs %s%s, but session %s has %d left. %s, "
                       "or ask the owner to replace the grant with one of ⟦max_answers⟧ %d. "
                       "⟦MakePlan⟧ shows the interval that so many would give.",
                       run_.plan.model().depth(), Count(needed, "answer"), paid_ > 0 ? " more" : "",
                       session_.id, budget.answers_left(),
                       progressive ? "Use fewer rounds" : "Use a larger resolution or fewer rounds",
                       run_.plan.price()),
                   budget);
  }

  absl::Status Record(Transaction& /*transaction*/, Measured measured,
                      v1::LedgerEntry& entry) const override {
    for (v1::Answer& answer : measured.answers) {
      answer.set_expression(
          asking_.expressions[entry.answers_size() % asking_.expressions.size()].text());
      *entry.add_answers() = std::move(answer);
    }
    entry.set_first_round(analyst_.round());
    if (paid_ == 0) *entry.mutable_hosted_analyst() = request_.hosted_analyst();
    return absl::OkStatus();
  }

 private:
  const Caller& caller_;
  const v1::RunRequest& request_;
  const ValidRun& run_;
  const TruncatedAnalyst& analyst_;
  int64_t paid_;  // By the run's earlier batches.
  const Asking& asking_;
  int64_t rounds_;
  SessionRecord session_;
};

// A run between its batches. It moves on by committed answers alone, whether new or replayed.
class Runner {
 public:
  // `header` is the whole run's.
  Runner(const Context& context, const Caller& caller, const v1::RunRequest& request,
         const ValidRun& run, RequestHeader header)
      : context_(context),
        caller_(caller),
        request_(request),
        run_(run),
        header_(std::move(header)),
        analyst_(run.system, run.plan) {
    *result_.mutable_plan() = run.plan;
    result_.set_request_id(header_.request_id);
    result_.set_guarantee(
        run.plan.has_half_width()
            ? (run.policy.other_analysts ? v1::GUARANTEE_ASSUMED : v1::GUARANTEE_CERTIFIED)
            : v1::GUARANTEE_NONE);
  }

  absl::StatusOr<v1::RunResult> Run(absl::FunctionRef<bool(const v1::RunResponse&)> send) {
    if (header_.validate_only) return Check();
    v1::RunResponse response;
    *response.mutable_plan() = run_.plan;
    bool wanted = send(response);
    while (wanted && !analyst_.done()) {
      ASSIGN_OR_RETURN(const Answers answers, NextBatch());
      *response.mutable_progress() = Advance(answers);
      wanted = send(response);
    }
    if (!wanted) return absl::CancelledError("The run was cancelled.");
    if (!run_.scores.programs.empty()) {
      ASSIGN_OR_RETURN(*result_.mutable_scores(), NextBatch());
    }
    result_.mutable_state()->Add(analyst_.state().begin(), analyst_.state().end());
    if (!analyst_.state().allFinite()) {
      result_.mutable_plan()->add_warnings(
          "the state overflowed, so the rate that you claim is wrong.");
    }
    Warnings advice;
    AdviseOnAnswers(result_.scores(), {}, advice);
    result_.mutable_plan()->mutable_warnings()->Add(advice.begin(), advice.end());
    return result_;
  }

 private:
  // Follows the batches that this request id has paid for, and checks that the rest would fit.
  absl::StatusOr<v1::RunResult> Check() {
    while (paid_ < run_.plan.price()) {
      ASSIGN_OR_RETURN(const Answers answers, NextBatch());
      if (answers.empty()) break;
      if (!analyst_.done()) Advance(answers);
    }
    result_.clear_answers();
    result_.mutable_plan()->set_paid(paid_);
    return result_;
  }

  absl::StatusOr<Answers> NextBatch() {
    Batch batch(caller_, request_, run_, analyst_, paid_);
    RequestHeader header = header_;
    header.most_answers = batch.answers();
    // The first has the run's own id, so that no other request can take that.
    if (paid_ > 0) absl::StrAppend(&header.request_id, "/", analyst_.round());
    absl::StrAppend(&header.digest, analyst_.round());
    ASSIGN_OR_RETURN(const Receipt receipt, AnswerQuestion(context_, caller_, header, batch));
    const Answers& answers = receipt.entry.answers();
    paid_ += answers.size();
    if (!receipt.replayed) result_.set_charged(result_.charged() + answers.size());
    *result_.mutable_budget() = BudgetOf(receipt.session);
    for (const v1::Answer& answer : answers)
      result_.set_guarantee(std::min(result_.guarantee(), answer.guarantee()));
    return answers;
  }

  v1::RunProgress Advance(const Answers& answers) {
    const int dim = run_.queries.expressions.size();
    v1::RunProgress progress;
    for (int first = 0; first < answers.size(); first += dim) {
      v1::Round& round = *progress.add_rounds();
      round.set_number(analyst_.round());
      round.mutable_state()->Add(analyst_.state().begin(), analyst_.state().end());
      for (int i = 0; i < dim; ++i) (*round.add_answers() = answers[first + i]).clear_expression();
      analyst_.Take(ValuesOf(answers, first, dim));
    }
    result_.mutable_answers()->Assign(answers.end() - dim, answers.end());
    return progress;
  }

  const Context& context_;
  const Caller& caller_;
  const v1::RunRequest& request_;
  const ValidRun& run_;
  RequestHeader header_;
  TruncatedAnalyst analyst_;
  int64_t paid_ = 0;
  v1::RunResult result_;
};

}  // namespace

absl::StatusOr<v1::RunResult> RunAnalyst(const Context& context, const Caller& caller,
                                         v1::RunRequest request, std::optional<Upload> upload,
                                         absl::FunctionRef<bool(const v1::RunResponse&)> send) {
  RETURN_IF_ERROR(RequireAnalyst(caller));
  RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  if (request.request_id().size() > kMaxRunIdLength)
    return Invalid("A run's request id has at most %d characters.", kMaxRunIdLength);
  ASSIGN_OR_RETURN(const SessionRecord session, context.store.Read([&](Transaction& transaction) {
    return RequireSession(transaction, caller, request.session_id());
  }));
  if (session.grant.dataset_deleted) return DatasetDeleted();
  ASSIGN_OR_RETURN(const auto dataset, context.tables.Get(session.grant.dataset_id));
  if (request.hosted_analyst().has_regression()) {
    ASSIGN_OR_RETURN(const DatasetRecord record, context.store.Read([&](Transaction& transaction) {
      return DatasetById(transaction, session.grant.dataset_id);
    }));
    UsePublishedRanges(record.description, *request.mutable_hosted_analyst()->mutable_regression());
    RETURN_IF_ERROR(caller.hold(MemoryOfARegression(request.hosted_analyst())));
  }
  const RequestHeader header = {.session_key = request.session_id(),
                                .validate_only = request.validate_only(),
                                .request_id = request.request_id().empty()
                                                  ? "r-" + RandomHex(context.random, 2)
                                                  : request.request_id(),
                                .digest = RunDigest(request.hosted_analyst(), upload),
                                .file_name = upload ? upload->options.name() : ""};
  ASSIGN_OR_RETURN(const ValidRun run, ValidateRun(request.hosted_analyst(), std::move(upload),
                                                   *dataset, session.grant.terms.policy()));

  ASSIGN_OR_RETURN(v1::RunResult result, Runner(context, caller, request, run, header).Run(send));
  const Holds holds = dataset->ids ? Holds::kIds : Holds::kNothing;
  result.set_confidence(*run.policy.confidence);
  result.set_joint_confidence(JointConfidence(run.policy));
  result.set_note(NoteOn(result.guarantee(), run.policy, run.own ? Holds::kOwnColumns : holds));
  if (request.hosted_analyst().has_regression() && !result.state().empty()) {
    const v1::Regression& regression = request.hosted_analyst().regression();
    const std::span state(result.state().data(), result.state_size());
    result.set_formula(FitText(regression, state));
    for (const double each : Coefficients(regression, state)) result.add_coefficients(each);
  }
  return result;
}

}  // namespace holdout
