#include "server/session/estimates.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/mechanism/advice.h"
#include "server/metric/bounds.h"
#include "server/question/requirement.h"
#include "server/session/metrics.h"
#include "server/testset/predictions.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

// A share is mostly noise unless it is this many times its noise, and so is a result whose noise is
// more than that part of its range.
constexpr double kLeastSignal = 3;
constexpr double kMostNoise = 0.15;
constexpr int64_t kMostDraws = 4'000'000;
constexpr size_t kMostBytesOfNames = 1'000'000;

double Middle(Range range) { return std::midpoint(range.low, range.high); }

Program Less(const Program& value, double offset) {
  return Composed({{.op = Op::kColumn},
                   {.op = Op::kConstant, .constant = offset},
                   {.op = Op::kSubtract, .operands = {0, 1}}},
                  {value});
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
  const bool is_a_table = !ColumnsOfATable(request).empty();
  if (metrics < request.expressions_size() || !request.where().empty() || is_a_table) {
    options.keep_cells = is_a_table;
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
         !request.target().empty() || !request.then_by().empty() || request.count() ||
         request.has_spend() || !request.quantiles().empty() ||
         std::any_of(request.expressions().begin(), request.expressions().end(),
                     [](const v1::Expression& each) { return !each.metric().empty(); });
}

absl::StatusOr<int64_t> SpendOf(const v1::QueryRequest& request, const Policy& policy) {
  if (!AddsNoiseToEach(policy)) {
    return absl::FailedPreconditionError(
        absl::StrFormat("Metrics, filters, tables and quantiles need a session that adds noise to "
                        "every answer and has no analyst model. This one has %s.",
                        policy.mechanism->Name()));
  }
  const int64_t spend = request.has_spend() ? request.spend() : 1;
  if (spend < 1 || spend > kMaxExpressions)
    return WrongSetting("spend", absl::StrCat("must be from 1 to ", kMaxExpressions));
  if (spend == 1 || policy.mechanism->Cost()->is_plain) return spend;
  return WrongSetting("spend",
                      absl::StrCat("needs gaussian or laplace noise, and this session has ",
                                   policy.mechanism->Name()));
}

Program OnRowsThatCount(const Program& counts, const Program& value) {
  return Composed({{.op = Op::kColumn, .column = 0},
                   {.op = Op::kColumn, .column = 1},
                   {.op = Op::kConstant, .constant = 0},
                   {.op = Op::kIf, .operands = {0, 1, 2}}},
                  {counts, value});
}

absl::StatusOr<Estimates> Estimates::Plan(const v1::QueryRequest& request,
                                          std::optional<Upload> upload, const SecretTable& dataset,
                                          const Policy& policy, ValidQuery& query) {
  Estimates estimates;
  ASSIGN_OR_RETURN(estimates.spend_, SpendOf(request, policy));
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
  ASSIGN_OR_RETURN(estimates.segments_, SegmentsOf(request, dataset.schema, query,
                                                   file.columns ? &*file.columns : nullptr));
  const Segments& segments = estimates.segments_;
  if (request.count() && segments.HasAllRows())
    return WrongSetting("count", absl::StrCat("needs ⟦by⟧ or ⟦where⟧. The dataset has ",
                                              Count(dataset.rows, "row"), ", which is public"));
  RETURN_IF_ERROR(
      HoldForQuery((plain.size() + 1) * segments.FilterSizeInEachMean(), query, metrics));
  RETURN_IF_ERROR(ValidateExpressions(plain, dataset, policy, {}, query, segments.Condition()));
  const std::vector<BoundedProgram> compiled = std::exchange(query.programs, {});
  const std::vector<Clamping> clamping = std::exchange(query.clamping, {});

  estimates.rows_ = dataset.rows;
  estimates.counts_ = request.count();
  if (request.count()) estimates.AddShare(query);
  size_t next = 0;
  for (const v1::Expression& asked : request.expressions()) {
    if (asked.metric().empty()) {
      RETURN_IF_ERROR(HoldForQuery(compiled[next].program.size(), query));
      estimates.Add({&asked,
                     {.metric = FindMetric("expression"), .range = compiled[next].range},
                     clamping[next].low || clamping[next].high},
                    {compiled[next]}, query);
      ++next;
    } else {
      ASSIGN_OR_RETURN(MetricMeans metric,
                       CompileMetric(asked, request, segments, *file.predictions, dataset, query));
      if (const absl::Status status = CheckRequirement(asked, Formula(metric.task).Reach());
          !status.ok())
        return Invalid("Metric %s, %s", metric.task.metric->name, status.message());
      estimates.Add({&asked, metric.task, !BoundOf(metric.task).empty()},
                    std::move(metric.programs), query);
    }
  }
  for (const std::string& warning : file.predictions ? file.predictions->warnings : Warnings()) {
    if (std::find(query.warnings.begin(), query.warnings.end(), warning) == query.warnings.end())
      query.warnings.push_back(warning);
  }
  RETURN_IF_ERROR(estimates.CheckSize(request, policy, query));
  return estimates;
}

absl::Status Estimates::CheckSize(const v1::QueryRequest& request, const Policy& policy,
                                  const ValidQuery& query) const {
  const Means work = WorkOn(query);
  const auto cells = static_cast<int64_t>(segments_.partition.cells());
  const int64_t means = cells * std::ssize(query.programs);
  if (means > kMaxExpressions || PriceOf(work, policy) > kMaxExpressions)
    return Invalid("The query takes more than the limit of %d means or answers. Split it.",
                   kMaxExpressions);
  if (4 * means * spend_ > kMostDraws)
    return WrongSetting(
        "spend", absl::StrCat("may be at most ", kMostDraws / 4 / means, " for this many cells"));
  // Each result repeats its expression and the name of its cell.
  size_t bytes = 0;
  for (const v1::Expression& each : request.expressions()) bytes += each.text().size();
  for (const auto& names : segments_.names)
    bytes +=
        2 * (results_.size() + 1) * absl::c_max_element(names, [](const auto& a, const auto& b) {
                                      return a.size() < b.size();
                                    })->size();
  if (cells > 1 && bytes * cells > kMostBytesOfNames)
    return Invalid(
        "The expressions and the names of the cells are too long for this many cells. Split the "
        "query.");
  return absl::OkStatus();
}

Means Estimates::WorkOn(const ValidQuery& query) const {
  return {&query.programs,
          query.own ? &*query.own : nullptr,
          {},
          spend_,
          segments_.IsATable() ? &segments_.partition : nullptr};
}

void Estimates::AddMean(const std::string& name, BoundedProgram mean, ValidQuery& query) {
  if (!segments_.HasAllRows() && !segments_.IsATable())
    mean.program = OnRowsThatCount(segments_.partition.counts, mean.program);
  query.programs.push_back(std::move(mean));
  mean_names_.push_back(name);
}

void Estimates::AddShare(ValidQuery& query) {
  if (share_) return;
  share_ = query.programs.size();
  AddMean("share of the rows that count", {{{.op = Op::kConstant, .constant = 1}}}, query);
}

// A mean over the rows that count is its middle, plus the mean of their distances from that,
// divided by their share. Centring halves the effect of the share's noise, and a table's price buys
// more draws of a centred mean.
void Estimates::Add(Result result, std::vector<BoundedProgram> programs, ValidQuery& query) {
  result.is_divided = !segments_.HasAllRows() && !result.task.metric->scale_free;
  if (result.is_divided) AddShare(query);
  result.first_mean = query.programs.size();
  const Formula formula(result.task);
  for (size_t i = 0; i < programs.size(); ++i) {
    BoundedProgram& mean = programs[i];
    const double reach = (mean.range.high - mean.range.low) / 2;
    if (result.is_divided) mean = {Less(mean.program, Middle(mean.range)), {-reach, reach}};
    AddMean(absl::StrCat(
                result.asked->metric().empty() ? result.asked->text() : formula.means()[i].name,
                result.is_divided ? ", centred" : ""),
            std::move(mean), query);
  }
  results_.push_back(std::move(result));
}

v1::Answer Estimates::Compute(const Result& result, std::span<const v1::Answer* const> cell) const {
  const Formula formula(result.task);
  const size_t count = formula.means().size();
  // With the share last, if there is one.
  std::vector<const v1::Answer*> used(&cell[result.first_mean], &cell[result.first_mean] + count);
  if (result.is_divided) used.push_back(cell[*share_]);

  std::vector<double> values;
  std::vector<double> noise;
  std::vector<Range> of_population;
  std::vector<Range> of_table;
  v1::Guarantee guarantee = v1::GUARANTEE_NONE;
  for (const v1::Answer* answer : used) {
    values.push_back(answer->value());
    noise.push_back(answer->noise());
    of_population.push_back({answer->lower(), answer->upper()});
    of_table.push_back({answer->table_lower(), answer->table_upper()});
    guarantee = std::max(guarantee, answer->guarantee());
  }
  const auto interval_from = [&](std::vector<Range> means) {
    for (size_t i = 0; result.is_divided && i < count; ++i)
      means[i] = Exactly(Middle(formula.means()[i].range)) + means[i] / means.back();
    means.resize(count);
    return formula.Interval(means);
  };
  const auto score = [&](std::vector<double> means) {
    for (size_t i = 0; result.is_divided && i < count; ++i)
      means[i] = Middle(formula.means()[i].range) + means[i] / std::max(means.back(), 1e-100);
    means.resize(count);
    return formula.Score(means);
  };
  const Range reach = formula.Reach();
  const double most =
      std::min(reach.high - reach.low, result.task.metric->IsRowMean() ? kUnbounded : 1);
  // Clamping makes a result look flat where it is wildest, so the divisor is judged by itself.
  const double share = result.is_divided ? std::max(values.back(), 0.0) : 1;
  const auto noise_as_share = [&](size_t i) {
    return noise[i] / (used[i]->range().high() - used[i]->range().low());
  };
  const bool lost = result.is_divided &&
                    (share < kLeastSignal * noise.back() || noise_as_share(0) > kMostNoise * share);

  const bool is_metric = !result.asked->metric().empty();
  v1::Answer answer;
  answer.set_metric(is_metric ? std::string(result.task.metric->name) : "");
  answer.set_expression(is_metric ? answer.metric() : result.asked->text());
  answer.mutable_range()->set_low(reach.low);
  answer.mutable_range()->set_high(reach.high);
  answer.set_noise(lost ? std::min(most * noise_as_share(0) / share, most)
                        : std::min(NoiseOf(score, values, noise), most));
  answer.set_mostly_noise(lost || answer.noise() > kMostNoise * most);
  // This is the best linear guess at a mean that could as well lie anywhere in its range.
  if (lost) values.back() = share + 12 * std::pow(noise_as_share(0), 2) / share;
  answer.set_value(score(values));
  const std::optional<Range> population = interval_from(of_population);
  answer.set_lower(population.value_or(reach).low);
  answer.set_upper(population.value_or(reach).high);
  const Range table = interval_from(of_table).value_or(reach);
  answer.set_table_lower(table.low);
  answer.set_table_upper(table.high);
  answer.set_guarantee(population ? guarantee : v1::GUARANTEE_NONE);
  answer.set_outcome(v1::OUTCOME_MEASURED);
  answer.set_clamped(result.clamped);
  Judge(*result.asked, answer);
  return answer;
}

v1::Answer Estimates::CountIn(std::span<const v1::Answer* const> cell) const {
  const v1::Answer& share = *cell[*share_];
  const auto rows = static_cast<double>(rows_);
  v1::Answer count = share;
  count.set_expression("count");
  count.set_is_count(true);
  count.mutable_range()->set_high(rows);
  count.set_value(rows * share.value());
  count.set_noise(rows * share.noise());
  count.set_lower(rows * share.lower());
  count.set_upper(rows * share.upper());
  count.set_table_lower(rows * share.table_lower());
  count.set_table_upper(rows * share.table_upper());
  count.set_mostly_noise(share.value() < kLeastSignal * share.noise());
  return count;
}

void Estimates::AddTo(v1::LedgerEntry& entry) const {
  const size_t means = mean_names_.size();
  for (size_t cell = 0; cell < segments_.partition.cells(); ++cell) {
    const std::vector<std::string> groups = segments_.GroupsOf(cell);
    const bool is_rest = segments_.partition.has_rest && cell + 1 == segments_.partition.cells();
    const std::string name = is_rest ? groups[0] : absl::StrJoin(groups, " / ");
    const std::span<const v1::Answer* const> own(entry.answers().data() + cell * means, means);
    const auto add = [&](v1::Answer result) {
      result.set_segment(name);
      result.mutable_groups()->Add(groups.begin(), groups.end());
      *entry.add_estimates() = std::move(result);
    };
    if (counts_) add(CountIn(own));
    for (const Result& result : results_) add(Compute(result, own));
    for (size_t i = 0; i < means; ++i)
      entry.mutable_answers(static_cast<int>(cell * means + i))
          ->set_expression(mean_names_[i] + (name.empty() ? "" : " in " + name));
  }
  if (segments_.partition.cells() > 4) entry.clear_answers();
}

std::vector<Expectation> Estimates::Expect(const Policy& policy, const ValidQuery& query) const {
  const Means work = WorkOn(query);
  const auto noise_of = [&](size_t mean) {
    const Range range = query.programs[mean].range;
    return NoiseOfACell(policy, TariffOf(policy, work, query.programs[mean])) *
           (range.high - range.low);
  };
  const auto cells =
      static_cast<double>(segments_.partition.cells() - (segments_.partition.has_rest ? 1 : 0));
  const auto rows = static_cast<double>(rows_);
  std::vector<Expectation> all;
  if (counts_)
    all.push_back({"count", rows * noise_of(*share_), 0, /*tolerable=*/rows / cells / 10});
  for (const Result& each : results_) {
    if (!each.asked->metric().empty()) continue;
    all.push_back({each.asked->text(), cells * noise_of(each.first_mean),
                   each.is_divided ? std::llround(rows / cells) : 0,
                   kUsefulSigma * (each.task.range->high - each.task.range->low)});
  }
  return all;
}

void Estimates::Advise(const google::protobuf::RepeatedPtrField<v1::Answer>& results,
                       Warnings& warnings) const {
  const size_t before = warnings.size();
  const size_t in_a_cell = results_.size() + (counts_ ? 1 : 0);
  for (int i = 0; i < results.size() && warnings.size() == before; ++i) {
    const v1::Answer& answer = results[i];
    if (answer.metric().empty()) continue;
    WarnOfReachingTheBound(
        results_[i % in_a_cell - (counts_ ? 1 : 0)].task, answer.value(), answer.noise(),
        IfSet(answer.guarantee() != v1::GUARANTEE_NONE, Range{answer.lower(), answer.upper()}),
        warnings);
  }
}

}  // namespace holdout
