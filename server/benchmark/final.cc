// The owner's last look at the sealed rows.

#include <deque>
#include <set>

#include "server/benchmark/evaluate.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/sentences.h"
#include "server/benchmark/standings.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/views.h"

namespace holdout {
namespace {

// Up to this many units in all of its scores together, a final has sharp claims.
constexpr int64_t kMostSharpUnitsOfAFinal = 300'000;

class Final {
 public:
  Final(const Context& context, const Caller& caller, const BenchmarkRecord& benchmark,
        const SecretTable& table)
      : context_(context),
        caller_(caller),
        table_(table),
        audit_{.benchmark = benchmark, .final = true} {}

  absl::StatusOr<v1::RunFinalResponse> Run(const v1::RunFinalRequest& request) {
    const std::set<std::string> names(request.models().begin(), request.models().end());
    if (names.empty() || names.size() > 200) return Invalid("A final has 1 to 200 models.");
    if (names == std::set{request.against()})
      return WrongSetting("against", "names the final's only model");
    ModelShelf shelf(context_, audit_.benchmark, table_);
    std::vector<std::string> all(names.begin(), names.end());
    all.push_back(request.against());
    RETURN_IF_ERROR(shelf.MakeRoomFor(caller_, all));
    for (const std::string& name : names) {
      ASSIGN_OR_RETURN(finalists_.emplace_back(), shelf.Require(caller_, name));
    }
    if (!request.against().empty()) {
      ASSIGN_OR_RETURN(baseline_, shelf.Require(caller_, request.against()));
    }
    RETURN_IF_ERROR(ChooseMetrics(request.metrics()));
    for (const LoadedModel& finalist : finalists_) RETURN_IF_ERROR(AddItems({&finalist}));
    for (const LoadedModel& finalist : finalists_) {
      if (baseline_ && finalist.record.number != baseline_->record.number)
        RETURN_IF_ERROR(AddItems({&finalist, &*baseline_}));
    }
    const Split split = SplitOf(benchmark());
    for (AuditItem& item : audit_.items) {
      if (std::ssize(audit_.items) * (split.open_units + split.sealed_units) >
          kMostSharpUnitsOfAFinal)
        break;
      item.claim =
          FigureClaim::Fit(item.claim->figure(), {OpenSideOf(*item.rows)}, split, /*sharp=*/true);
    }
    RETURN_IF_ERROR(context_.store.Read(
        [&](Transaction& transaction) { return RecallWhatIsKnown(transaction); }));
    ASSIGN_OR_RETURN(const AuditReceipt receipt, Audit(context_, caller_, audit_));
    return context_.store.Read(
        [&](Transaction& transaction) { return Reply(transaction, receipt); });
  }

 private:
  const v1::Benchmark& benchmark() const { return audit_.benchmark.description; }

  absl::Status ChooseMetrics(const Names& asked) {
    std::vector<const ModelRecord*> models;
    for (const LoadedModel& each : finalists_) models.push_back(&each.record);
    if (baseline_) models.push_back(&baseline_->record);
    Warnings left_out;
    ASSIGN_OR_RETURN(metrics_, MetricsFor(benchmark(), asked, models, left_out));
    // There is no second final, so nothing is left out of it unasked.
    if (!left_out.empty()) return Invalid("Name the final's ⟦metrics⟧, because %s", left_out[0]);
    if (asked.empty())
      std::erase_if(metrics_,
                    [](const std::string& name) { return !CanBeCertified(*FindMetric(name)); });
    if (metrics_.empty())
      return Invalid("None of the benchmark's metrics can be certified. Name other ⟦metrics⟧.");
    return absl::OkStatus();
  }

  // Of one model, or of its difference from a second.
  absl::Status AddItems(const std::vector<const LoadedModel*>& loaded) {
    BenchmarkRows& rows = rows_.emplace_back(BenchmarkRows{&table_});
    std::vector<const ModelRecord*> models;
    for (const LoadedModel* each : loaded) {
      rows.models.push_back(&each->cells);
      models.push_back(&each->record);
    }
    ASSIGN_OR_RETURN(std::vector<AuditItem> items,
                     ItemsFor(benchmark(), models, rows, metrics_, {}));
    for (AuditItem& item : items) {
      const v1::Score& score = item.record.score;
      if (!item.claim)
        return Invalid("%s can have no final %s, because %s.", Quoted(item.model), score.metric(),
                       score.reason());
      item.record.figure = FigureKey(score.metric(), "", "", kFinalKind);
      audit_.items.push_back(std::move(item));
    }
    return absl::OkStatus();
  }

  // So that the final takes back nothing that was shown before it.
  absl::Status RecallWhatIsKnown(Transaction& transaction) {
    RETURN_IF_ERROR(RecallIntervals(transaction, audit_.benchmark, audit_.items));
    for (AuditItem& item : audit_.items) {
      if (item.baseline.empty()) continue;
      const v1::Score& score = item.record.score;
      ASSIGN_OR_RETURN(const KnownGains gains,
                       GainsShown(transaction, audit_.benchmark, score.metric(), item.subjects));
      item.known = Within(gains.Differences(score.higher_is_better()), item.known);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<v1::RunFinalResponse> Reply(Transaction& transaction,
                                             const AuditReceipt& receipt) const {
    ASSIGN_OR_RETURN(const Standings all,
                     Standings::Read(transaction, audit_.benchmark, metrics_[0]));
    const Standings standings = all.Among([&](const Standing& each) {
      return absl::c_any_of(finalists_, [&](const LoadedModel& finalist) {
        return finalist.record.description.name() == each.name;
      });
    });
    v1::RunFinalResponse response;
    response.set_edition(benchmark().edition());
    Scores scores;
    for (size_t place = 0; place < standings.all().size(); ++place) {
      v1::BoardEntry& entry = *response.add_entries() = standings.Entry(place);
      *entry.mutable_details() = standings.all()[place].model;
      for (size_t i = 0; i < audit_.items.size(); ++i) {
        if (audit_.items[i].model == entry.model() && audit_.items[i].baseline.empty())
          (*scores.Add() = *entry.add_scores() = receipt.records[i].score).clear_ordinary_lower();
      }
    }
    for (const std::string& metric : metrics_) {
      for (const Standing& finalist : standings.all()) {
        for (size_t i = 0; i < audit_.items.size(); ++i) {
          if (audit_.items[i].model != finalist.name || audit_.items[i].baseline.empty() ||
              receipt.records[i].score.metric() != metric)
            continue;
          ASSIGN_OR_RETURN(*response.add_differences(),
                           DifferenceIn(transaction, audit_.items[i], receipt.records[i].score));
        }
      }
    }
    response.set_summary(standings.Summary() + SummaryOfDifference(response));
    response.set_note(WhatIsPromised(benchmark(), scores) +
                      " The purse is spent, and nothing more can be certified.");
    return response;
  }

  absl::StatusOr<v1::Difference> DifferenceIn(Transaction& transaction, const AuditItem& item,
                                              const v1::Score& score) const {
    ASSIGN_OR_RETURN(const KnownGains gains,
                     GainsShown(transaction, audit_.benchmark, score.metric(), item.subjects));
    v1::Difference difference;
    difference.set_model(item.model);
    difference.set_baseline(item.baseline);
    difference.set_metric(score.metric());
    difference.set_value(score.value());
    difference.set_lower(score.lower());
    difference.set_upper(score.upper());
    difference.set_higher_is_better(score.higher_is_better());
    difference.set_beats(gains.gain.has_value());
    difference.set_is_beaten(gains.loss.has_value());
    return difference;
  }

  const Context& context_;
  const Caller& caller_;
  const SecretTable& table_;
  std::deque<LoadedModel> finalists_;
  std::optional<LoadedModel> baseline_;
  std::vector<std::string> metrics_;
  std::deque<BenchmarkRows> rows_;
  AuditRequest audit_;
};

}  // namespace

absl::StatusOr<v1::RunFinalResponse> RunFinal(const Context& context, const Caller& caller,
                                              const v1::RunFinalRequest& request) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, caller, request.benchmark()));
  ASSIGN_OR_RETURN(const auto table, RowsOfEdition(context, access.benchmark));
  return Final(context, caller, access.benchmark, *table).Run(request);
}

}  // namespace holdout
