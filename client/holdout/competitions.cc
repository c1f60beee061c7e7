#include "holdout/competitions.h"

#include <google/protobuf/util/time_util.h>

#include <random>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "holdout/connection.h"

namespace holdout {
namespace {

using CompetitionStub = v1::CompetitionService::Stub;

template <typename Request>
Request About(const std::string& competition) {
  Request request;
  request.set_competition(competition);
  return request;
}

absl::StatusOr<std::string> WholeList(const File& file) {
  if (file.size() > 3'000'000)
    return absl::InvalidArgumentError("A list of teams is at most 3 MB.");
  return file.Read(0, file.size());
}

}  // namespace

absl::StatusOr<v1::CreateCompetitionResponse> Competitions::Create(const std::string& name,
                                                                   const v1::Rules& rules,
                                                                   const File& solution) const {
  v1::CreateCompetitionRequest first;
  first.set_name(name);
  *first.mutable_rules() = rules;
  return connection_->Upload(&CompetitionStub::CreateCompetition, first, solution, OnlyOnce());
}

absl::StatusOr<std::vector<v1::Team>> Competitions::AddTeams(
    const std::string& competition, const std::vector<std::string>& names, const File* file,
    std::vector<std::string>* warnings) const {
  auto request = About<v1::AddTeamsRequest>(competition);
  request.mutable_names()->Add(names.begin(), names.end());
  if (file != nullptr) {
    const absl::StatusOr<std::string> bytes = WholeList(*file);
    if (!bytes.ok()) return bytes.status();
    request.set_names_file(*bytes);
  }
  auto reply = connection_->Unary(&CompetitionStub::AddTeams, request, OnlyOnce());
  if (reply.ok() && warnings != nullptr)
    warnings->assign(reply->warnings().begin(), reply->warnings().end());
  return TakeAll(std::move(reply), &v1::AddTeamsResponse::teams);
}

absl::StatusOr<std::vector<v1::Team>> Competitions::ListTeams(
    const std::string& competition) const {
  return TakeAll(
      connection_->AllPages(&CompetitionStub::ListTeams, About<v1::ListTeamsRequest>(competition)),
      &v1::ListTeamsResponse::teams);
}

absl::StatusOr<v1::Team> Competitions::UpdateTeam(const v1::UpdateTeamRequest& request) const {
  return Take(connection_->Unary(&CompetitionStub::UpdateTeam, request, OnlyOnce()),
              &v1::UpdateTeamResponse::team);
}

absl::StatusOr<v1::MergeTeamsResponse> Competitions::MergeTeams(const std::string& competition,
                                                                const std::string& into,
                                                                const std::string& from) const {
  auto request = About<v1::MergeTeamsRequest>(competition);
  request.set_team(into);
  request.set_other(from);
  return connection_->Unary(&CompetitionStub::MergeTeams, request, OnlyOnce());
}

absl::StatusOr<v1::UpdateCompetitionResponse> Competitions::Update(
    const v1::UpdateCompetitionRequest& request) const {
  return connection_->Unary(&CompetitionStub::UpdateCompetition, request, OnlyOnce());
}

absl::StatusOr<v1::AddDataFileResponse> Competitions::AddDataFile(const std::string& competition,
                                                                  const File& file,
                                                                  bool checked) const {
  auto first = About<v1::AddDataFileRequest>(competition);
  first.set_data_checked(checked);
  return connection_->Upload(&CompetitionStub::AddDataFile, first, file, {});
}

absl::StatusOr<v1::SubmitResponse> Competitions::AddBaseline(const std::string& competition,
                                                             const std::string& name,
                                                             const File& file) const {
  auto first = About<v1::SubmitRequest>(competition);
  first.set_baseline(name);
  return connection_->Upload(&CompetitionStub::Submit, first, file, {});
}

absl::StatusOr<v1::MendSolutionResponse> Competitions::Mend(const std::string& competition,
                                                            const File& solution) const {
  return connection_->Upload(&CompetitionStub::MendSolution,
                             About<v1::MendSolutionRequest>(competition), solution, {});
}

absl::StatusOr<v1::RescoreResponse> Competitions::Rescore(
    const std::string& competition, int64_t solution_version, bool apply,
    const std::function<void(int64_t done, int64_t all)>& progress, bool drop_stale) const {
  auto request = About<v1::RescoreRequest>(competition);
  request.set_solution_version(solution_version);
  request.set_apply(apply);
  request.set_drop_stale(drop_stale);
  absl::Time last_news = absl::Now();
  for (int64_t done = -1;;) {
    absl::StatusOr<v1::RescoreResponse> reply =
        connection_->Unary(&CompetitionStub::Rescore, request,
                           {.if_unknown = "Run it again, and it goes on from where it stopped."});
    if (!reply.ok() || reply->remaining() == 0) return reply;
    if (progress) progress(reply->done(), reply->done() + reply->remaining());
    if (std::exchange(done, reply->done()) != reply->done()) {
      last_news = absl::Now();
      continue;
    }
    if (absl::Now() - last_news > connection_->timeout()) {
      return absl::DeadlineExceededError(
          "The scorer has made no progress. Start it, and run this again. No score was changed.");
    }
    absl::SleepFor(absl::Milliseconds(300));
  }
}

absl::StatusOr<v1::ListSimilarResponse> Competitions::ListSimilar(
    const std::string& competition) const {
  return connection_->Unary(&CompetitionStub::ListSimilar,
                            About<v1::ListSimilarRequest>(competition));
}

absl::StatusOr<v1::GetGradesResponse> Competitions::Grades(const std::string& competition,
                                                           const File* roster) const {
  auto request = About<v1::GetGradesRequest>(competition);
  if (roster != nullptr) {
    const absl::StatusOr<std::string> bytes = WholeList(*roster);
    if (!bytes.ok()) return bytes.status();
    request.set_roster(*bytes);
  }
  return connection_->Unary(&CompetitionStub::GetGrades, request);
}

absl::StatusOr<std::string> Competitions::AddScorer(const std::string& competition) const {
  return Take(connection_->Unary(&CompetitionStub::AddScorer,
                                 About<v1::AddScorerRequest>(competition), OnlyOnce()),
              &v1::AddScorerResponse::token);
}

absl::StatusOr<v1::TakeJobResponse> Competitions::TakeJob(const std::string& competition) const {
  return connection_->Unary(&CompetitionStub::TakeJob, About<v1::TakeJobRequest>(competition));
}

absl::Status Competitions::ReportJob(const v1::ReportJobRequest& request,
                                     const File& values) const {
  return connection_->Upload(&CompetitionStub::ReportJob, request, values, {}).status();
}

absl::StatusOr<v1::Team> Competitions::Join(const std::string& competition, const std::string& team,
                                            const std::string& code) const {
  auto request = About<v1::JoinCompetitionRequest>(competition);
  request.set_team(team);
  request.set_code(code);
  std::random_device random;
  std::string& token = *request.mutable_token() = "hd_";
  for (int i = 0; i < 8; ++i) absl::StrAppend(&token, absl::Hex(random(), absl::kZeroPad8));
  return Take(connection_->Unary(&CompetitionStub::JoinCompetition, request),
              &v1::JoinCompetitionResponse::team);
}

void Competitions::AwaitScore(const std::string& competition, absl::Duration patience,
                              v1::SubmitResponse& reply) const {
  const absl::Time until = absl::Now() + patience;
  while (reply.submission().state() == v1::SUBMISSION_STATE_PENDING && absl::Now() < until) {
    absl::SleepFor(absl::Milliseconds(300));
    const absl::StatusOr<v1::ListSubmissionsResponse> all = ListSubmissions(competition);
    if (!all.ok()) return;
    for (const v1::Submission& each : all->submissions()) {
      if (each.time() == reply.submission().time() &&
          each.request_id() == reply.submission().request_id())
        *reply.mutable_submission() = each;
    }
    *reply.mutable_allowance() = all->allowance();
  }
}

absl::StatusOr<std::vector<v1::Change>> Competitions::ListChanges(
    const std::string& competition) const {
  return TakeAll(connection_->AllPages(&CompetitionStub::ListChanges,
                                       About<v1::ListChangesRequest>(competition)),
                 &v1::ListChangesResponse::changes);
}

absl::Status Competitions::ReadFile(const v1::ReadFileRequest& request,
                                    const std::function<void(absl::string_view)>& write) const {
  return connection_->ForEachPage(&CompetitionStub::ReadFile, request,
                                  [&](const auto& page) { write(page.data()); });
}

absl::StatusOr<v1::TestSubmissionResponse> Competitions::Test(const std::string& competition,
                                                              const File& file) const {
  return connection_->Upload(&CompetitionStub::TestSubmission,
                             About<v1::TestSubmissionRequest>(competition), file, {});
}

absl::StatusOr<v1::Leaderboard> Competitions::Close(const std::string& competition,
                                                    bool fail_pending) const {
  auto request = About<v1::CloseCompetitionRequest>(competition);
  request.set_fail_pending(fail_pending);
  return Take(connection_->Unary(&CompetitionStub::CloseCompetition, request),
              &v1::CloseCompetitionResponse::leaderboard);
}

absl::StatusOr<v1::DeleteCompetitionResponse> Competitions::Delete(
    const std::string& competition) const {
  return connection_->Unary(&CompetitionStub::DeleteCompetition,
                            About<v1::DeleteCompetitionRequest>(competition), OnlyOnce());
}

absl::StatusOr<v1::SubmitResponse> Competitions::Submit(const std::string& competition,
                                                        const File& file,
                                                        const std::string& description,
                                                        const std::string& request_id) const {
  auto first = About<v1::SubmitRequest>(competition);
  first.set_description(description);
  first.set_request_id(OrRandom(request_id));
  return connection_->Upload(
      &CompetitionStub::Submit, first, file,
      {.if_unknown =
           "It may have been scored. Send the same file again, and it counts only once."});
}

absl::StatusOr<std::vector<v1::Submission>> Competitions::ChooseFinals(
    const std::string& competition, const std::vector<int64_t>& numbers) const {
  auto request = About<v1::ChooseFinalsRequest>(competition);
  request.mutable_numbers()->Add(numbers.begin(), numbers.end());
  return TakeAll(connection_->Unary(&CompetitionStub::ChooseFinals, request),
                 &v1::ChooseFinalsResponse::submissions);
}

absl::StatusOr<std::vector<v1::Competition>> Competitions::List() const {
  return TakeAll(connection_->Unary(&CompetitionStub::ListCompetitions, {}),
                 &v1::ListCompetitionsResponse::competitions);
}

absl::StatusOr<v1::Competition> Competitions::Get(const std::string& competition) const {
  return Take(connection_->Unary(&CompetitionStub::GetCompetition,
                                 About<v1::GetCompetitionRequest>(competition)),
              &v1::GetCompetitionResponse::competition);
}

absl::StatusOr<std::string> Competitions::GetSampleSubmission(
    const std::string& competition) const {
  std::string csv;
  absl::Status status = connection_->ForEachPage(&CompetitionStub::GetSampleSubmission,
                                                 About<v1::GetSampleSubmissionRequest>(competition),
                                                 [&](const auto& page) { csv += page.csv(); });
  if (!status.ok()) return status;
  return csv;
}

absl::StatusOr<v1::ListSubmissionsResponse> Competitions::ListSubmissions(
    const std::string& competition) const {
  return connection_->AllPages(&CompetitionStub::ListSubmissions,
                               About<v1::ListSubmissionsRequest>(competition));
}

absl::StatusOr<v1::Leaderboard> Competitions::GetLeaderboard(const std::string& competition) const {
  return Take(connection_->Unary(&CompetitionStub::GetLeaderboard,
                                 About<v1::GetLeaderboardRequest>(competition)),
              &v1::GetLeaderboardResponse::leaderboard);
}

}  // namespace holdout
