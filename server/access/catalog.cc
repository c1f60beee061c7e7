#include "server/access/catalog.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/budget.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/base/wording.h"
#include "server/store/benchmarks.h"

namespace holdout {
namespace {

absl::StatusOr<DatasetRecord> OwnerView(Transaction& transaction, DatasetRecord dataset) {
  dataset.description.set_dataset_id(dataset.id);
  if (!dataset.description.has_total()) return dataset;
  ASSIGN_OR_RETURN(*dataset.description.mutable_total(), TotalOf(transaction, dataset));
  return dataset;
}

// The total would tell one analyst about the others.
absl::StatusOr<DatasetRecord> AnalystView(Transaction& transaction, const GrantRecord& grant) {
  ASSIGN_OR_RETURN(DatasetRecord dataset, DatasetById(transaction, grant.dataset_id));
  dataset.description.clear_total();
  *dataset.description.mutable_policy() = grant.terms.policy();
  return dataset;
}

absl::StatusOr<DatasetRecord> View(const Context& context, const Caller& caller,
                                   absl::string_view name) {
  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<DatasetRecord> {
    if (caller.is_owner) {
      ASSIGN_OR_RETURN(DatasetRecord dataset, RequireDataset(transaction, name));
      return OwnerView(transaction, std::move(dataset));
    }
    ASSIGN_OR_RETURN(const GrantRecord grant, RequireOwnGrant(transaction, caller, name));
    return AnalystView(transaction, grant);
  });
}

}  // namespace

absl::StatusOr<DatasetRecord> RequireDataset(Transaction& transaction, absl::string_view name) {
  ASSIGN_OR_RETURN(std::optional<DatasetRecord> dataset, FindDataset(transaction, name));
  if (dataset) return *std::move(dataset);
  return NoSuch("dataset", name, "ListDatasets");
}

absl::StatusOr<CompetitionRecord> RequireCompetition(Transaction& transaction,
                                                     absl::string_view name) {
  ASSIGN_OR_RETURN(std::optional<CompetitionRecord> found, FindCompetition(transaction, name));
  if (found) return *std::move(found);
  return NoSuch("competition", name, "ListCompetitions");
}

absl::StatusOr<CompetitionRecord> RequireCompetition(Transaction& transaction, const Caller& caller,
                                                     absl::string_view name) {
  ASSIGN_OR_RETURN(TeamSeat seat, RequireSeat(transaction, caller, name));
  return std::move(seat.competition);
}

absl::StatusOr<std::optional<TeamRecord>> TeamOf(Transaction& transaction, const Caller& caller,
                                                 int64_t competition_id) {
  std::optional<TeamRecord> team;
  if (caller.competition_id == competition_id) {
    ASSIGN_OR_RETURN(team, TeamById(transaction, caller.analyst_id));
  }
  for (const int64_t origin : {caller.holder_id, caller.analyst_id}) {
    if (team || origin == 0) continue;
    ASSIGN_OR_RETURN(team, FindTeamByOrigin(transaction, competition_id, origin));
  }
  if (team && team->merged_into != 0) return TeamById(transaction, team->merged_into);
  return team;
}

absl::StatusOr<TeamSeat> RequireSeat(Transaction& transaction, const Caller& caller,
                                     absl::string_view name) {
  if (caller.is_owner) {
    ASSIGN_OR_RETURN(CompetitionRecord record, RequireCompetition(transaction, name));
    return TeamSeat{std::move(record)};
  }
  ASSIGN_OR_RETURN(std::optional<CompetitionRecord> found, FindCompetition(transaction, name));
  if (found && caller.is_scorer && found->id == caller.competition_id)
    return TeamSeat{*std::move(found)};
  if (found && !caller.is_scorer) {
    ASSIGN_OR_RETURN(std::optional<TeamRecord> team, TeamOf(transaction, caller, found->id));
    if (team) return TeamSeat{*std::move(found), *std::move(team)};
  }
  return absl::PermissionDeniedError(absl::StrCat("This token is in no competition ", Quoted(name),
                                                  ". ⟦ListCompetitions⟧ shows its own."));
}

absl::Status RequireFreeName(Transaction& transaction, const std::string& name) {
  ASSIGN_OR_RETURN(const auto dataset, FindDataset(transaction, name));
  ASSIGN_OR_RETURN(const auto competition, FindCompetition(transaction, name));
  ASSIGN_OR_RETURN(const auto benchmark, FindBenchmark(transaction, name));
  if (!dataset && !competition && !benchmark) return absl::OkStatus();
  return NameTaken(
      name,
      absl::StrFormat("There is a %s %s already, and its rows never change. Go on using it, or, "
                      "for other rows, choose another name or delete that one first.",
                      dataset ? "dataset" : (competition ? "competition" : "benchmark"), name));
}

absl::StatusOr<GrantRecord> RequireOwnGrant(Transaction& transaction, const Caller& caller,
                                            absl::string_view dataset) {
  ASSIGN_OR_RETURN(std::optional<GrantRecord> grant,
                   FindGrant(transaction, caller.analyst_id, dataset));
  if (grant) return *std::move(grant);
  return absl::PermissionDeniedError(absl::StrCat("Analyst ", caller.name,
                                                  " has no grant on a dataset ", Quoted(dataset),
                                                  ". ⟦ListDatasets⟧ shows the granted ones."));
}

absl::Status RequireIds(const SecretTable& table) {
  if (table.ids) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "This dataset has no ids. Its owner publishes them by adding it with ⟦id_column⟧ COLUMN.");
}

absl::StatusOr<v1::ListDatasetsResponse> ListDatasets(const Context& context,
                                                      const Caller& caller) {
  v1::ListDatasetsResponse response;
  const auto add = [&](absl::StatusOr<DatasetRecord> view) {
    if (view.ok()) *response.add_datasets() = std::move(view->description);
    return view.status();
  };
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    if (caller.is_owner) {
      ASSIGN_OR_RETURN(std::vector<DatasetRecord> datasets, AllDatasets(transaction));
      for (auto& each : datasets) RETURN_IF_ERROR(add(OwnerView(transaction, std::move(each))));
    } else {
      ASSIGN_OR_RETURN(const auto grants, GrantsOf(transaction, caller.analyst_id));
      for (const GrantRecord& each : grants) RETURN_IF_ERROR(add(AnalystView(transaction, each)));
    }
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::GetDatasetResponse> GetDataset(const Context& context, const Caller& caller,
                                                  const v1::GetDatasetRequest& request) {
  ASSIGN_OR_RETURN(DatasetRecord dataset, View(context, caller, request.dataset()));
  v1::GetDatasetResponse response;
  *response.mutable_dataset() = std::move(dataset.description);
  return response;
}

absl::StatusOr<v1::ListIdsResponse> ListIds(const Context& context, const Caller& caller,
                                            const v1::ListIdsRequest& request) {
  ASSIGN_OR_RETURN(const DatasetRecord dataset, View(context, caller, request.dataset()));
  ASSIGN_OR_RETURN(int64_t row, ParsePageToken(request.page_token()));
  ASSIGN_OR_RETURN(const std::shared_ptr<const SecretTable> table, context.tables.Get(dataset.id));
  RETURN_IF_ERROR(RequireIds(*table));
  v1::ListIdsResponse response;
  for (size_t bytes = 0; row < table->rows && bytes < kPageBytes; ++row) {
    const std::string id(table->ids->all()[row]);
    response.add_ids(id);
    bytes += id.size() + 2;  // With its tag and length.
  }
  if (row < table->rows) response.set_next_page_token(absl::StrCat(row));
  return response;
}

}  // namespace holdout
