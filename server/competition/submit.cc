#include "server/competition/submit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/audit.h"
#include "server/access/catalog.h"
#include "server/base/thread_pool.h"
#include "server/base/wording.h"
#include "server/competition/certificate.h"
#include "server/competition/predictions.h"
#include "server/competition/ranking.h"
#include "server/competition/rules.h"
#include "server/competition/scorer.h"
#include "server/guard/digest.h"
#include "server/guard/path.h"
#include "server/guard/release.h"
#include "server/mechanism/ladder.h"

namespace holdout {
namespace {

constexpr size_t kMaxDescriptionBytes = 500;

std::string Describe(const v1::Allowance& allowance) {
  std::string text = absl::StrCat(Count(allowance.submissions_left(), "submission"), " left");
  if (allowance.has_daily_left()) {
    absl::StrAppend(&text, ", ", allowance.daily_left(),
                    " of them before the daily limit resets at ",
                    Moment(FromTimestamp(allowance.daily_reset_time())));
  }
  return text + ".";
}

class SubmissionQuestion final : public Question {
 public:
  SubmissionQuestion(const Context& context, const Caller& caller, const v1::SubmitRequest& request,
                     Upload upload)
      : context_(context), caller_(caller), request_(request), upload_(std::move(upload)) {
    submission_.set_team(caller.name);
    submission_.set_file(Excerpt(upload_.options.name(), 100));
    submission_.set_description(request.description());
    submission_.set_request_id(request.request_id());
    submission_.set_guarantee(v1::GUARANTEE_NONE);
  }

  absl::StatusOr<SessionRecord> Locate(Transaction& transaction) override {
    ASSIGN_OR_RETURN(const CompetitionRecord record,
                     RequireCompetition(transaction, caller_, request_.competition()));
    competition_ = record.description;
    now_ = context_.now();
    ASSIGN_OR_RETURN(earlier_, SubmissionsOf(transaction, record.id, caller_.analyst_id));
    ASSIGN_OR_RETURN(SessionRecord session, TeamSession(transaction, caller_.analyst_id));
    ASSIGN_OR_RETURN(state_, MechanismState(transaction, session.id));
    return session;
  }

  bool InTurn() const override { return true; }

  absl::Status Validate(const Table& solution) override {
    RETURN_IF_ERROR(RequireOpen(competition_, now_));
    absl::StatusOr<Table> predictions =
        ReadPredictions(competition_, *solution.ids, std::move(upload_), warnings_);
    if (absl::IsResourceExhausted(predictions.status())) return predictions.status();
    if (!predictions.ok())
      return Invalid("%s\nNothing was charged: %s", predictions.status().message(),
                     Describe(Allowance()));
    predictions_ = *std::move(predictions);
    digest_ = PredictionsDigest(predictions_);
    if (Find([&](const SubmissionRecord& record) { return record.digest == digest_; }))
      return absl::OkStatus();
    const v1::Rules& rules = competition_.rules();
    const size_t means = CountMeans(*FindMetric(rules.metric()), rules.labels_size());
    price_ = rules.guard() == v1::GUARD_GAUSSIAN ? static_cast<int64_t>(means - state_.size()) : 1;
    return absl::OkStatus();
  }

  int64_t Price() const override { return price_; }

  absl::Status Admit() const override {
    RETURN_IF_ERROR(RequireOpen(competition_, now_));
    const v1::Allowance allowance = Allowance();
    if (allowance.submissions_left() == 0) {
      return Refusal(absl::StrCat("The team has used all ",
                                  Count(allowance.submissions_used(), "submission"), "."),
                     allowance);
    }
    if (!allowance.has_daily_left() || allowance.daily_left() > 0) return absl::OkStatus();
    return Refusal(absl::StrCat("The team has reached the daily limit of ",
                                competition_.rules().daily(), ": ", Describe(allowance)),
                   allowance);
  }

  absl::Status Release(const Table& solution, const v1::Policy& policy) override {
    absl::StatusOr<Scorer> public_part;
    absl::StatusOr<double> on_private;
    ThreadPool::Shared().ForEach(2, [&](size_t part) {
      if (part == 0)
        on_private = ExactScore(competition_, solution, predictions_, Scorer::Part::kPrivate);
      if (part == 1)
        public_part = Scorer::Make(competition_, solution, predictions_, Scorer::Part::kPublic,
                                   Scorer::Bounded::kNo);
    });
    RETURN_IF_ERROR(on_private.status());
    ASSIGN_OR_RETURN(scorer_, std::move(public_part));
    const double on_public = scorer_.Score(scorer_.ExactMeans());
    RETURN_IF_ERROR(scorer_.Bound(competition_, Scorer::Bounded::kByTheRules));
    submission_.set_exact_public_score(on_public);
    submission_.set_private_score(*on_private);
    switch (competition_.rules().guard()) {
      case v1::GUARD_GAUSSIAN:
        return AddNoise(policy);
      case v1::GUARD_LADDER:
        ClimbLadder();
        return absl::OkStatus();
      case v1::GUARD_EXACT:
        submission_.set_score(on_public);
        return absl::OkStatus();
      default:
        return absl::InternalError("The competition has a guard that this server lacks.");
    }
  }

  absl::Status Record(Transaction& transaction, v1::LedgerEntry& entry) override {
    submission_.set_number(std::ssize(earlier_) + 1);
    *submission_.mutable_time() = ToTimestamp(now_);
    entry.mutable_answers()->Add(answers_.begin(), answers_.end());
    entry.set_score(submission_.score());
    if (!new_state_.empty())
      RETURN_IF_ERROR(SaveMechanismState(transaction, entry.session_id(), new_state_));
    return SaveSubmission(transaction, earlier_.emplace_back(SubmissionRecord{
                                           caller_.analyst_id, digest_, submission_}));
  }

  v1::SubmitResponse Reply(const Passed& passed) const {
    const std::optional<size_t> place = Find([&](const SubmissionRecord& record) {
      return passed.earlier ? record.submission.request_id() == request_.request_id()
                            : record.digest == digest_;
    });
    v1::SubmitResponse response;
    *response.mutable_submission() =
        Show(competition_, earlier_, /*to_owner=*/false).at(place.value());
    response.set_repeated(passed.earlier || price_ == 0);
    *response.mutable_allowance() = Allowance();
    response.mutable_warnings()->Add(warnings_.begin(), warnings_.end());
    return response;
  }

 private:
  v1::Allowance Allowance() const { return AllowanceOf(competition_.rules(), earlier_, now_); }

  template <typename Matches>
  std::optional<size_t> Find(Matches matches) const {
    const auto found = std::find_if(earlier_.begin(), earlier_.end(), matches);
    if (found == earlier_.end()) return std::nullopt;
    return found - earlier_.begin();
  }

  // The state is the released means that a team pays for only once.
  absl::Status AddNoise(const v1::Policy& policy) {
    const std::vector<BoundedProgram> unpaid(scorer_.programs().begin() + std::ssize(state_),
                                             scorer_.programs().end());
    Memory unused;
    ASSIGN_OR_RETURN(answers_, ScanAndRelease({unpaid, scorer_.targets(), &scorer_.predictions()},
                                              policy, unused, context_.noise));
    std::vector<double> means = state_;
    for (v1::Answer& answer : answers_) {
      answer.set_expression(scorer_.means()[means.size()].name);
      means.push_back(answer.value());
    }
    if (state_.empty()) new_state_.assign(means.begin(), means.begin() + scorer_.once());
    submission_.set_score(scorer_.Score(means));
    submission_.set_noise(scorer_.Noise(means, policy.sigma()));
    CertifyNoisy(competition_, scorer_, means, submission_);
    return absl::OkStatus();
  }

  // The state is the best submission's row losses, if there is no step, and then its released loss.
  void ClimbLadder() {
    const v1::Rules& rules = competition_.rules();
    const double sign = competition_.higher_is_better() ? -1 : 1;
    const std::optional<double> best = state_.empty() ? std::nullopt : std::optional(state_.back());
    Column losses;
    std::optional<double> better;
    if (rules.has_step()) {
      better = LadderStep(best, sign * scorer_.Score(scorer_.ExactMeans()), rules.step());
    } else {
      losses = scorer_.Rows(0);
      for (double& loss : losses) loss *= sign;
      // A loss in the target's units is rounded in proportion to its size.
      const Input input = scorer_.metric().input;
      const double size = std::abs(ExactMean(losses));
      const bool own_units =
          (input == Input::kNumber || input == Input::kAnything) && size > 1e-100;
      better = FreeLadderStep(best, {state_.data(), state_.size() - (best ? 1 : 0)}, losses,
                              own_units ? std::pow(10, std::floor(std::log10(size))) : 1);
    }
    const Range limits = scorer_.metric().limits;
    const double released = sign * (better ? *better : *best) + 0.0;
    submission_.set_score(rules.has_step() ? std::clamp(released, limits.low, limits.high)
                                           : scorer_.Score({released}));
    submission_.set_no_improvement(!better);
    CertifyLadder(competition_, scorer_, released, submission_);
    if (!better) return;
    new_state_.assign(losses.begin(), losses.end());
    new_state_.push_back(*better);
  }

  const Context& context_;
  const Caller& caller_;
  const v1::SubmitRequest& request_;
  Upload upload_;

  v1::Competition competition_;  // As last located.
  absl::Time now_;
  std::vector<SubmissionRecord> earlier_;
  std::vector<double> state_;

  Table predictions_;  // Once valid.
  std::string digest_;
  Warnings warnings_;
  int64_t price_ = 0;

  Scorer scorer_;  // Once released.
  v1::Submission submission_;
  std::vector<v1::Answer> answers_;
  std::vector<double> new_state_;
};

}  // namespace

absl::Status RequireTeam(const Caller& caller) {
  if (caller.competition_id != 0) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "This needs a team's token, which `holdout team add` makes. The owner scores a file with "
      "`holdout competition test`.");
}

absl::StatusOr<v1::SubmitResponse> Submit(const Context& context, const Caller& caller,
                                          const v1::SubmitRequest& request, Upload upload) {
  RETURN_IF_ERROR(RequireTeam(caller));
  if (request.description().size() > kMaxDescriptionBytes ||
      FirstInvalidUtf8(request.description())) {
    return Invalid("A description is at most %d bytes of UTF-8.", kMaxDescriptionBytes);
  }
  std::optional<Upload> file = std::move(upload);
  RequestDigest digest;
  digest.Add(file);
  const Envelope envelope = {.request_id = request.request_id(),
                             .digest = digest.Finish(),
                             .file_name = file->options.name()};
  SubmissionQuestion question(context, caller, request, *std::move(file));
  ASSIGN_OR_RETURN(const Passed passed, Pass(context, caller, envelope, question));
  return question.Reply(passed);
}

}  // namespace holdout
