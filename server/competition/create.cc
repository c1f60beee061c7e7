#include "server/competition/create.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/competition/board/views.h"
#include "server/competition/rules.h"
#include "server/competition/solution/solution.h"
#include "server/competition/solution/solution_checks.h"
#include "server/competition/teams/teams.h"
#include "server/metric/scorer.h"
#include "server/privacy/counting.h"
#include "server/store/benchmarks.h"
#include "server/store/drafts.h"
#include "server/store/tables.h"
#include "server/team_guard/team_guard.h"

namespace holdout {

absl::StatusOr<v1::Rules> CheckNewCompetition(const Context& context,
                                              const v1::CreateCompetitionRequest& request) {
  RETURN_IF_ERROR(CheckName("a competition", request.name()));
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    if (const std::string& earlier = request.rules().teams_from(); !earlier.empty())
      RETURN_IF_ERROR(RequireCompetition(transaction, earlier).status());
    return RequireFreeName(transaction, request.name());
  }));
  return CheckRules(request.rules(), context.now());
}

absl::StatusOr<v1::CreateCompetitionResponse> CreateCompetition(
    const Context& context, const v1::CreateCompetitionRequest& request, Upload upload) {
  v1::CreateCompetitionResponse response;
  v1::Competition& competition = *response.mutable_competition();
  competition.set_name(request.name());
  *competition.mutable_create_time() = ToTimestamp(context.now());
  v1::Rules& rules = *competition.mutable_rules();
  ASSIGN_OR_RETURN(rules, CheckNewCompetition(context, request));
  competition.set_higher_is_better(TaskOf(competition).HigherIsBetter());
  competition.set_rules_version(1);
  const absl::Status capped = RequireACapOnJoining(rules);  // It matters once the guard is settled.
  const std::string code = std::exchange(*rules.mutable_join_code(), "");
  competition.set_can_join(!code.empty());

  Warnings warnings;
  const std::string file =
      Excerpt(upload.options.name().empty() ? "The file" : upload.options.name(), 100);
  std::string fingerprint;
  ASSIGN_OR_RETURN(Table solution,
                   ReadSolution(context, std::move(upload), competition, fingerprint, warnings));
  RETURN_IF_ERROR(CheckOrderOfIds(file, competition, solution));
  if (GuardOf(rules).AddsNoise()) RETURN_IF_ERROR(SettleBounds(solution, competition));

  ASSIGN_OR_RETURN(const Scorer on_public, TrySolution(competition, solution));
  const bool by_default = request.rules().guard() == v1::GUARD_UNSPECIFIED &&
                          !rules.policy().has_sigma() && !rules.policy().has_half_width();
  RETURN_IF_ERROR(GuardOf(rules).settle(on_public, by_default, competition, warnings));
  RETURN_IF_ERROR(capped);
  SetGuarantee(competition);
  WarnOfWeaknesses(competition, solution, warnings);
  RETURN_IF_ERROR(WarnIfTheCapBites(competition, on_public, warnings));
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());

  CompetitionRecord record = {.description = competition};
  record.description.clear_forecast();
  rules.set_join_code(code);
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const v1::Competition view, ViewOf(transaction, record, Reader::kAnyone));
    competition.set_note(view.note());
    competition.set_bound(view.bound());
    competition.set_guard_note(view.guard_note());
    return absl::OkStatus();
  }));
  if (request.validate_only()) return response;

  DatasetRecord dataset = {.description = DescribeTable(solution)};
  dataset.description.set_name(request.name());
  Draft draft(context.store, dataset);
  RETURN_IF_ERROR(draft.AddTable(solution));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(RequireFreeName(transaction, request.name()));
    ASSIGN_OR_RETURN(record.id, draft.Publish(transaction));
    RETURN_IF_ERROR(SaveCompetition(transaction, record));
    RETURN_IF_ERROR(SaveJoinCode(transaction, record.id, code));
    if (!fingerprint.empty()) RETURN_IF_ERROR(SaveFingerprint(transaction, record.id, fingerprint));
    v1::LedgerEntry entry = NewEntry(context, v1::EVENT_COMPETITION_CREATED, request.name(), "");
    if (rules.policy().has_sigma()) *entry.mutable_policy() = rules.policy();
    RETURN_IF_ERROR(AppendToLedger(transaction, entry));
    return rules.teams_from().empty() ? absl::OkStatus()
                                      : CarryTeamsOver(context, transaction, record);
  }));
  context.tables.Put(record.id, SecretTable(std::move(solution)));
  return response;
}

}  // namespace holdout
