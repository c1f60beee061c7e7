// A team in its competition at one moment, and whether it may submit.

#pragma once

#include <string>
#include <vector>

#include "server/access/context.h"
#include "server/store/competitions.h"
#include "server/store/submissions.h"
#include "server/store/teams.h"

namespace holdout {

struct Entrant {
  // Of the team's submissions it reads only those that are sought, and those that could be final.
  // It is UNAVAILABLE if the team has just been merged, as a retry then finds the other.
  static absl::StatusOr<Entrant> Read(const Context& context, Transaction& transaction,
                                      const std::string& competition, int64_t team_id,
                                      const SoughtSubmissions& sought = {});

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

  // These two find only what was sought, or else null. The first is the submission that these
  // predictions would only repeat.
  const SubmissionRecord* FindRepeat(const std::string& digest) const;

  const SubmissionRecord* FindRequest(const std::string& request_id) const;

  CompetitionRecord competition;
  TeamRecord team;
  std::vector<SubmissionRecord> submissions = {};
  absl::Time now = {};
  SubmissionTotals totals = {};
  int64_t free_failures = 0;
  int64_t used_today = 0;  // It is counted only under a daily limit.
};

}  // namespace holdout
