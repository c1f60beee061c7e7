#include "server/session/estimates.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/metric/bounds.h"
#include "server/question/requirement.h"
#include "server/session/metrics.h"
#include "server/testset/predictions.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

double Middle(Range range) { return std::midpoint(range.low, range.high); }

// `value` less `offset` on the rows that count, and 0 on the others.
Program OnRowsThatCount(const Program& counts, const Program& value, double offset) {
  return Composed({{.op = Op::kColumn, .column = 0},
                   {.op = Op::kColumn, .column = 1},
                   {.op = Op::kConstant, .constant = offset},
                   {.op = Op::kSubtract, .operands = {1, 2}},
                   {.op = Op::kConstant, .constant = 0},
                   {.op = Op::kIf, .operands = {0, 3, 4}}},
                  {counts, value});
}

// The analyst's file is read as columns for expressions, and as a submission for metrics.
struct OwnFile {
  std::optional<Sheet> columns;
  std::optional<Sheet> predictions;
};

absl::StatusOr<OwnFile> ReadOwnFile(const Upload& upload, const v1::QueryRequest& request,
                                    int metrics, const SecretTable& dataset, ValidQuery& query) {
  OwnFile file;
  ASSIGN_OR_RETURN(ReadOptions options, OwnFileOptions(upload, dataset));
  query.own = Table{.rows = dataset.rows};
  if (metrics < request.expressions_size() || !request.where().empty() || !request.by().empty()) {
    options.keep_cells = !request.by().empty();
    ASSIGN_OR_RETURN(file.columns, ReadSheet(upload.bytes, options));
    ASSIGN_OR_RETURN(query.own, JoinOwnColumns(*file.columns, dataset));
    if (metrics == 0) query.warnings = file.columns->warnings;
  }
  if (metrics > 0) {
    ASSIGN_OR_RETURN(file.predictions, ReadPredictionSheet(PiecesOf(upload.bytes), options));
  }
  return file;
}

}  // namespace

bool NeedsEstimates(const v1::QueryRequest& request) {
  return !request.where().empty() || !request.by().empty() || !request.segments().empty() ||
         !request.target().empty() ||
         std::any_of(request.expressions().begin(), request.expressions().end(),
                     [](const v1::Expression& each) { return !each.metric().empty(); });
}

absl::StatusOr<Estimates> Estimates::Plan(const v1::QueryRequest& request,
                                          std::optional<Upload> upload, const SecretTable& dataset,
                                          const Policy& policy, ValidQuery& query) {
  const Mechanism& mechanism = *policy.mechanism;
  if (!mechanism.Cost() || mechanism.Takes(Option::kGuess) || policy.HasModel()) {
    return absl::FailedPreconditionError(
        absl::StrFormat("Metrics, filters and segments need a session that adds noise to every "
                        "answer and has no analyst model. This one has %s.",
                        mechanism.Name()));
  }
  Expressions plain;
  for (const v1::Expression& each : request.expressions()) {
    if (each.metric().empty()) *plain.Add() = each;
    if (!each.metric().empty() && !each.text().empty())
      return WrongSetting("metric", "takes the place of an expression's text");
  }
  const int metrics = request.expressions_size() - plain.size();
  if (metrics > 0 && !upload)
    return WrongSetting("metric", "needs ⟦own_columns⟧, a file of predictions");
  if (metrics == 0 && !request.target().empty())
    return WrongSetting("target_column", "applies only to a ⟦metric⟧");
  OwnFile file;
  if (upload) {
    ASSIGN_OR_RETURN(file, ReadOwnFile(*upload, request, metrics, dataset, query));
  }
  ASSIGN_OR_RETURN(const std::vector<Segment> segments,
                   SegmentsOf(request, {dataset.schema, query.own ? &query.own->schema : nullptr},
                              file.columns ? &*file.columns : nullptr));
  // Segments differ only in a constant, so one stands for all.
  RETURN_IF_ERROR(ValidateExpressions(plain, dataset, policy, {}, query, segments[0].counts));
  const std::vector<BoundedProgram> compiled = std::exchange(query.programs, {});
  const std::vector<Clamping> clamping = std::exchange(query.clamping, {});

  std::vector<Result> wanted;
  size_t next = 0;
  size_t means = 0;
  for (const v1::Expression& asked : request.expressions()) {
    if (asked.metric().empty()) {
      wanted.push_back({&asked,
                        {.metric = FindMetric("expression"), .range = compiled[next].range},
                        clamping[next].low || clamping[next].high,
                        {compiled[next]}});
      ++next;
    } else {
      ASSIGN_OR_RETURN(MetricMeans metric,
                       CompileMetric(asked, request, segments, *file.predictions, dataset, query));
      if (const absl::Status status = CheckRequirement(asked, Formula(metric.task).Reach());
          !status.ok())
        return Invalid("Metric %s, %s", metric.task.metric->name, status.message());
      wanted.push_back(
          {&asked, metric.task, !BoundOf(metric.task).empty(), std::move(metric.programs)});
    }
    means += (wanted.back().programs.size() + 1) * segments.size();
    if (means > kMaxExpressions)
      return Invalid("The query takes more than the limit of %d means. Split it.", kMaxExpressions);
  }
  for (const std::string& warning : file.predictions ? file.predictions->warnings : Warnings()) {
    if (std::find(query.warnings.begin(), query.warnings.end(), warning) == query.warnings.end())
      query.warnings.push_back(warning);
  }
  Estimates estimates;
  size_t instructions = 0;
  for (const Segment& segment : segments) {
    std::optional<size_t> share;
    for (const Result& result : wanted) {
      for (const BoundedProgram& each : result.programs)
        instructions += each.program.size() + segment.counts.size();
      if (instructions > 4'000'000)
        return Invalid("The query is too long for this many segments. Split it.");
      estimates.Add(result, segment, share, query);
    }
  }
  return estimates;
}

// A mean over the rows that count is its middle, plus the mean of their distances from that,
// divided by their share. Centring halves the effect of the share's noise.
void Estimates::Add(Result result, const Segment& segment, std::optional<size_t>& share,
                    ValidQuery& query) {
  const std::string where = segment.name.empty() ? "" : " in " + segment.name;
  const bool divides = !segment.counts.empty() && !result.task.metric->scale_free;
  if (divides && !share) {
    share = query.programs.size();
    query.programs.push_back(
        {OnRowsThatCount(segment.counts, {{.op = Op::kConstant, .constant = 1}}, 0)});
    mean_names_.push_back("share of the rows that count" + where);
  }
  result.segment = segment.name;
  result.first_mean = query.programs.size();
  if (divides) result.share = share;
  const Formula formula(result.task);
  for (size_t i = 0; i < result.programs.size(); ++i) {
    BoundedProgram& mean = query.programs.emplace_back(std::move(result.programs[i]));
    const double offset = divides ? Middle(mean.range) : 0;
    if (!segment.counts.empty())
      mean = {OnRowsThatCount(segment.counts, mean.program, offset), mean.range - Exactly(offset)};
    mean_names_.push_back(absl::StrCat(
        result.asked->metric().empty() ? result.asked->text() : formula.means()[i].name,
        divides ? ", centred" : "", where));
  }
  results_.push_back(std::move(result));
}

v1::Answer Estimates::Compute(const Result& result, const v1::LedgerEntry& entry) {
  const Formula formula(result.task);
  const size_t count = formula.means().size();
  std::vector<const v1::Answer*> used;  // With the share last, if there is one.
  for (size_t i = 0; i < count; ++i)
    used.push_back(&entry.answers(static_cast<int>(result.first_mean + i)));
  if (result.share) used.push_back(&entry.answers(static_cast<int>(*result.share)));

  std::vector<double> values;
  std::vector<double> noise;
  std::vector<Range> intervals;
  v1::Guarantee guarantee = v1::GUARANTEE_NONE;
  for (const v1::Answer* answer : used) {
    values.push_back(answer->value());
    noise.push_back(answer->noise());
    intervals.push_back({answer->lower(), answer->upper()});
    guarantee = std::max(guarantee, answer->guarantee());
  }
  for (size_t i = 0; result.share && i < count; ++i)
    intervals[i] = Exactly(Middle(formula.means()[i].range)) + intervals[i] / intervals.back();
  intervals.resize(count);
  const auto score = [&](std::vector<double> means) {
    for (size_t i = 0; result.share && i < count; ++i)
      means[i] = Middle(formula.means()[i].range) + means[i] / std::max(means.back(), 1e-100);
    means.resize(count);
    return formula.Score(means);
  };

  const Range reach = formula.Reach();
  const std::optional<Range> interval = formula.Interval(intervals);
  const bool is_metric = !result.asked->metric().empty();
  v1::Answer answer;
  answer.set_metric(is_metric ? std::string(result.task.metric->name) : "");
  answer.set_expression(is_metric ? answer.metric() : result.asked->text());
  answer.set_segment(result.segment);
  answer.mutable_range()->set_low(reach.low);
  answer.mutable_range()->set_high(reach.high);
  answer.set_value(score(values));
  // A divisor that noise may have taken to zero leaves the result meaningless, however flat it is.
  const bool lost = result.share && values.back() < 2 * noise.back();
  const double most =
      std::min(reach.high - reach.low, result.task.metric->IsRowMean() ? kUnbounded : 1);
  answer.set_noise(lost ? most : std::min(NoiseOf(score, values, noise), most));
  answer.set_lower(interval.value_or(reach).low);
  answer.set_upper(interval.value_or(reach).high);
  answer.set_guarantee(interval ? guarantee : v1::GUARANTEE_NONE);
  answer.set_outcome(v1::OUTCOME_MEASURED);
  answer.set_clamped(result.clamped);
  Judge(*result.asked, answer);
  return answer;
}

void Estimates::AddTo(v1::LedgerEntry& entry) const {
  for (int i = 0; i < entry.answers_size(); ++i)
    entry.mutable_answers(i)->set_expression(mean_names_[i]);
  for (const Result& result : results_) *entry.add_estimates() = Compute(result, entry);
}

void Estimates::Advise(const google::protobuf::RepeatedPtrField<v1::Answer>& results,
                       Warnings& warnings) const {
  const size_t before = warnings.size();
  for (int i = 0; i < results.size() && warnings.size() == before; ++i) {
    const v1::Answer& answer = results[i];
    if (answer.metric().empty()) continue;
    WarnOfReachingTheBound(
        results_[i].task, answer.value(), answer.noise(),
        IfSet(answer.guarantee() != v1::GUARANTEE_NONE, Range{answer.lower(), answer.upper()}),
        warnings);
  }
}

}  // namespace holdout
