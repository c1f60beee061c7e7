#include "server/competition/submissions/packages.h"

#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/timestamp.h"
#include "server/competition/board/ranking.h"
#include "server/competition/rules.h"
#include "server/competition/submissions/entrant.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/submit.h"
#include "server/privacy/rounding.h"
#include "server/runs/run_states.h"
#include "server/store/analysts.h"
#include "server/wire/tasks.h"

namespace holdout {
namespace {

// It is the same for no two runs, and it finds a run's submission.
std::string RequestIdOf(const RunRecord& record) {
  return absl::StrCat("model-run-", record.run().number());
}

class CompetitionForRuns final : public TestSet {
 public:
  CompetitionForRuns(Facts facts, CompetitionRecord record)
      : TestSet(std::move(facts)), record_(std::move(record)) {}

  absl::StatusOr<std::shared_ptr<const SecretTable>> Rows(const Context& context) const override {
    return context.tables.Get(id(), competition().solution_version());
  }

  absl::Status SaveFeatures(Transaction& transaction, const v1::Features& features) const override {
    CompetitionRecord record = record_;
    ASSIGN_OR_RETURN(const auto teams, AllTeams(transaction, id()));
    for (size_t i = 0; !competition().has_features() && i < teams.size(); ++i) {
      ASSIGN_OR_RETURN(const SubmissionTotals sent, TotalsOfTeam(transaction, teams[i].id));
      if (sent.count > 0 && !teams[i].details.baseline())
        return Invalid(
            "Teams have sent files of predictions already, so they have the features. Make another "
            "competition on new rows.");
      RETURN_IF_ERROR(TouchTeam(transaction, teams[i].id));
    }
    *record.description.mutable_features() = features;
    return SaveCompetition(transaction, record);
  }

  absl::Status Admit(const Context& context, Transaction& transaction,
                     const v1::SendPackageRequest& request, int64_t waiting) const override {
    if (facts().submitter_id == 0) {
      return request.check() || !request.name().empty()
                 ? absl::OkStatus()
                 : Invalid("The owner sends a package as a ⟦baseline⟧, or tries it with ⟦check⟧.");
    }
    if (!request.name().empty()) return WrongSetting("name", "is for the owner's baseline");
    ASSIGN_OR_RETURN(
        const Entrant entrant,
        Entrant::Read(context, transaction, competition().name(), facts().submitter_id));
    if (request.check()) return entrant.RequireWelcome();
    RETURN_IF_ERROR(entrant.CheckLimits());
    const v1::Allowance allowance = entrant.Allowance();
    if (waiting <
        (allowance.has_daily_left() ? allowance.daily_left() : allowance.submissions_left()))
      return absl::OkStatus();
    return Refusal(absl::StrCat("The team has ", Count(waiting, "run"), " in the queue, and only ",
                                entrant.AllowanceInWords()),
                   allowance);
  }

  absl::Status CheckOutput(const Upload& output, const std::string& /*id_column*/,
                           const Ids& ids) const override {
    Warnings unused;
    return ReadSubmission(competition(), ids, output, PiecesOf(output.bytes), unused).status();
  }

  absl::Status Score(const Context& context, Caller submitter, const RunRecord& record,
                     const Upload& output) const override {
    v1::SubmitRequest request;
    request.set_competition(competition().name());
    request.set_description(record.run().description());
    request.set_request_id(RequestIdOf(record));
    request.set_baseline(record.run().name());
    if (!submitter.is_owner) submitter.competition_id = id();
    // The deadline and the daily limit go by when the package was sent, however long the queue was.
    Context when_sent = context;
    when_sent.now = [sent = FromTimestamp(record.run().time())] { return sent; };
    UploadStream stream = StreamOf(output);
    stream.upload.options.set_name(record.run().file_name());
    return Submit(when_sent, submitter, request, std::move(stream)).status();
  }

  absl::Status Report(const Context& context, Transaction& transaction, const RunRecord& record,
                      v1::GetModelRunResponse& response) const override {
    int64_t team_id = record.analyst_id;
    if (team_id == 0) {
      ASSIGN_OR_RETURN(const auto baseline, FindAnalyst(transaction, record.run().name(), id()));
      if (!baseline) return absl::OkStatus();
      team_id = baseline->id;
    }
    ASSIGN_OR_RETURN(
        const Entrant entrant,
        Entrant::Read(context, transaction, competition().name(), team_id, {RequestIdOf(record)}));
    const SubmissionRecord* sent = entrant.FindRequest(RequestIdOf(record));
    if (sent == nullptr) return absl::OkStatus();
    v1::SubmitResponse& submitted = *response.mutable_submitted();
    *submitted.mutable_submission() =
        Show(entrant.description(), entrant.submissions, /*to_owner=*/facts().submitter_id == 0)
            .at(sent - entrant.submissions.data());
    *submitted.mutable_allowance() = entrant.Allowance();
    return absl::OkStatus();
  }

  // Beside the figures: whether it improved, whether it is stale, its state, and for a scorer the
  // moment at which that changed. Each rescoring tells them all again.
  int64_t BitsOfScores() const override {
    const v1::Rules& rules = competition().rules();
    return (1 + features().rescorings()) *
           ((5 + 3 * rules.also_size()) * kBitsOfAFigure + 4 + (HasAScorer(rules) ? 64 : 0));
  }

 private:
  const v1::Competition& competition() const { return record_.description; }

  CompetitionRecord record_;
};

}  // namespace

absl::StatusOr<TestSetPointer> FindCompetitionForRuns(Transaction& transaction,
                                                      const Caller& caller,
                                                      const std::string& name) {
  absl::StatusOr<TeamSeat> seat = RequireSeat(transaction, caller, name);
  if (absl::IsNotFound(seat.status()) || absl::IsPermissionDenied(seat.status())) return nullptr;
  RETURN_IF_ERROR(seat.status());
  const v1::Competition& competition = seat->competition.description;
  TestSet::Facts facts = {seat->competition.id, name};
  if (competition.has_features()) facts.features = competition.features();
  facts.targets.assign(competition.prediction_columns().begin(),
                       competition.prediction_columns().end());
  facts.targets.insert(facts.targets.end(), competition.rules().target_columns().begin(),
                       competition.rules().target_columns().end());
  facts.labels.assign(competition.rules().labels().begin(), competition.rules().labels().end());
  facts.submitter_id = seat->team.id;
  facts.scores_add_up = true;
  return std::make_shared<CompetitionForRuns>(std::move(facts), std::move(seat->competition));
}

absl::Status SettleRuns(const Context& context, Transaction& transaction,
                        const CompetitionRecord& record, bool fail_pending) {
  const Caller owner = {.is_owner = true};
  ASSIGN_OR_RETURN(const TestSetPointer set,
                   FindCompetitionForRuns(transaction, owner, record.description.name()));
  ASSIGN_OR_RETURN(const auto jobs, JobsOfRuns(transaction, record.id));
  for (const JobRecord& job : jobs) {
    ASSIGN_OR_RETURN(RunRecord each, RequireRun(transaction, owner, *set, job.run));
    if (each.run().check() || each.analyst_id == 0 ||
        !RequireOpen(record.description, FromTimestamp(each.run().time())).ok())
      continue;
    if (!fail_pending) {
      return Invalid(
          "Run %d of %s has not ended, and its score could change the final ranks. Close once it "
          "has, or pass ⟦fail_pending⟧ to cancel all such.",
          job.run, Quoted(each.run().submitter()));
    }
    RETURN_IF_ERROR(EndRun(context, transaction, *set, v1::RUN_OUTCOME_CANCELLED, each));
  }
  return absl::OkStatus();
}

}  // namespace holdout
