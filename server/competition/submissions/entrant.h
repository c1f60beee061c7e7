// A team in its competition at one moment, and whether it may submit.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/access/context.h"
#include "server/store/competitions.h"
#include "server/store/submissions.h"
#include "server/store/teams.h"

namespace holdout {

struct Entrant {
  // UNAVAILABLE if the team has just been merged, as a retry then finds the other.
  static absl::StatusOr<Entrant> Read(const Context& context, Transaction& transaction,
                                      const std::string& competition, int64_t team_id);

  const v1::Competition& description() const { return competition.description; }
  bool HasADailyLimit() const {
    return description().rules().has_max_daily_submissions() && !team.details.baseline();
  }

  v1::Allowance Allowance() const;
  std::string AllowanceInWords() const;

  // Whether a submission would be scored but not ranked. A baseline never is.
  bool IsLate() const;

  // The first refuses a team that may not submit now, and the second also one that is at a limit.
  absl::Status RequireWelcome() const;
  absl::Status CheckLimits() const;

  // The submission that these predictions would only repeat.
  std::optional<size_t> FindRepeat(const std::string& digest) const;

  // None for an empty id.
  std::optional<size_t> FindRequest(const std::string& request_id) const;

  CompetitionRecord competition;
  TeamRecord team;
  std::vector<SubmissionRecord> submissions = {};
  absl::Time now = {};
};

}  // namespace holdout
