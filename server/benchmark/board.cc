#include "server/benchmark/board.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "absl/algorithm/container.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/base/problem.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/standings.h"
#include "server/benchmark/views.h"
#include "server/benchmark/withheld.h"
#include "server/store/datasets.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

constexpr int64_t kModelsOnAPage = 50;

// A model's scores on all rows and on the segments of `by`, with a final one in place of the
// earlier. `columns` gets all that it has segments of.
Scores ScoresToShow(const std::vector<ScoreRecord>& records, const v1::Benchmark& benchmark,
                    const std::string& by, std::set<std::string>& columns) {
  const v1::SegmentColumn* column = FindSegmentColumn(benchmark, by);
  const auto place = [](const Names& names, const std::string& name) {
    return absl::c_find(names, name) - names.begin();
  };
  std::map<std::tuple<ptrdiff_t, ptrdiff_t, std::string>, const v1::Score*> sorted;
  for (const ScoreRecord& record : records) {
    const v1::Score& score = record.score;
    // The segments of an analyst's own column are not the benchmark's.
    if (!score.final() && record.figure != FigureKey(score.metric(), score.by(), score.segment()))
      continue;
    columns.insert(score.by());
    if (!score.by().empty() && (column == nullptr || score.by() != column->name())) continue;
    const v1::Score*& shown =
        sorted[{score.by().empty() ? -1 : place(column->segments(), score.segment()),
                place(benchmark.rules().metrics(), score.metric()), score.metric()}];
    if (shown == nullptr || score.final()) shown = &score;
  }
  Scores scores;
  for (const auto& entry : sorted) *scores.Add() = *entry.second;
  return scores;
}

// What a board's reader may see.
struct Sight {
  bool hidden_models = false;
  bool counted = false;      // The features are secret.
  bool withheld = false;     // The segments and the purse are.
  std::string only_of = {};  // If it is set, only this analyst's models are shown.
};

// Ranked by rounded figures alone, of the models that were run on this edition.
Standings CountedStandings(const Standings& exact, int64_t edition) {
  std::vector<Standing> rounded;
  for (const Standing& each : exact.all()) {
    if (each.model.hidden() || each.model.edition() != edition) continue;
    rounded.push_back({each.name, each.score.has_value() ? Counted(each.score) : v1::Score(),
                       Counted(each.model), each.subject});
  }
  absl::c_sort(rounded, [](const Standing& a, const Standing& b) { return a.name < b.name; });
  return {std::move(rounded), {}};
}

// They are ranked again only after a change, so the time of a page does not grow with their number.
absl::StatusOr<std::shared_ptr<const Standings>> RankedBy(
    ViewCache& views, Transaction& transaction, const BenchmarkRecord& benchmark,
    const std::string& metric, const std::string& by, const std::string& segment,
    const Sight& sight) {
  const std::string key = absl::StrCat(
      "models ", benchmark.id, sight.hidden_models ? " all " : (sight.counted ? " counted " : " "),
      FigureKey(metric, by, segment));
  ASSIGN_OR_RETURN(const int64_t revision, RevisionOf(transaction, benchmark.id));
  if (const auto kept = views.Find<Standings>(key); kept.revision == revision) return kept.view;
  const absl::MutexLock lock(&views.making());
  if (const auto kept = views.Find<Standings>(key); kept.revision == revision) return kept.view;
  ASSIGN_OR_RETURN(const Standings all,
                   Standings::Read(transaction, benchmark, metric, by, segment));
  const auto shown = std::make_shared<Standings>(
      sight.counted ? CountedStandings(all, benchmark.description.edition())
                    : all.Among([&](const Standing& each) {
                        return sight.hidden_models || !each.model.hidden();
                      }));
  views.Keep<Standings>(key, {revision, shown}, shown->Bytes());
  return shown;
}

absl::StatusOr<v1::GetBoardResponse> BoardOf(ViewCache& views, Transaction& transaction,
                                             const BenchmarkRecord& record,
                                             const v1::GetBoardRequest& request,
                                             const Sight& sight) {
  const v1::Benchmark& benchmark = record.description;
  ASSIGN_OR_RETURN(int64_t place, ParsePageToken(request.page_token()));
  ASSIGN_OR_RETURN(const std::string metric,
                   ReadMetricName("metric", request.metric().empty() ? benchmark.rules().metrics(0)
                                                                     : request.metric()));
  const auto is_told = [&](const std::string& name) {
    return !sight.counted || absl::c_linear_search(benchmark.rules().metrics(), name);
  };
  if (!is_told(metric) || (sight.withheld && !request.by().empty()))
    return absl::PermissionDeniedError(
        "This board shows only the benchmark's own metrics, on all rows.");
  const v1::SegmentColumn* column = FindSegmentColumn(benchmark, request.by());
  if (!request.segment().empty() && request.by().empty())
    return WrongSetting("segment", "needs ⟦by⟧, which names its column");
  const std::string by =
      request.segment().empty() ? "" : (column != nullptr ? column->name() : request.by());
  ASSIGN_OR_RETURN(auto all,
                   RankedBy(views, transaction, record, metric, by, request.segment(), sight));
  if (!sight.only_of.empty())
    all = std::make_shared<Standings>(
        all->Among([&](const Standing& each) { return each.model.analyst() == sight.only_of; }));
  const std::vector<Standing>& standings = all->all();

  v1::GetBoardResponse board;
  board.set_summary(all->Summary());
  board.set_metric(metric);
  board.set_segment(request.segment());
  board.set_higher_is_better(standings.empty() || standings[0].score.higher_is_better());
  board.set_models(std::ssize(standings));
  ASSIGN_OR_RETURN(const auto grants, BenchmarkGrants(transaction, record.id));
  std::map<std::string, int64_t> tried;
  for (const v1::BenchmarkGrant& grant : grants) tried[grant.analyst()] = grant.models();
  std::set<std::string> columns;
  Scores ranked;
  bool of_items = false;
  for (size_t bytes = 0;
       place < board.models() && board.entries_size() < kModelsOnAPage && bytes < kPageBytes;
       ++place) {
    v1::BoardEntry& entry = *board.add_entries() = all->Entry(place);
    ASSIGN_OR_RETURN(const auto model, FindModel(transaction, record.id, entry.model()));
    ASSIGN_OR_RETURN(const auto scores, ScoresOf(transaction, record.id, model.value().subject));
    *entry.mutable_details() = sight.counted ? Counted(model->description) : model->description;
    entry.set_models_tried(tried[model->description.analyst()]);
    for (const ScoreRecord& each : scores) {  // A final's score does not undo an earlier surprise.
      if (each.score.surprise() && each.figure == FigureKey(metric, by, request.segment()))
        entry.set_surprise(true);
    }
    for (const v1::Score& score : ScoresToShow(scores, benchmark, request.by(), columns)) {
      if (is_told(score.metric())) *entry.add_scores() = sight.counted ? Counted(score) : score;
    }
    (*ranked.Add() = standings[place].score).clear_ordinary_lower();
    of_items = of_items || model->description.input() == v1::MODEL_INPUT_SCORES;
    bytes += entry.ByteSizeLong();
  }
  if (place < board.models()) board.set_next_page_token(absl::StrCat(place));
  board.set_note(WhatIsPromised(benchmark, ranked, of_items) +
                 (sight.counted ? " The ranks use these rounded figures alone."
                                : " The ranks use every win that has been shown. A comparison or a "
                                  "ranking may show more, where intervals overlap."));
  ASSIGN_OR_RETURN(*board.mutable_benchmark(), ViewOf(transaction, record));
  board.mutable_benchmark()->clear_columns();
  for (const v1::SegmentColumn& each : benchmark.columns()) {
    if (columns.contains(each.name())) *board.mutable_benchmark()->add_columns() = each;
  }
  if (sight.withheld) Withhold(*board.mutable_benchmark());
  return board;
}

}  // namespace

absl::StatusOr<v1::GetBoardResponse> GetBoard(const Context& context, const Caller& caller,
                                              const v1::GetBoardRequest& request) {
  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetBoardResponse> {
    ASSIGN_OR_RETURN(const BenchmarkAccess access,
                     RequireBenchmark(transaction, caller, request.benchmark()));
    RETURN_IF_ERROR(RequireSight(access.grant));
    RETURN_IF_ERROR(RequireSegments(access, request.by()));
    if (!request.by().empty() &&
        FindSegmentColumn(access.benchmark.description, request.by()) == nullptr)
      return WrongSetting("by", "names no column of segments. ⟦GetBenchmark⟧ lists them");
    return BoardOf(*context.views, transaction, access.benchmark, request,
                   {caller.is_owner, access.IsCounted(), access.IsRival(),
                    access.SeesOnlyItsOwn() ? caller.name : ""});
  });
}

absl::StatusOr<v1::GetBoardResponse> GetPublicBoard(const Context& context,
                                                    const v1::GetBoardRequest& request) {
  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetBoardResponse> {
    ASSIGN_OR_RETURN(const auto benchmark, FindBenchmark(transaction, request.benchmark()));
    if (!benchmark || !benchmark->description.rules().publish_board())
      return absl::NotFoundError(
          absl::StrCat("No board ", Quoted(request.benchmark()), " is published."));
    const bool is_secret = benchmark->description.has_features();
    return BoardOf(*context.views, transaction, *benchmark, request,
                   {.counted = is_secret, .withheld = is_secret});
  });
}

}  // namespace holdout
