#include <deque>
#include <set>

#include "server/benchmark/board.h"
#include "server/benchmark/evaluate.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/views.h"

namespace holdout {
namespace {

struct Finalist {
  ModelRecord record;
  Secret<Table> cells;
  BenchmarkRows rows;
};

}  // namespace

absl::StatusOr<v1::RunFinalResponse> RunFinal(const Context& context, const Caller& caller,
                                              const v1::RunFinalRequest& request) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, caller, request.benchmark()));
  const v1::Benchmark& benchmark = access.benchmark.description;
  const std::set<std::string> names(request.models().begin(), request.models().end());
  if (names.empty() || names.size() > 200) return Invalid("A final has 1 to 200 models.");
  ASSIGN_OR_RETURN(const auto table, context.tables.Get(access.benchmark.id));
  std::deque<Finalist> finalists;
  std::vector<const ModelRecord*> models;
  for (const std::string& name : names) {
    Finalist& finalist = finalists.emplace_back();
    finalist.rows = {table.get(), {&finalist.cells}};
    models.push_back(&finalist.record);
    RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
      ASSIGN_OR_RETURN(finalist.record, RequireModel(transaction, caller, access.benchmark, name));
      ASSIGN_OR_RETURN(finalist.cells, LoadModel(transaction, finalist.record, table->rows));
      return absl::OkStatus();
    }));
  }
  Warnings left_out;
  ASSIGN_OR_RETURN(std::vector<std::string> metrics,
                   MetricsFor(benchmark, request.metrics(), models, left_out));
  // There is no second final, so nothing is left out of it unasked.
  if (!left_out.empty()) return Invalid("Name the final's ⟦metrics⟧, because %s", left_out[0]);
  if (request.metrics().empty()) {
    std::erase_if(metrics, [](const std::string& name) { return !HasParts(*FindMetric(name)); });
    if (metrics.empty())
      return Invalid("None of the benchmark's metrics can be certified. Name other ⟦metrics⟧.");
  }

  AuditRequest audit = {.benchmark = access.benchmark, .final = true};
  for (const Finalist& finalist : finalists) {
    ASSIGN_OR_RETURN(std::vector<AuditItem> items,
                     ItemsFor(benchmark, {&finalist.record}, finalist.rows, metrics, {}));
    for (AuditItem& item : items) {
      const v1::Score& score = item.record.score;
      if (!item.claim)
        return Invalid("%s can have no final %s, because %s.", Quoted(item.model), score.metric(),
                       score.reason());
      item.record.figure = FigureKey(score.metric(), "", "", kFinalKind);
      audit.items.push_back(std::move(item));
    }
  }
  ASSIGN_OR_RETURN(const AuditReceipt receipt, Audit(context, caller, audit));

  std::vector<Standing> standings;
  for (size_t i = 0; i < audit.items.size(); i += metrics.size())
    standings.push_back({audit.items[i].model, receipt.records[i].score});
  std::vector<v1::BoardEntry> entries = RankModels(standings);
  v1::RunFinalResponse response;
  response.set_summary(SummaryOfRanking(standings, entries));
  Scores all;
  for (v1::BoardEntry& entry : entries) {
    const auto place = std::distance(names.begin(), names.find(entry.model()));
    *entry.mutable_details() = finalists[place].record.description;
    for (size_t i = 0; i < metrics.size(); ++i)
      (*all.Add() = *entry.add_scores() = receipt.records[place * metrics.size() + i].score)
          .clear_ordinary_lower();
    *response.add_entries() = std::move(entry);
  }
  response.set_note(WhatIsPromised(benchmark, all) +
                    " The purse is spent, and nothing more can be certified.");
  return response;
}

}  // namespace holdout
