// Competitions, for the owner and for teams.

#pragma once

#include <cstdint>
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
  absl::StatusOr<std::vector<v1::Team>> AddTeams(const std::string& competition,
                                                 const std::vector<std::string>& names,
                                                 const File* file = nullptr) const;
  absl::StatusOr<std::vector<v1::Team>> ListTeams(const std::string& competition) const;

  // A file's exact scores, with no record.
  absl::StatusOr<v1::TestSubmissionResponse> Test(const std::string& competition,
                                                  const File& file) const;

  // Closing is final. It returns the private leaderboard, which the teams then see too.
  absl::StatusOr<v1::Leaderboard> Close(const std::string& competition) const;
  absl::Status Delete(const std::string& competition) const;

  // For a team.

  // RESOURCE_EXHAUSTED at the total or daily limit. A refused file costs nothing, and neither do
  // predictions that the team has sent before.
  absl::StatusOr<v1::SubmitResponse> Submit(const std::string& competition, const File& file,
                                            const std::string& description = "",
                                            const std::string& request_id = "") const;

  // Replaces the team's choice for the final ranking, and returns all of its submissions.
  absl::StatusOr<std::vector<v1::Submission>> ChooseFinals(
      const std::string& competition, const std::vector<int64_t>& numbers) const;

  // For both. A team sees only its own competition and submissions.

  absl::StatusOr<std::vector<v1::Competition>> List() const;
  absl::StatusOr<v1::Competition> Get(const std::string& competition) const;
  absl::StatusOr<std::string> GetSampleSubmission(const std::string& competition) const;  // As CSV.
  absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(const std::string& competition) const;
  absl::StatusOr<v1::Leaderboard> GetLeaderboard(const std::string& competition) const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace holdout
