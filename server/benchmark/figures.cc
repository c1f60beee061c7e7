#include "server/benchmark/figures.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "server/access/entries.h"
#include "server/base/problem.h"
#include "server/benchmark/segments.h"
#include "server/benchmark/suits.h"
#include "server/metric/open_score.h"
#include "server/question/digest.h"
#include "server/system/crypto.h"
#include "server/system/thread_pool.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr size_t kMaxFigures = 2000;
constexpr double kMaxCellsToSum = 1e10;

void ScoreItem(const Figure& figure, const Side& open, const v1::Benchmark& benchmark,
               bool public_segments, AuditItem& item) {
  v1::Score& score = item.record.score;
  const Task& task = figure.tasks[0];
  score.set_guarantee(v1::GUARANTEE_NONE);
  score.set_edition(benchmark.edition());
  score.set_higher_is_better(task.HigherIsBetter());
  score.set_open_rows(figure.segment ? std::ssize(RowsOf(figure, open)) : open.targets.rows);
  if (const std::optional<double> cap = RowCapOf(task)) score.set_cap(*cap);
  if (CanBeCertified(*task.metric))
    item.claim = FigureClaim::Fit(figure, {open}, SplitOf(benchmark));
  const std::optional<OpenScore> found =
      ScoreOpenRows(figure, open, benchmark.rules().confidence());
  if (!found || (CanBeCertified(*task.metric) && !item.claim)) {
    item.claim.reset();
    return score.set_reason("it is undefined on the open rows");
  }
  score.set_value(found->value);
  score.set_open_score(found->value);
  score.set_ordinary_lower(found->ordinary.low);
  score.set_ordinary_upper(found->ordinary.high);
  if (found->uncapped) score.set_uncapped(*found->uncapped);
  if (!item.claim) score.set_reason("this metric has no form that the sealed rows can vouch for");
  if (task.metric->input == Input::kRanking && figure.segment && !public_segments) {
    item.claim.reset();
    score.set_reason(
        "it ranks rows within the segments of a column that the owner has not made public");
  }
}

}  // namespace

const v1::SegmentColumn* FindSegmentColumn(const v1::Benchmark& benchmark, const std::string& by) {
  const v1::SegmentColumn* found = nullptr;
  for (const v1::SegmentColumn& column : benchmark.columns()) {
    if (column.name() == by || (found == nullptr && absl::EqualsIgnoreCase(column.name(), by)))
      found = &column;
  }
  return found;
}

bool IsPublic(const v1::Benchmark& benchmark, const v1::SegmentColumn& column) {
  return column.name() == benchmark.rules().cluster_column() ||
         absl::c_linear_search(benchmark.rules().public_columns(), column.name());
}

absl::StatusOr<Segmenting> SegmentBy(const v1::Benchmark& benchmark, const std::string& by,
                                     BenchmarkRows& rows) {
  if (by.empty()) return Segmenting();
  const v1::SegmentColumn* column = FindSegmentColumn(benchmark, by);
  Examples names;
  for (int place = 0; place < benchmark.columns_size(); ++place) {
    names.Add([&] { return Backquoted(benchmark.columns(place).name()); });
    if (&benchmark.columns(place) != column) continue;
    rows.by = rows.benchmark->schema.Find(SegmentColumnName(place));
    rows.segments = column->segments_size();
    return Segmenting{column->name(),
                      {column->segments().begin(), column->segments().end()},
                      IsPublic(benchmark, *column)};
  }
  return WrongSetting("by",
                      absl::StrFormat("takes a column with at most %d values, and %s is none. "
                                      "The benchmark has %s",
                                      kMaxSegmentsOfAColumn, Backquoted(by),
                                      names.empty() ? "none" : names.ToString()));
}

absl::StatusOr<std::vector<std::string>> MetricsFor(const v1::Benchmark& benchmark,
                                                    const Names& asked,
                                                    const std::vector<const ModelRecord*>& models,
                                                    Warnings& warnings) {
  ASSIGN_OR_RETURN(const std::vector<std::string> wanted,
                   ReadMetricNames(asked.empty() ? benchmark.rules().metrics() : asked));
  std::vector<std::string> metrics;
  Warnings left_out;
  for (const std::string& metric : wanted) {
    const std::string why = WhyNotAll(benchmark, models, metric);
    why.empty() ? metrics.push_back(metric) : left_out.push_back(why);
  }
  if (metrics.empty() && asked.empty() && WhyNotAll(benchmark, models, kMeanScore).empty())
    metrics = {kMeanScore};
  if (metrics.empty() || (!asked.empty() && !left_out.empty()))
    return WrongSetting("metrics", "does not suit, because " + left_out[0]);
  for (const std::string& why : left_out) warnings.push_back(why + ".");
  return metrics;
}

std::string FigureKey(const std::string& metric, const std::string& by, const std::string& segment,
                      const std::string& kind) {
  RequestDigest digest;
  digest.Add("metric", metric);
  digest.Add("by", by);
  digest.Add("segment", segment);
  digest.Add("kind", kind);
  return digest.Finish();
}

absl::StatusOr<std::vector<AuditItem>> ItemsFor(const v1::Benchmark& benchmark,
                                                const std::vector<const ModelRecord*>& models,
                                                const BenchmarkRows& rows,
                                                const std::vector<std::string>& metrics,
                                                const Segmenting& segmenting) {
  const Side open = OpenSideOf(rows);
  std::vector<Figure> figures;
  double cells = 0;
  for (const std::string& metric : metrics) {
    Figure& figure = figures.emplace_back();
    for (const ModelRecord* model : models)
      figure.tasks.push_back(TaskOf(benchmark, model->description, metric, open));
    const Task& task = figure.tasks[0];
    cells += static_cast<double>(
        rows.benchmark->rows * (segmenting.names.empty() ? 1 : 3) *
        (task.metric->IsRowMean() ? 1 : std::max<size_t>(task.labels.size(), 1)));
  }
  std::vector<AuditItem> items(metrics.size() * (segmenting.names.size() + 1));
  if (items.size() > kMaxFigures || cells > kMaxCellsToSum)
    return Invalid(
        "That is too many scores for one request. Ask for fewer ⟦metrics⟧, or drop ⟦by⟧.");
  const bool paired = models.size() == 2;
  ThreadPool::Shared().ForEach(items.size(), [&](size_t i) {
    AuditItem& item = items[i];
    item.model = models[0]->description.name();
    item.baseline = paired ? models[1]->description.name() : "";
    item.rows = &rows;
    if (paired) item.subjects = {models[0]->subject, models[1]->subject};
    v1::Score& score = item.record.score;
    score.set_metric(metrics[i % metrics.size()]);
    Figure figure = figures[i % metrics.size()];
    if (const size_t place = i / metrics.size(); place > 0) {
      figure.segment = static_cast<double>(place - 1);
      score.set_by(segmenting.by);
      score.set_segment(segmenting.names[place - 1]);
    }
    item.record.subject =
        paired ? Digest(models[0]->subject + models[1]->subject) : models[0]->subject;
    item.record.figure = FigureKey(score.metric(), score.by(), score.segment(),
                                   figure.segment ? segmenting.digest : "");
    ScoreItem(figure, open.For(figure), benchmark, segmenting.is_public, item);
  });
  return items;
}

Scores ScoresIn(const AuditReceipt& receipt, const AuditRequest& request, size_t first, bool judged,
                Warnings& warnings) {
  const char* unasked =
      judged ? "the sealed rows were asked only for the verdict" : "only the open rows were asked";
  Scores scores;
  for (size_t i = first; i < receipt.records.size(); ++i) {
    v1::Score& score = *scores.Add() = receipt.records[i].score;
    if (score.guarantee() == v1::GUARANTEE_CERTIFIED || !score.reason().empty()) continue;
    score.set_reason(request.items[i].claim ? "the analyst's limit was reached" : unasked);
  }
  if (receipt.unanswered > 0) {
    warnings.push_back(
        absl::StrFormat("%s reached its limit on the way, which left %s uncertified. The owner can "
                        "raise ⟦surprises⟧.",
                        receipt.grant.analyst(), Count(receipt.unanswered, "score")));
  }
  return scores;
}

absl::Status RecallIntervals(Transaction& transaction, const BenchmarkRecord& benchmark,
                             std::vector<AuditItem>& items) {
  for (AuditItem& item : items) {
    const v1::Score& score = item.record.score;
    ASSIGN_OR_RETURN(const auto kept, FindScore(transaction, benchmark.id, item.record.subject,
                                                FigureKey(score.metric(), "", "")));
    if (score.segment().empty() && kept && kept->score.has_lower())
      item.known = {kept->score.lower(), kept->score.upper()};
  }
  return absl::OkStatus();
}

}  // namespace holdout
