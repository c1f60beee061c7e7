#include "server/competition/teams/top_up.h"

#include "server/access/entries.h"
#include "server/mechanism/check.h"
#include "server/mechanism/cost.h"
#include "server/store/grants.h"
#include "server/store/teams.h"
#include "server/team_guard/team_guard.h"

namespace holdout {

absl::StatusOr<std::string> TopUp(Transaction& transaction, int64_t answers,
                                  const std::string& because, CompetitionRecord& record) {
  v1::Competition& competition = record.description;
  v1::Rules& rules = *competition.mutable_rules();
  std::string said = answers > 0 ? EndGuarantee(because, competition) : "";
  if (!GuardOf(rules).AddsNoise()) return said;
  Policy policy = FromProto(rules.policy());
  *policy.max_answers += answers;
  const double epsilon = SessionEpsilon(policy, competition.public_rows());
  if (!(epsilon <= kMaxEpsilon)) return Invalid("The noise is too small for that many answers.");
  if (answers > 0) {
    const double before = *policy.epsilon;
    policy.epsilon = std::max(before, RoundedUp(epsilon));
    absl::StrAppendFormat(&said, " That takes %s for each team, whose epsilon %s.",
                          Count(answers, "more noisy answer"),
                          policy.epsilon > before
                              ? absl::StrFormat("rises from %g to %g", before, *policy.epsilon)
                              : absl::StrFormat("stays within %g", before));
    *rules.mutable_policy() = ToProto(policy);
  }
  if (!rules.has_total_epsilon()) return said;
  ASSIGN_OR_RETURN(const int64_t taken, PlacesTaken(transaction, record));
  const int64_t room = TeamsWithinTotal(rules, policy, competition.public_rows());
  if (const int64_t needed = std::max<int64_t>(taken, 1); room < needed) {
    return Refusal(absl::StrFormat(
                       "With %s, that costs epsilon %g in all, which is more than "
                       "⟦total_epsilon⟧ %g. ⟦UpdateCompetition⟧ can raise it. Nothing was changed.",
                       Count(needed, "team"),
                       RoundedUp(EpsilonOfTeams(policy, competition.public_rows(), needed)),
                       rules.total_epsilon()),
                   rules);
  }
  if (!rules.has_max_teams() || room < rules.max_teams())
    absl::StrAppend(&said, " The total has room for ", Count(room, "team"), ".");
  rules.set_max_teams(room);
  return said;
}

absl::Status SaveToppedUp(Transaction& transaction, int64_t answers,
                          const CompetitionRecord& record) {
  RETURN_IF_ERROR(SaveCompetition(transaction, record));
  if (answers == 0) return absl::OkStatus();
  const v1::Rules& rules = record.description.rules();
  ASSIGN_OR_RETURN(const auto grants, GrantsOn(transaction, record.id));
  for (const GrantRecord& grant : grants) {
    v1::Policy policy = rules.policy();
    policy.set_max_answers(grant.terms.policy().max_answers() + answers);
    RETURN_IF_ERROR(SaveGrant(transaction, grant.analyst_id, record.id, policy,
                              GrantRho(FromProto(policy), grant.rows)));
  }
  return absl::OkStatus();
}

bool BaselinesTakePlaces(const v1::Rules& rules) {
  return rules.has_total_epsilon() || rules.policy().pooled();
}

absl::StatusOr<int64_t> PlacesTaken(Transaction& transaction, const CompetitionRecord& record) {
  return CountTeams(transaction, record.id, BaselinesTakePlaces(record.description.rules()));
}

}  // namespace holdout
