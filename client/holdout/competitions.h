// Competitions, for the owner and for teams.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/client.h"
#include "holdout/file.h"
#include "holdout/v1/competition_service.pb.h"

namespace holdout {

// Calls block, and may be made from many threads at once. Retries are as in Client for a team's
// calls, and as in Owner for the owner's. Owner revokes and replaces a team's token.
class Competitions {
 public:
  // The client need not outlive this object.
  explicit Competitions(const Client& client) : connection_(client.connection_) {}

  // For the owner.

  // Read the response's warnings and its forecast of the noise.
  absl::StatusOr<v1::CreateCompetitionResponse> Create(const std::string& name,
                                                       const v1::Rules& rules,
                                                       const File& solution) const;

  // Adds the named teams and those listed in `file`, or none. The result holds the only copy of
  // their tokens.
  absl::StatusOr<std::vector<v1::Team>> AddTeams(
      const std::string& competition, const std::vector<std::string>& names,
      const File* file = nullptr, std::vector<std::string>* warnings = nullptr) const;
  absl::StatusOr<std::vector<v1::Team>> ListTeams(const std::string& competition) const;

  absl::StatusOr<v1::Team> UpdateTeam(const v1::UpdateTeamRequest& request) const;
  absl::StatusOr<v1::MergeTeamsResponse> MergeTeams(const std::string& competition,
                                                    const std::string& into,
                                                    const std::string& from) const;

  // The response's `changes` say what a top-up has cost.
  absl::StatusOr<v1::UpdateCompetitionResponse> Update(
      const v1::UpdateCompetitionRequest& request) const;

  // It has the name of the file's options. A file that holds the solution's targets, or cannot be
  // searched for them, is refused unless you have `checked` it.
  absl::StatusOr<v1::AddDataFileResponse> AddDataFile(const std::string& competition,
                                                      const File& file, bool checked = false) const;
  absl::StatusOr<v1::SubmitResponse> AddBaseline(const std::string& competition,
                                                 const std::string& name, const File& file) const;

  // Rescoring has two steps. The second only previews it unless `apply` is set, and calls
  // `progress` on the way. After any failure, repeating both goes on from where it stopped.
  absl::StatusOr<v1::MendSolutionResponse> Mend(const std::string& competition,
                                                const File& solution) const;
  absl::StatusOr<v1::RescoreResponse> Rescore(
      const std::string& competition, int64_t solution_version, bool apply,
      const std::function<void(int64_t done, int64_t all)>& progress = {},
      bool drop_stale = false) const;

  absl::StatusOr<v1::ListSimilarResponse> ListSimilar(const std::string& competition) const;
  absl::StatusOr<v1::GetGradesResponse> Grades(const std::string& competition,
                                               const File* roster = nullptr) const;

  // The only copy of the token for the worker that runs the owner's own metric.
  absl::StatusOr<std::string> AddScorer(const std::string& competition) const;

  // A file's exact scores, with no record.
  absl::StatusOr<v1::TestSubmissionResponse> Test(const std::string& competition,
                                                  const File& file) const;

  // Closing is final. It returns the private leaderboard, which the teams then see too.
  absl::StatusOr<v1::Leaderboard> Close(const std::string& competition,
                                        bool fail_pending = false) const;
  absl::StatusOr<v1::DeleteCompetitionResponse> Delete(const std::string& competition) const;

  // For such a worker, which reads a job's files with ReadFile.

  absl::StatusOr<v1::TakeJobResponse> TakeJob(const std::string& competition) const;
  absl::Status ReportJob(const v1::ReportJobRequest& request, const File& values) const;

  // For a team.

  // It needs no token, and the result holds the only copy of the team's.
  absl::StatusOr<v1::Team> Join(const std::string& competition, const std::string& team,
                                const std::string& code) const;

  // RESOURCE_EXHAUSTED at the total or daily limit. A refused file costs nothing, and neither do
  // predictions that the team has sent before.
  absl::StatusOr<v1::SubmitResponse> Submit(const std::string& competition, const File& file,
                                            const std::string& description = "",
                                            const std::string& request_id = "") const;

  // While that submission is PENDING, waits up to `patience` for its scorer, and updates `reply`.
  void AwaitScore(const std::string& competition, absl::Duration patience,
                  v1::SubmitResponse& reply) const;

  // Replaces the team's choice for the final ranking, and returns all of its submissions.
  absl::StatusOr<std::vector<v1::Submission>> ChooseFinals(
      const std::string& competition, const std::vector<int64_t>& numbers) const;

  // For both. A team sees only its own competition and submissions.

  absl::StatusOr<std::vector<v1::Competition>> List() const;
  absl::StatusOr<v1::Competition> Get(const std::string& competition) const;
  absl::StatusOr<std::string> GetSampleSubmission(const std::string& competition) const;  // As CSV.
  absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(const std::string& competition) const;
  absl::StatusOr<v1::Leaderboard> GetLeaderboard(const std::string& competition) const;
  absl::StatusOr<std::vector<v1::Change>> ListChanges(const std::string& competition) const;

  // Passes each piece of a data file or a submitted one to `write`.
  absl::Status ReadFile(const v1::ReadFileRequest& request,
                        const std::function<void(absl::string_view)>& write) const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace holdout
