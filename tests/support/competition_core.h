#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "holdout/v1/competition_service.pb.h"
#include "server/competition/board/leaderboard.h"
#include "server/competition/create.h"
#include "server/competition/owner.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/submissions.h"
#include "server/competition/submissions/submit.h"
#include "server/competition/teams/teams.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {

// A server with one competition, "c".
class CompetitionCore : public Core {
 public:
  template <typename Request>
  static Request About(const std::string& more = "") {
    return Parse<Request>("competition: 'c' " + more);
  }

  // `rules` is in text format. Noise is chosen unless they name a guard, as test sets here are
  // small.
  absl::StatusOr<v1::CreateCompetitionResponse> Create(const std::string& rules,
                                                       const std::string& solution) const {
    auto request = Parse<v1::CreateCompetitionRequest>("name: 'c' rules {" + rules + "}");
    if (request.rules().guard() == v1::GUARD_UNSPECIFIED)
      request.mutable_rules()->set_guard(v1::GUARD_GAUSSIAN);
    return AsSent(CreateCompetition(context(), request, {.bytes = solution}));
  }

  Caller Team(const std::string& name) const {
    return Must(
        Identify(Must(AddTeams(context(), About<v1::AddTeamsRequest>("names: '" + name + "'")))
                     .teams(0)
                     .token()));
  }

  absl::StatusOr<v1::SubmitResponse> Send(const Caller& team, const std::string& csv,
                                          const std::string& more = "") const {
    return Submit(context(), team, About<v1::SubmitRequest>(more), {.pieces = PiecesOf(csv)});
  }

  absl::StatusOr<v1::TestSubmissionResponse> Test(const std::string& csv) const {
    return TestSubmission(context(), {.is_owner = true}, About<v1::TestSubmissionRequest>(),
                          {.bytes = csv});
  }

  v1::Leaderboard Board() const {
    return Must(GetLeaderboard(context(), {.is_owner = true}, About<v1::GetLeaderboardRequest>()))
        .leaderboard();
  }

  v1::Leaderboard Close() const {
    return Must(CloseCompetition(context(), About<v1::CloseCompetitionRequest>())).leaderboard();
  }
};

// A file with ids from 0, and `cells` of each id after it.
template <typename Cells>
std::string Csv(const std::string& header, int rows, Cells cells) {
  std::string csv = header + "\n";
  for (int id = 0; id < rows; ++id) absl::StrAppend(&csv, id, ",", cells(id), "\n");
  return csv;
}

}  // namespace holdout
