#include "server/competition/submissions/entrant.h"

#include "absl/algorithm/container.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/timestamp.h"
#include "server/competition/rules.h"
#include "server/team_guard/team_guard.h"

namespace holdout {
namespace {

// At the start of the day that is so many after the present one, in the competition's time zone.
absl::Time Midnight(const Entrant& entrant, int days) {
  const absl::TimeZone zone = ZoneOf(entrant.description().rules());
  return absl::FromCivil(absl::ToCivilDay(entrant.now, zone) + days, zone);
}

}  // namespace

absl::StatusOr<Entrant> Entrant::Read(const Context& context, Transaction& transaction,
                                      const std::string& competition, int64_t team_id,
                                      const SoughtSubmissions& sought) {
  Entrant entrant = {.now = context.now()};
  ASSIGN_OR_RETURN(entrant.team, TeamById(transaction, team_id));
  ASSIGN_OR_RETURN(auto record, FindCompetition(transaction, competition));
  if (!record || record->id != entrant.team.competition_id) return DatasetDeleted();
  entrant.competition = *std::move(record);
  if (entrant.team.merged_into != 0)
    return absl::UnavailableError("The team has just been merged. Send the request again.");
  const v1::Rules& rules = entrant.description().rules();
  SoughtSubmissions with_finals = sought;
  // Finals go by the scores that the team is shown, which are rounded where the features are
  // secret.
  with_finals.finals = entrant.description().has_features() ? kMaxCount : rules.max_finals();
  ASSIGN_OR_RETURN(entrant.submissions, SomeSubmissionsOf(transaction, team_id, with_finals));
  ASSIGN_OR_RETURN(entrant.totals, TotalsOfTeam(transaction, team_id));
  // Whether a scorer fails can turn on the solution, so a free failure could be used to probe it.
  const bool failures_count = entrant.description().rules_version() >= 1;
  if (!failures_count) {
    ASSIGN_OR_RETURN(entrant.free_failures, CountFailures(transaction, team_id));
  }
  if (!entrant.HasADailyLimit() || !RequireZone(rules).ok()) return entrant;
  ASSIGN_OR_RETURN(entrant.used_today, CountSubmissions(transaction, team_id, Midnight(entrant, 0),
                                                        Midnight(entrant, 1), failures_count));
  return entrant;
}

v1::Allowance Entrant::Allowance() const {
  const v1::Rules& rules = description().rules();
  v1::Allowance allowance;
  allowance.set_submissions_used(totals.count - free_failures + team.details.forfeited());
  allowance.set_submissions_left(
      std::max<int64_t>(rules.max_submissions() - allowance.submissions_used(), 0));
  if (!HasADailyLimit() || !RequireZone(rules).ok()) return allowance;
  allowance.set_daily_left(std::clamp<int64_t>(rules.max_daily_submissions() - used_today, 0,
                                               allowance.submissions_left()));
  *allowance.mutable_daily_reset_time() = ToTimestamp(Midnight(*this, 1));
  return allowance;
}

std::string Entrant::AllowanceInWords() const {
  const v1::Allowance allowance = Allowance();
  std::string text = absl::StrCat(Count(allowance.submissions_left(), "submission"), " left");
  if (allowance.has_daily_left()) {
    absl::StrAppend(
        &text, ", ", allowance.daily_left(), " of them before the daily limit resets at ",
        Moment(FromTimestamp(allowance.daily_reset_time()), ZoneOf(description().rules())));
  }
  return text + ".";
}

bool Entrant::IsLate() const {
  return !team.details.baseline() && !RequireOpen(description(), now).ok();
}

absl::Status Entrant::RequireWelcome() const {
  if (!team.details.disqualified().empty())
    return absl::PermissionDeniedError("The team is disqualified: " + team.details.disqualified());
  if (team.details.baseline()) return absl::OkStatus();
  RETURN_IF_ERROR(RequireStarted(description(), now));
  return description().rules().late_submissions() ? absl::OkStatus()
                                                  : RequireOpen(description(), now);
}

absl::Status Entrant::CheckLimits() const {
  RETURN_IF_ERROR(RequireWelcome());
  if (HasADailyLimit()) RETURN_IF_ERROR(RequireZone(description().rules()));
  const v1::Allowance allowance = Allowance();
  if (allowance.submissions_left() == 0) {
    return Refusal(absl::StrCat("The team has used all ",
                                Count(allowance.submissions_used(), "submission"), "."),
                   allowance);
  }
  if (!allowance.has_daily_left() || allowance.daily_left() > 0) return absl::OkStatus();
  return Refusal(
      absl::StrCat("The team has reached the daily limit of ",
                   description().rules().max_daily_submissions(), ": ", AllowanceInWords()),
      allowance);
}

const SubmissionRecord* Entrant::FindRequest(const std::string& request_id) const {
  for (size_t i = 0; !request_id.empty() && i < submissions.size(); ++i) {
    if (submissions[i].submission.request_id() == request_id) return &submissions[i];
  }
  return nullptr;
}

const SubmissionRecord* Entrant::FindRepeat(const std::string& digest) const {
  // Whether two packages wrote the same would tell of the secret features, and for free.
  for (size_t i = 0; !description().has_features() && i < submissions.size(); ++i) {
    const v1::Submission& each = submissions[i].submission;
    if (submissions[i].digest == digest && !submissions[i].HasFailed() && !each.stale() &&
        (!each.late() || IsLate()))
      return &submissions[i];
  }
  return nullptr;
}

}  // namespace holdout
