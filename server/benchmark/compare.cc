// The differences between two stored models, and a verdict on them.

#include "server/access/entries.h"
#include "server/benchmark/evaluate.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/sentences.h"
#include "server/benchmark/standings.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/suits.h"
#include "server/benchmark/verdict.h"
#include "server/benchmark/views.h"
#include "server/benchmark/withheld.h"

namespace holdout {
namespace {

// Those of a gate follow the ones that are asked for.
absl::StatusOr<std::vector<std::string>> MetricsToCompare(
    const v1::CompareRequest& request, const v1::Benchmark& benchmark,
    const std::vector<const ModelRecord*>& models, Warnings& warnings) {
  ASSIGN_OR_RETURN(std::vector<std::string> metrics,
                   MetricsFor(benchmark, request.metrics(), models, warnings));
  // A verdict must not slip to another metric in silence.
  if (request.has_better_by() && request.metrics().empty() &&
      metrics[0] != benchmark.rules().metrics(0))
    return WrongSetting("metrics", "must name the verdict's metric, because " +
                                       warnings[0].substr(0, warnings[0].size() - 1));
  for (const v1::NoWorse& each : request.no_worse()) {
    if (const std::string why = WhyNotAll(benchmark, models, each.metric()); !why.empty())
      return WrongSetting("no_worse", "does not suit, because " + why);
    if (!absl::c_linear_search(metrics, each.metric())) metrics.push_back(each.metric());
  }
  return metrics;
}

// A segment can become too small as the debt grows, but a verdict that was shown stays so.
absl::Status RecallIfShown(Transaction& transaction, const BenchmarkRecord& benchmark,
                           PlannedVerdict& verdict) {
  const ScoreRecord& asked = verdict.item.record;
  ASSIGN_OR_RETURN(const auto kept,
                   FindScore(transaction, benchmark.id, asked.subject, asked.figure));
  if (!kept || kept->score.guarantee() != v1::GUARANTEE_CERTIFIED ||
      verdict.outcome == PlannedVerdict::Outcome::kByTheCap)
    return absl::OkStatus();
  verdict.outcome = PlannedVerdict::Outcome::kKnown;
  verdict.item.demands.clear();
  verdict.too_small.clear();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::CompareResponse> Compare(const Context& context, const Caller& caller,
                                            const v1::CompareRequest& asked) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access, OpenBenchmark(context, caller, asked.benchmark()));
  const v1::Benchmark& benchmark = access.benchmark.description;
  RETURN_IF_ERROR(RequireSight(access.grant));
  if (access.IsCounted())
    return absl::PermissionDeniedError(
        "The features are secret, so only the owner may compare models.");
  RETURN_IF_ERROR(RequireSegments(access, asked.by()));
  v1::CompareRequest request = asked;
  RETURN_IF_ERROR(CheckMargins(request));
  if (request.model() == request.baseline())
    return Invalid("The model and the baseline are both %s.", Quoted(request.model()));

  ASSIGN_OR_RETURN(const auto table, RowsOfEdition(context, access.benchmark));
  ModelShelf shelf(context, access.benchmark, *table);
  RETURN_IF_ERROR(shelf.MakeRoomFor(caller, {request.model(), request.baseline()}));
  ASSIGN_OR_RETURN(const LoadedModel model, shelf.Require(caller, request.model()));
  ASSIGN_OR_RETURN(const LoadedModel baseline, shelf.Require(caller, request.baseline()));
  const std::vector<const ModelRecord*> models = {&model.record, &baseline.record};
  for (const ModelRecord* each : models) {
    if (access.SeesOnlyItsOwn() && each->description.analyst() != caller.name)
      return NoSuch("model", each->description.name(), "GetBoard:" + benchmark.name());
  }
  BenchmarkRows rows = {table.get(), {&model.cells, &baseline.cells}};
  Warnings warnings;
  ASSIGN_OR_RETURN(const auto metrics, MetricsToCompare(request, benchmark, models, warnings));
  ASSIGN_OR_RETURN(const Segmenting segmenting, SegmentBy(benchmark, request.by(), rows));
  AuditRequest audit = {access.benchmark};
  ASSIGN_OR_RETURN(audit.items, ItemsFor(benchmark, models, rows, metrics, segmenting));

  KnownGains known;
  Purse purse;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(purse, PurseOf(transaction, access.benchmark));
    ASSIGN_OR_RETURN(
        known, GainsShown(transaction, access.benchmark, metrics[0], audit.items[0].subjects));
    return absl::OkStatus();
  }));
  audit.items[0].known = known.Differences(audit.items[0].record.score.higher_is_better());
  std::optional<PlannedVerdict> verdict;
  if (AsksForAVerdict(request)) {
    ASSIGN_OR_RETURN(verdict, PlanVerdict(request, benchmark, audit.items, purse.debt, known.gain));
    RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
      return RecallIfShown(transaction, access.benchmark, *verdict);
    }));
  }
  for (AuditItem& item : audit.items) {
    if (!request.certify()) item.claim.reset();
  }
  const size_t verdicts = verdict && !verdict->item.demands.empty() ? 1 : 0;
  if (verdicts > 0) audit.items.insert(audit.items.begin(), verdict->item);
  ASSIGN_OR_RETURN(const AuditReceipt receipt, Audit(context, caller, audit));

  v1::CompareResponse response;
  *response.mutable_scores() = ScoresIn(receipt, audit, verdicts, verdict.has_value(), warnings);
  if (verdict) {
    const v1::Score& first = response.scores(0);
    const bool by_interval =
        verdicts > 0 && request.no_worse().empty() && first.has_lower() &&
        (first.higher_is_better() ? first.lower() : -first.upper()) >= request.better_by();
    response.set_shown(
        verdict->outcome == PlannedVerdict::Outcome::kKnown || by_interval ||
        (verdicts > 0 && receipt.records[0].score.guarantee() == v1::GUARANTEE_CERTIFIED));
    if (!response.shown() && verdict->rows_needed) response.set_rows_needed(*verdict->rows_needed);
    if (verdict->weakest) *response.mutable_weakest() = *verdict->weakest;
    response.mutable_too_small()->Add(verdict->too_small.begin(), verdict->too_small.end());
    response.mutable_left_out()->Add(verdict->left_out.begin(), verdict->left_out.end());
    if (!verdict->too_small.empty())
      warnings.emplace_back(
          "⟦min_segment⟧ leaves small segments out of the verdict. A larger margin needs fewer "
          "rows.");
  }
  response.set_summary(
      verdict ? SummaryOfVerdict(request, response, *verdict, benchmark.rules().confidence())
              : SummaryOfComparison(request, response.scores(0), known.gain.has_value(),
                                    known.loss.has_value()));
  response.set_note(WhatIsPromised(benchmark, response.scores(),
                                   absl::c_any_of(models, [](const ModelRecord* each) {
                                     return each->description.input() == v1::MODEL_INPUT_SCORES;
                                   })));
  response.set_looks(receipt.looks);
  response.set_unanswered(receipt.unanswered);
  *response.mutable_grant() = receipt.grant;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
