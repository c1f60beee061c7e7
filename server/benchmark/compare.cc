#include <algorithm>
#include <array>
#include <cmath>

#include "server/base/problem.h"
#include "server/benchmark/evaluate.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/views.h"
#include "server/metric/forecast.h"

namespace holdout {
namespace {

absl::StatusOr<AuditItem> VerdictOn(AuditItem item, double better_by) {
  v1::Score& score = item.record.score;
  if (!std::isfinite(better_by)) return WrongSetting("better_by", "must be a number");
  if (!item.claim)
    return Invalid("There can be no verdict on %s, because %s.", score.metric(), score.reason());
  item.bar = better_by + 0.0;
  item.sign = score.higher_is_better() ? 1 : -1;
  // A win in the capped loss alone is no win. It is "not shown", whatever was replied before.
  const bool by_the_cap = score.has_uncapped() && item.sign * score.uncapped() < better_by;
  if (by_the_cap) item.claim.reset();
  item.record.figure =
      FigureKey(score.metric(), "", "",
                absl::StrFormat("%s %a", by_the_cap ? "short of" : "at least", *item.bar));
  return item;
}

// To two digits. A claim that has failed here needs clearly more rows, whatever the forecast.
std::optional<int64_t> RowsToSettle(const AuditItem& verdict, const v1::Benchmark& benchmark) {
  Claim gain = verdict.claim->open();
  gain.sign = verdict.sign;
  const std::optional<double> growth =
      GrowthToShow(gain, *verdict.bar + verdict.claim->slack(), benchmark.rules().confidence());
  if (!growth) return std::nullopt;
  const double rows =
      std::max(*growth, 2.0) * static_cast<double>(benchmark.open_rows() + benchmark.sealed_rows());
  const double unit = std::pow(10, std::max(std::floor(std::log10(rows)) - 1, 0.0));
  return std::llround(std::ceil(rows / unit) * unit);
}

}  // namespace

absl::StatusOr<v1::CompareResponse> Compare(const Context& context, const Caller& caller,
                                            const v1::CompareRequest& request) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, caller, request.benchmark()));
  const v1::Benchmark& benchmark = access.benchmark.description;
  RETURN_IF_ERROR(RequireSight(access.grant));
  if (request.model() == request.baseline())
    return Invalid("The model and the baseline are both %s.", Quoted(request.model()));
  ASSIGN_OR_RETURN(const auto table, context.tables.Get(access.benchmark.id));
  std::array<ModelRecord, 2> records;
  std::array<Secret<Table>, 2> cells;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    for (size_t i = 0; i < 2; ++i) {
      ASSIGN_OR_RETURN(records[i], RequireModel(transaction, caller, access.benchmark,
                                                i == 0 ? request.model() : request.baseline()));
      ASSIGN_OR_RETURN(cells[i], LoadModel(transaction, records[i], table->rows));
    }
    return absl::OkStatus();
  }));
  const std::vector<const ModelRecord*> models = {&records.front(), &records.back()};
  BenchmarkRows rows = {table.get(), {&cells.front(), &cells.back()}};
  Warnings warnings;
  ASSIGN_OR_RETURN(const auto metrics, MetricsFor(benchmark, request.metrics(), models, warnings));
  // A verdict must not slip to another metric in silence.
  if (request.has_better_by() && request.metrics().empty() &&
      metrics[0] != benchmark.rules().metrics(0))
    return WrongSetting("metrics", "must name the verdict's metric, because " +
                                       warnings[0].substr(0, warnings[0].size() - 1));
  ASSIGN_OR_RETURN(const Segmenting segmenting, SegmentBy(benchmark, request.by(), rows));

  AuditRequest audit = {access.benchmark};
  ASSIGN_OR_RETURN(audit.items, ItemsFor(benchmark, models, rows, metrics, segmenting));
  const size_t verdicts = request.has_better_by() ? 1 : 0;
  if (request.has_better_by()) {
    ASSIGN_OR_RETURN(AuditItem verdict, VerdictOn(audit.items[0], request.better_by()));
    audit.items.insert(audit.items.begin(), std::move(verdict));
  }
  for (size_t i = verdicts; i < audit.items.size() && !request.certify(); ++i)
    audit.items[i].claim.reset();
  ASSIGN_OR_RETURN(const AuditReceipt receipt, Audit(context, caller, audit));

  v1::CompareResponse response;
  *response.mutable_scores() = ScoresIn(receipt, audit, verdicts, warnings);
  if (request.has_better_by()) response.set_shown(false);
  if (request.has_better_by() && audit.items[0].claim) {
    const v1::Score& first = response.scores(0);
    const bool by_interval =
        first.has_lower() &&
        (first.higher_is_better() ? first.lower() : -first.upper()) >= request.better_by();
    response.set_shown(by_interval ||
                       receipt.records[0].score.guarantee() == v1::GUARANTEE_CERTIFIED);
    if (const auto needed =
            response.shown() ? std::nullopt : RowsToSettle(audit.items[0], benchmark))
      response.set_rows_needed(*needed);
  }
  response.set_summary(SummaryOfComparison(request, response, benchmark.rules().confidence()));
  response.set_note(WhatIsPromised(benchmark, response.scores(),
                                   records[0].description.input() == v1::MODEL_INPUT_SCORES ||
                                       records[1].description.input() == v1::MODEL_INPUT_SCORES));
  response.set_looks(receipt.looks);
  response.set_unanswered(receipt.unanswered);
  *response.mutable_grant() = receipt.grant;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
