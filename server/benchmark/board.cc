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
#include "server/benchmark/suits.h"
#include "server/benchmark/views.h"
#include "server/store/datasets.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

constexpr int64_t kModelsOnAPage = 50;

// Each is turned so that less is better.
double LossOf(const v1::Score& score, double number) {
  return score.higher_is_better() ? -number : number;
}
// What a cap takes off the loss. It counts against a model, so that wild errors win no rank.
double ExcessOf(const v1::Score& score) {
  if (!score.has_uncapped()) return 0;
  return LossOf(score, score.uncapped() - (score.final() ? score.value() : score.open_score()));
}

Range LossesOf(const v1::Score& score) {
  return Exactly(LossOf(score, 1)) * Range{score.lower(), score.upper()} +
         Range{std::min(ExcessOf(score), 0.0), std::max(ExcessOf(score), 0.0)};
}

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

struct RankedModels {
  std::vector<Standing> standings;
  std::vector<v1::BoardEntry> entries;
  std::string summary;
};

// They are ranked again only after a change, so the time of a page does not grow with their number.
absl::StatusOr<std::shared_ptr<const RankedModels>> RankedBy(
    ViewCache& views, Transaction& transaction, const BenchmarkRecord& benchmark,
    const std::string& metric, const std::string& figure, const std::string& final_figure,
    bool with_hidden) {
  const int64_t benchmark_id = benchmark.id;
  const std::string key =
      absl::StrCat("models ", benchmark_id, with_hidden ? " all " : " ", figure);
  ASSIGN_OR_RETURN(const int64_t revision, RevisionOf(transaction, benchmark_id));
  if (const auto kept = views.Find<RankedModels>(key); kept.revision == revision) return kept.view;
  const auto ranked = std::make_shared<RankedModels>();
  ASSIGN_OR_RETURN(ranked->standings,
                   Standings(transaction, benchmark_id, figure, final_figure, with_hidden));
  for (Standing& each :
       ranked->standings) {  // A store may hold self-reported scores as an accuracy.
    if (!WhyNot(benchmark.description, each.model, metric).empty()) each.score.Clear();
  }
  ranked->entries = RankModels(ranked->standings);
  ranked->summary = SummaryOfRanking(ranked->standings, ranked->entries);
  views.Keep<RankedModels>(key, {revision, ranked});
  return ranked;
}

absl::StatusOr<v1::GetBoardResponse> BoardOf(ViewCache& views, Transaction& transaction,
                                             const BenchmarkRecord& record,
                                             const v1::GetBoardRequest& request, bool with_hidden) {
  const v1::Benchmark& benchmark = record.description;
  ASSIGN_OR_RETURN(int64_t place, ParsePageToken(request.page_token()));
  Names asked;
  *asked.Add() = request.metric().empty() ? benchmark.rules().metrics(0) : request.metric();
  ASSIGN_OR_RETURN(const std::vector<std::string> metrics, ReadMetricNames(asked));
  const v1::SegmentColumn* column = FindSegmentColumn(benchmark, request.by());
  if (!request.segment().empty() && request.by().empty())
    return WrongSetting("segment", "needs ⟦by⟧, which names its column");
  const std::string by =
      request.segment().empty() ? "" : (column != nullptr ? column->name() : request.by());
  ASSIGN_OR_RETURN(
      const auto all,
      RankedBy(views, transaction, record, metrics[0], FigureKey(metrics[0], by, request.segment()),
               FigureKey(metrics[0], by, request.segment(), kFinalKind), with_hidden));
  const std::vector<Standing>& standings = all->standings;

  v1::GetBoardResponse board;
  board.set_summary(all->summary);
  board.set_metric(metrics[0]);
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
    v1::BoardEntry& entry = *board.add_entries() = all->entries[place];
    ASSIGN_OR_RETURN(const auto model, FindModel(transaction, record.id, entry.model()));
    ASSIGN_OR_RETURN(const auto scores, ScoresOf(transaction, record.id, model.value().subject));
    *entry.mutable_details() = model->description;
    entry.set_models_tried(tried[model->description.analyst()]);
    *entry.mutable_scores() = ScoresToShow(scores, benchmark, request.by(), columns);
    (*ranked.Add() = standings[place].score).clear_ordinary_lower();
    of_items = of_items || model->description.input() == v1::MODEL_INPUT_SCORES;
    bytes += entry.ByteSizeLong();
  }
  if (place < board.models()) board.set_next_page_token(absl::StrCat(place));
  board.set_note(WhatIsPromised(benchmark, ranked, of_items) +
                 " Models whose intervals overlap may still be told apart by a direct comparison.");
  ASSIGN_OR_RETURN(*board.mutable_benchmark(), ViewOf(transaction, record));
  board.mutable_benchmark()->clear_columns();
  for (const v1::SegmentColumn& each : benchmark.columns()) {
    if (columns.contains(each.name())) *board.mutable_benchmark()->add_columns() = each;
  }
  return board;
}

}  // namespace

std::vector<v1::BoardEntry> RankModels(std::vector<Standing>& standings) {
  // An open score alone can be had by overfitting, so it does not outrank a certified one.
  const auto key = [](const Standing& each) {
    return std::tuple(!each.score.has_lower(), !each.score.has_value(),
                      LossOf(each.score, each.score.value()) + ExcessOf(each.score));
  };
  absl::c_stable_sort(standings,
                      [&](const Standing& a, const Standing& b) { return key(a) < key(b); });
  std::vector<double> bests;
  std::vector<double> worsts;
  for (const Standing& each : standings) {
    if (!each.score.has_lower()) break;
    bests.push_back(LossesOf(each.score).low);
    worsts.push_back(LossesOf(each.score).high);
  }
  absl::c_sort(bests);
  absl::c_sort(worsts);
  std::vector<v1::BoardEntry> entries(standings.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const v1::Score& score = standings[i].score;
    v1::BoardEntry& entry = entries[i];
    entry.set_model(standings[i].name);
    entry.set_guarantee(score.has_lower() ? v1::GUARANTEE_CERTIFIED : v1::GUARANTEE_NONE);
    entry.set_surprise(score.surprise());
    entry.set_final(score.final());
    if (!score.has_value()) continue;
    entry.set_value(score.value());
    if (score.has_uncapped()) entry.set_uncapped(score.uncapped());
    if (score.has_lower() || bests.empty()) {
      const bool level = i > 0 && key(standings[i - 1]) == key(standings[i]);
      entry.set_rank(level ? entries[i - 1].rank() : static_cast<int64_t>(i) + 1);
    }
    if (!score.has_lower()) continue;
    entry.set_lower(score.lower());
    entry.set_upper(score.upper());
    entry.set_highest_rank(1 + (absl::c_lower_bound(worsts, LossesOf(score).low) - worsts.begin()));
    entry.set_lowest_rank(absl::c_upper_bound(bests, LossesOf(score).high) - bests.begin());
    entry.set_may_be_best(entry.highest_rank() == 1);
  }
  return entries;
}

std::string SummaryOfRanking(const std::vector<Standing>& standings,
                             const std::vector<v1::BoardEntry>& entries) {
  if (entries.empty()) return "No model has been evaluated yet.";
  return SummaryOfBoard(
      entries[0], standings[0].score, std::ssize(entries),
      absl::c_count_if(entries, [](const auto& each) { return each.may_be_best(); }));
}

absl::StatusOr<v1::GetBoardResponse> GetBoard(const Context& context, const Caller& caller,
                                              const v1::GetBoardRequest& request) {
  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetBoardResponse> {
    ASSIGN_OR_RETURN(const BenchmarkAccess access,
                     RequireBenchmark(transaction, caller, request.benchmark()));
    RETURN_IF_ERROR(RequireSight(access.grant));
    if (!request.by().empty() &&
        FindSegmentColumn(access.benchmark.description, request.by()) == nullptr)
      return WrongSetting("by", "names no column of segments. ⟦GetBenchmark⟧ lists them");
    return BoardOf(*context.views, transaction, access.benchmark, request, caller.is_owner);
  });
}

absl::StatusOr<v1::GetBoardResponse> GetPublicBoard(const Context& context,
                                                    const v1::GetBoardRequest& request) {
  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetBoardResponse> {
    ASSIGN_OR_RETURN(const auto benchmark, FindBenchmark(transaction, request.benchmark()));
    if (!benchmark || !benchmark->description.rules().publish_board())
      return absl::NotFoundError(
          absl::StrCat("No board ", Quoted(request.benchmark()), " is published."));
    return BoardOf(*context.views, transaction, *benchmark, request, /*with_hidden=*/false);
  });
}

}  // namespace holdout
