// Ranking all of a benchmark's models by wins.

#include <cmath>
#include <map>

#include "server/benchmark/evaluate.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/sentences.h"
#include "server/benchmark/standings.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/suits.h"
#include "server/benchmark/views.h"
#include "server/guard/ranking.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

constexpr size_t kMostRanked = 500;
constexpr double kMostRankedCells = 3e7;
constexpr double kMostPairedRows = 5e9;

// The models that a ranking is about.
struct Field {
  int64_t OrderedPairs() const {
    int64_t pairs = 0;
    for (size_t i = 0; i < models.size(); ++i) {
      for (size_t j = i + 1; j < models.size(); ++j) pairs += standings.Beats(i, j) ? 1 : 0;
    }
    return pairs;
  }

  Standings standings;
  std::vector<ModelRecord> models = {};  // In the order of the standings.
  std::vector<WinRecord> wins = {};
};

absl::StatusOr<Field> ReadField(Transaction& transaction, const BenchmarkRecord& benchmark,
                                const std::string& metric, v1::RankModelsResponse& response) {
  ASSIGN_OR_RETURN(const std::vector<ModelRecord> models, AllModels(transaction, benchmark.id));
  std::map<std::string, const ModelRecord*> by_name;
  Examples left_out;
  for (const ModelRecord& model : models) {
    if (model.description.hidden()) continue;
    if (model.description.missing_rows() > 0 ||
        !WhyNotAll(benchmark.description, {&model}, metric).empty()) {
      left_out.Add([&] { return Quoted(model.description.name()); });
    } else {
      by_name[model.description.name()] = &model;
    }
  }
  if (!left_out.empty())
    response.add_warnings(absl::StrCat("a model that has no ", metric,
                                       " or lacks some rows is left out: ", left_out.ToString(),
                                       "."));
  ASSIGN_OR_RETURN(const Standings all, Standings::Read(transaction, benchmark, metric));
  Field field = {all.Among([&](const Standing& each) { return by_name.contains(each.name); })};
  for (const Standing& each : field.standings.all()) field.models.push_back(*by_name.at(each.name));
  ASSIGN_OR_RETURN(field.wins, WinsBy(transaction, benchmark.id, metric));
  return field;
}

// Takes each pair in the order of its open scores, unless a cap or a surprise puts that in doubt.
void Pair(const Field& field, RankingRequest& ranking, v1::RankModelsResponse& response) {
  const v1::Benchmark& benchmark = ranking.benchmark.description;
  const size_t count = field.models.size();
  std::vector<ScoreRecord>& open = ranking.open_scores;
  open.resize(count);
  ranking.tasks.resize(count);
  ThreadPool::Shared().ForEach(count, [&](size_t i) {
    const BenchmarkRows one = {ranking.rows.benchmark, {ranking.rows.models[i]}};
    const AuditItem item =
        ItemsFor(benchmark, {&field.models[i]}, one, {ranking.metric}, {}).value()[0];
    open[i] = item.record;
    ranking.tasks[i] =
        TaskOf(benchmark, field.models[i].description, ranking.metric, OpenSideOf(one));
  });
  std::map<std::pair<std::string, std::string>, double> doubts;
  for (const WinRecord& win : field.wins) doubts[{win.winner, win.loser}] = win.doubt;

  const double sign = ranking.tasks[0].HigherIsBetter() ? 1 : -1;
  Examples doubted;
  for (size_t i = 0; i < count; ++i) {
    ranking.subjects.push_back(field.models[i].subject);
    const v1::Score& first = open[i].score;
    const v1::Score& vouched = field.standings.all()[i].score;
    const bool marked_down = vouched.surprise() && sign * (vouched.value() - first.value()) < 0;
    if (marked_down) doubted.Add([&] { return Quoted(field.models[i].description.name()); });
    for (size_t j = 0; j < count; ++j) {
      if (field.standings.Beats(i, j)) ranking.wins.Set(i, j);
      if (field.standings.Beats(i, j) || field.standings.Beats(j, i)) continue;
      const v1::Score& second = open[j].score;
      const bool ahead = first.has_value() && second.has_value() &&
                         sign * (first.value() - second.value()) > 0 &&
                         sign * (first.uncapped() - second.uncapped()) >= 0;
      if (!ahead || marked_down) continue;
      const auto doubt = doubts.find({field.models[i].subject, field.models[j].subject});
      const Pairing pairing = {i, j, !vouched.has_lower(),
                               doubt == doubts.end() ? 0 : doubt->second};
      if (pairing.doubt <= 0.5) ranking.pairings.push_back(pairing);
    }
  }
  if (!doubted.empty())
    response.add_warnings(
        absl::StrCat("the ranking asks for no win of a model that did worse on the sealed rows "
                     "than on the open ones: ",
                     doubted.ToString(), ". You can still compare it with another model."));
}

}  // namespace

absl::StatusOr<v1::RankModelsResponse> RankModels(const Context& context, const Caller& caller,
                                                  const v1::RankModelsRequest& request) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, caller, request.benchmark()));
  const v1::Benchmark& benchmark = access.benchmark.description;
  RETURN_IF_ERROR(RequireSight(access.grant));
  if (access.IsRival())
    return absl::PermissionDeniedError(
        "This token may not ask for a ranking of the others' models.");
  ASSIGN_OR_RETURN(const std::string metric,
                   ReadMetricName("metric", request.metric().empty() ? benchmark.rules().metrics(0)
                                                                     : request.metric()));
  if (!CanBeCertified(*FindMetric(metric)))
    return Invalid(
        "There can be no ranking by %s, which has no form that the sealed rows can vouch for.",
        metric);
  const double most_debt = request.has_debt() ? request.debt() : kDebtOfASurprise;
  if (!(most_debt >= kLeastDebtOfARanking && most_debt <= 1000))
    return WrongSetting("debt", absl::StrCat("must be from ", kLeastDebtOfARanking, " to 1000"));

  v1::RankModelsResponse response;
  ASSIGN_OR_RETURN(const auto table, RowsOfEdition(context, access.benchmark));
  ASSIGN_OR_RETURN(const Field field, context.store.Read([&](Transaction& transaction) {
    return ReadField(transaction, access.benchmark, metric, response);
  }));
  const size_t count = field.models.size();
  if (count < 2)
    return Invalid("A ranking needs two models that have %s, and there %s.", metric,
                   count == 0 ? "is none" : "is one");
  const auto rows_in_all = static_cast<double>(count) * static_cast<double>(table->rows);
  const Metric& found = *FindMetric(metric);
  const double parts = found.parts != nullptr ? 10.0 * benchmark.rules().labels_size() : 1;
  if (count > kMostRanked ||
      rows_in_all * std::max(benchmark.rules().labels_size() / 2, 1) > kMostRankedCells ||
      rows_in_all * static_cast<double>(count) / 2 * parts > kMostPairedRows) {
    return Invalid("%s on %s are more than one ranking can take. Hide some of the models.",
                   Count(std::ssize(field.models), "model"), Count(table->rows, "row"));
  }

  ModelShelf shelf(context, access.benchmark, *table);
  std::vector<std::string> names;
  names.reserve(count);
  for (const ModelRecord& each : field.models) names.push_back(each.description.name());
  // Each pair has a claim, which is larger if it has parts or if it bets on each row.
  const double pairs = static_cast<double>(count * count) / 2;
  const double claims =
      pairs * (1000 + 100 * parts) +
      6000 * std::min(pairs, kMostSharpUnitsOfARanking / static_cast<double>(table->rows));
  RETURN_IF_ERROR(shelf.MakeRoomFor(caller, names, static_cast<int64_t>(claims)));
  std::vector<Secret<Table>> cells(count);
  BenchmarkRows rows = {table.get()};
  for (size_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(LoadedModel model, shelf.Load(field.models[i]));
    rows.models.push_back(&(cells[i] = std::move(model.cells)));
  }
  RankingRequest ranking = {access.benchmark, metric, rows, {}, {}, Wins(count), {}, most_debt};
  Pair(field, ranking, response);
  ASSIGN_OR_RETURN(const RankingReceipt receipt, AuditRanking(context, caller, std::move(ranking)));

  ASSIGN_OR_RETURN(const Field after, context.store.Read([&](Transaction& transaction) {
    v1::RankModelsResponse unused;
    return ReadField(transaction, access.benchmark, metric, unused);
  }));
  response.set_metric(metric);
  response.set_edition(benchmark.edition());
  response.set_pairs(std::ssize(after.models) * (std::ssize(after.models) - 1) / 2);
  response.set_ordered_before(field.OrderedPairs());
  response.set_ordered(after.OrderedPairs());
  response.set_looks(receipt.looks);
  response.set_debt(receipt.debt);
  *response.mutable_grant() = receipt.grant;
  response.set_summary(
      SummaryOfRanking(response, std::ssize(after.models), benchmark.rules().confidence()));
  response.set_note(
      WhatIsPromised(benchmark, {}, absl::c_any_of(field.models, [](const ModelRecord& each) {
                       return each.description.input() == v1::MODEL_INPUT_SCORES;
                     })));
  return response;
}

}  // namespace holdout
