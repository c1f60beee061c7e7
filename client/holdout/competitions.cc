#include "holdout/competitions.h"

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

}  // namespace

absl::StatusOr<v1::CreateCompetitionResponse> Competitions::Create(const std::string& name,
                                                                   const v1::Rules& rules,
                                                                   const File& solution) const {
  v1::CreateCompetitionRequest first;
  first.set_name(name);
  *first.mutable_rules() = rules;
  return connection_->Upload(&CompetitionStub::CreateCompetition, first, solution, OnlyOnce());
}

absl::StatusOr<std::vector<v1::Team>> Competitions::AddTeams(const std::string& competition,
                                                             const std::vector<std::string>& names,
                                                             const File* file) const {
  auto request = About<v1::AddTeamsRequest>(competition);
  request.mutable_names()->Add(names.begin(), names.end());
  if (file != nullptr) {
    if (file->size() > 3'000'000)
      return absl::InvalidArgumentError("A list of teams is at most 3 MB.");
    const absl::StatusOr<std::string> bytes = file->Read(0, file->size());
    if (!bytes.ok()) return bytes.status();
    request.set_names_file(*bytes);
  }
  return TakeAll(connection_->Unary(&CompetitionStub::AddTeams, request, OnlyOnce()),
                 &v1::AddTeamsResponse::teams);
}

absl::StatusOr<std::vector<v1::Team>> Competitions::ListTeams(
    const std::string& competition) const {
  return TakeAll(
      connection_->AllPages(&CompetitionStub::ListTeams, About<v1::ListTeamsRequest>(competition)),
      &v1::ListTeamsResponse::teams);
}

absl::StatusOr<v1::TestSubmissionResponse> Competitions::Test(const std::string& competition,
                                                              const File& file) const {
  return connection_->Upload(&CompetitionStub::TestSubmission,
                             About<v1::TestSubmissionRequest>(competition), file, {});
}

absl::StatusOr<v1::Leaderboard> Competitions::Close(const std::string& competition) const {
  return Take(connection_->Unary(&CompetitionStub::CloseCompetition,
                                 About<v1::CloseCompetitionRequest>(competition)),
              &v1::CloseCompetitionResponse::leaderboard);
}

absl::Status Competitions::Delete(const std::string& competition) const {
  return connection_
      ->Unary(&CompetitionStub::DeleteCompetition, About<v1::DeleteCompetitionRequest>(competition),
              OnlyOnce())
      .status();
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
