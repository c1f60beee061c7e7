#include "server/competition/submissions/scorer_jobs.h"

#include <array>

#include "absl/strings/str_split.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/base/problem.h"
#include "server/competition/rescoring/rescore.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/team_question.h"
#include "server/store/jobs.h"
#include "server/testset/predictions.h"
#include "server/testset/targets.h"

namespace holdout {
namespace {

constexpr int64_t kMaxFailures = 1000;  // Of a team, where they are free.

// The number of the submission that this would only repeat, if there is one.
absl::StatusOr<std::optional<int64_t>> AdmitToTheQueue(const Entrant& entrant,
                                                       const std::string& request_id,
                                                       const SubmittedFile& file) {
  if (const SubmissionRecord* sent = entrant.FindRequest(request_id)) {
    if (sent->digest == file.digest()) return sent->submission.number();
    return RequestIdReused(request_id);
  }
  if (const SubmissionRecord* repeat = entrant.FindRepeat(file.digest()))
    return repeat->submission.number();
  RETURN_IF_ERROR(entrant.CheckLimits());
  const v1::Allowance allowance = entrant.Allowance();
  if (entrant.free_failures >= kMaxFailures)
    return Refusal("Too many of the team's submissions have failed. Ask the owner why.", allowance);
  if (file.is_kept()) return std::nullopt;
  return Refusal(
      "The team's files have reached its quota, and the scorer needs each to be kept. "
      "The owner can raise ⟦file_quota⟧.",
      allowance);
}

class JobQuestion final : public TeamQuestion {
 public:
  JobQuestion(const Context& context, const CompetitionRecord& competition, const TeamRecord& team,
              const v1::ReportJobRequest& request, const Upload& upload)
      : TeamQuestion(context, competition, team, {.job = request.job()}),
        request_(request),
        upload_(upload) {}

  absl::StatusOr<Work> Validate(const SecretTable& solution) override {
    if (solution.version != request_.solution_version() || Pending() == nullptr) return Work();
    ASSIGN_OR_RETURN(values_, ReadScorersValues(upload_.bytes, *solution.ids));
    return WorkOn(values_);
  }

  // The team's limits were checked when it submitted.
  absl::Status CheckLimits() const override {
    return Pending() != nullptr ? absl::OkStatus()
                                : absl::UnavailableError("The job has just ended.");
  }

  absl::Status Record(Transaction& transaction, Measured measured,
                      v1::LedgerEntry& entry) const override {
    RETURN_IF_ERROR(RemoveJob(transaction, entrant().competition.id, request_.job()));
    entry.set_file_name(Pending()->submission.file_name());
    return Score(transaction, std::move(measured), *Pending(), entry);
  }

 private:
  const SubmissionRecord* Pending() const {
    for (const SubmissionRecord& each : entrant().submissions) {
      if (each.job == request_.job() && !each.IsScored() && !each.HasFailed()) return &each;
    }
    return nullptr;
  }

  const v1::ReportJobRequest& request_;
  const Upload& upload_;
  Table values_;
};

absl::Status RecordFailure(const Context& context, Transaction& transaction,
                           const CompetitionRecord& record, const TeamRecord& team,
                           const v1::ReportJobRequest& request) {
  ASSIGN_OR_RETURN(const auto submissions,
                   SomeSubmissionsOf(transaction, team.id, {.job = request.job()}));
  RETURN_IF_ERROR(FailSubmission(transaction, record, submissions.at(0),
                                 request.team_error().empty()
                                     ? "The scorer failed on it, and the owner can see why."
                                     : Excerpt(request.team_error(), 1000),
                                 Excerpt(request.owner_error(), 2000)));
  return RecordChange(
      context, transaction, record.description.name(), team.details.name(),
      absl::StrCat("The scorer failed on submission ", submissions[0].submission.number(), "."));
}

}  // namespace

absl::Status FailSubmission(Transaction& transaction, const CompetitionRecord& competition,
                            SubmissionRecord record, const std::string& error,
                            const std::string& owner_error) {
  record.submission.set_state(v1::SUBMISSION_STATE_FAILED);
  record.submission.set_error(error);
  record.submission.set_owner_error(owner_error);
  RETURN_IF_ERROR(RemoveJob(transaction, competition.id, record.job));
  return SaveSubmissions(transaction, competition.description, {record});
}

absl::StatusOr<Table> ReadScorersValues(absl::string_view csv, const Ids& ids) {
  ASSIGN_OR_RETURN(Sheet sheet, ReadPredictionSheet(PiecesOf(csv), {.name = "The scorer's values",
                                                                    .id_column = "id",
                                                                    .separator = ',',
                                                                    .header_line = 1}));
  return ReadPredictions({.metric = FindMetric("mae"), .prediction_columns = {"score"}}, ids,
                         sheet);
}

absl::StatusOr<v1::SubmitResponse> QueueForTheScorer(const Context& context, const Caller& caller,
                                                     const TeamSeat& seat,
                                                     const std::string& request_id,
                                                     SubmittedFile& file) {
  const v1::Competition& competition = seat.competition.description;
  const auto read = [&](Transaction& transaction) {
    return Entrant::Read(context, transaction, competition.name(), seat.team.id, file.Sought());
  };
  ASSIGN_OR_RETURN(Entrant entrant, context.store.Read(read));
  ASSIGN_OR_RETURN(const auto solution, context.tables.Get(seat.competition.id));
  RETURN_IF_ERROR(file.Accept(entrant));
  RETURN_IF_ERROR(file.FinishKeeping());
  std::string csv = SampleHeader(competition);
  for (int64_t row = 0; file.is_kept() && row < solution->rows; ++row)
    absl::StrAppend(&csv, CsvCell(solution->ids->all()[row]), file.predictions().texts[row], "\n");
  Draft plain(context.store, seat.competition.id);
  RETURN_IF_ERROR(plain.AddBytes(csv));

  std::optional<int64_t> repeat;
  const absl::Status queued = context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(Authenticate(transaction, caller.token_hash).status());
    ASSIGN_OR_RETURN(entrant, read(transaction));
    ASSIGN_OR_RETURN(repeat, AdmitToTheQueue(entrant, request_id, file));
    if (repeat) return absl::OkStatus();
    ASSIGN_OR_RETURN(SubmissionRecord record, file.Record(transaction, entrant));
    ASSIGN_OR_RETURN(record.job, plain.Publish(transaction));
    record.submission.set_state(v1::SUBMISSION_STATE_PENDING);
    RETURN_IF_ERROR(SaveSubmissions(transaction, competition, {record}));
    ASSIGN_OR_RETURN(entrant, read(transaction));
    RETURN_IF_ERROR(SaveJob(transaction, seat.competition.id, {record.job}));
    return caller.end_run ? caller.end_run(transaction) : absl::OkStatus();
  });
  RETURN_IF_ERROR(RecordIfRefused(
      context, NewEntry(context, v1::EVENT_REFUSED, competition.name(), seat.team.details.name()),
      queued));
  return file.Reply(entrant, repeat.value_or(entrant.totals.count), repeat.has_value());
}

absl::StatusOr<v1::ReadFileResponse> ReadSolutionForAScorer(const Context& context,
                                                            const Caller& caller,
                                                            const v1::ReadFileRequest& request) {
  if (!caller.is_scorer) RETURN_IF_ERROR(RequireTheOwner(caller));
  ASSIGN_OR_RETURN(CompetitionRecord record, context.store.Read([&](Transaction& transaction) {
    return RequireScored(transaction, caller, request.competition());
  }));
  ASSIGN_OR_RETURN(const auto table,
                   SolutionOfVersion(context, request.solution_version(), record));
  ASSIGN_OR_RETURN(const Table* solution, SolutionForTheOwner(caller, *table));
  ASSIGN_OR_RETURN(int64_t row, ParsePageToken(request.page_token()));
  v1::ReadFileResponse response;
  std::string& csv = *response.mutable_data();
  if (row == 0) {
    for (const std::string& name : record.description.solution_columns())
      csv += CsvCell(name) + ",";
    csv += "Usage\n";
  }
  constexpr std::array kUsages = {",Public\n", ",Private\n", ",Ignored\n"};
  for (; row < table->rows && csv.size() < kPageBytes; ++row) {
    for (const absl::string_view cells : absl::StrSplit(solution->texts[row], kRowsOfAnId)) {
      absl::StrAppend(&csv, CsvCell(table->ids->all()[row]), cells,
                      kUsages[static_cast<size_t>(solution->columns.back()[row])]);
    }
  }
  if (row < table->rows) response.set_next_page_token(absl::StrCat(row));
  return response;
}

absl::StatusOr<v1::ReportJobResponse> ReportJob(const Context& context, const Caller& caller,
                                                const v1::ReportJobRequest& request,
                                                const Upload& upload) {
  CompetitionRecord record;
  std::optional<JobRecord> job;
  TeamRecord team;
  // It leaves no job if that has been done, or is now for another solution.
  const auto find = [&](Transaction& transaction) {
    ASSIGN_OR_RETURN(record, RequireScored(transaction, caller, request.competition()));
    ASSIGN_OR_RETURN(job,
                     FindOpenJob(transaction, record, request.job(), request.solution_version()));
    if (!job) return absl::OkStatus();
    ASSIGN_OR_RETURN(team, TeamById(transaction, job->team_id));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(context.store.Read(find));
  if (!job) return v1::ReportJobResponse();
  const bool failed = !request.team_error().empty() || !request.owner_error().empty();
  if (!failed && job->rescoring == 0) {
    JobQuestion question(context, record, team, request, upload);
    RETURN_IF_ERROR(question.Ask(caller, {.request_id = absl::StrCat("job-", job->job)}).status());
    return v1::ReportJobResponse();
  }
  Draft values(context.store, record.id);
  if (!failed) {
    ASSIGN_OR_RETURN(const auto solution, context.tables.Get(record.id));
    RETURN_IF_ERROR(ReadScorersValues(upload.bytes, *solution->ids).status());
    RETURN_IF_ERROR(values.AddBytes(upload.bytes));
  }
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(find(transaction));
    if (!job) return absl::OkStatus();
    if (job->rescoring == 0) return RecordFailure(context, transaction, record, team, request);
    ASSIGN_OR_RETURN(job->result, failed ? JobRecord::kFailed : values.Publish(transaction));
    return SaveJob(transaction, record.id, *job);
  }));
  return v1::ReportJobResponse();
}

}  // namespace holdout
