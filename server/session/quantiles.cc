#include "server/session/quantiles.h"

#include <cmath>
#include <numeric>

#include "server/question/advice.h"
#include "server/question/requirement.h"
#include "server/session/estimates.h"
#include "server/session/segments.h"

namespace holdout {
namespace {

// They find a quantile to a thousandth of its range.
constexpr int kSteps = 10;
constexpr size_t kMostInstructions = 400'000;

// [value <= h[entry]] - quantile, or 0 where the value is missing.
Program StepOfASearch(const Program& value, double quantile, size_t entry) {
  return Composed({{.op = Op::kColumn},
                   {.op = Op::kState, .column = entry},
                   {.op = Op::kLessOrEqual, .operands = {0, 1}},
                   {.constant = quantile},
                   {.op = Op::kSubtract, .operands = {2, 3}},
                   {.op = Op::kIsMissing},
                   {.constant = 0},
                   {.op = Op::kIf, .operands = {5, 6, 4}}},
                  {value});
}

double Probe(Range bracket) { return std::midpoint(bracket.low, bracket.high); }

Range Halved(Range bracket, double answer) {
  (answer < 0 ? bracket.low : bracket.high) = Probe(bracket);
  return bracket;
}

// Moves an end of `interval` to the probe, if a step's own interval shows which side that is on.
bool Narrow(double probe, Range step, Range& interval) {
  if (step.high < 0) interval.low = std::max(interval.low, probe);
  if (step.low > 0) interval.high = std::min(interval.high, probe);
  return step.high < 0 || step.low > 0;
}

// The number with the fewest digits, so that a median age is 37 and not 36.98.
double RoundestIn(Range bracket) {
  if (bracket.low <= 0 && bracket.high >= 0) return 0;
  for (int digits = 0; digits < 17; ++digits) {
    const double rounded =
        std::strtod(absl::StrFormat("%.*e", digits, Probe(bracket)).c_str(), nullptr);
    if (bracket.low <= rounded && rounded <= bracket.high) return rounded;
  }
  return Probe(bracket);
}

}  // namespace

absl::StatusOr<Quantiles> Quantiles::Plan(const v1::QueryRequest& request,
                                          std::optional<Upload> upload, const SecretTable& dataset,
                                          const Policy& policy, ValidQuery& query) {
  Quantiles quantiles;
  ASSIGN_OR_RETURN(quantiles.spend_, SpendOf(request, policy));
  if (request.count() || !ColumnsOfATable(request).empty() || !request.target().empty())
    return WrongSetting(
        "quantiles", "goes with expressions and ⟦where⟧, and not with ⟦count⟧, ⟦by⟧ or a metric");
  if (int64_t{request.expressions_size()} * request.quantiles_size() * kSteps * quantiles.spend_ >
      kMaxExpressions)
    return Invalid("The query takes more than the limit of %d answers. Split it.", kMaxExpressions);
  if (upload) {
    ASSIGN_OR_RETURN(query.own, ReadOwnColumns(*std::move(upload), dataset, query.warnings));
  }
  ASSIGN_OR_RETURN(const Segments segments, SegmentsOf(request, dataset.schema, query, nullptr));
  Inspector inspector(query, dataset.schema);
  for (const v1::Expression& asked : request.expressions()) {
    const auto compile = [&]() -> absl::StatusOr<BoundedProgram> {
      ASSIGN_OR_RETURN(
          BoundedProgram value,
          CompileBounded(asked, {dataset.schema, query.own ? &query.own->schema : nullptr}));
      ASSIGN_OR_RETURN(value.range,
                       asked.has_range() ? value.range : inspector.RangeByForm(value.program));
      RETURN_IF_ERROR(CheckRequirement(asked, value.range));
      return value;
    };
    const absl::StatusOr<BoundedProgram> value = compile();
    if (!value.ok())
      return Reworded(value.status(),
                      absl::StrCat("In ", Quoted(asked.text()), ", ", value.status().message()));
    // Each result repeats the text too, however little of it is code.
    const size_t size = std::max(value->program.size(), asked.text().size() / 8);
    const size_t more = request.quantiles_size() * (size + segments.FilterSizeInEachMean() + 10);
    if (query.instructions + more > kMostInstructions)
      return Invalid("The query is too long. Split it.");
    RETURN_IF_ERROR(HoldForQuery(more, query));
    const Bounds bounds = inspector.Of(value->program);
    for (const double quantile : request.quantiles()) {
      if (!(quantile > 0 && quantile < 1))
        return WrongSetting("quantiles", "must be above 0 and below 1, as 0.5 is for the median");
      Program step = StepOfASearch(value->program, quantile, quantiles.searches_.size());
      if (!segments.HasAllRows()) step = OnRowsThatCount(segments.partition.counts, step);
      query.programs.push_back({std::move(step), {-quantile, 1 - quantile}});
      quantiles.searches_.push_back(
          {&asked, quantile, value->range,
           !(value->range.low <= bounds.least && bounds.greatest <= value->range.high)});
    }
  }
  RETURN_IF_ERROR(CheckWork(kSteps * WorkOf(query.programs, dataset.rows)));
  return quantiles;
}

Rounds Quantiles::WorkOn(const ValidQuery& query) const {
  Rounds rounds = {{&query.programs, query.own ? &*query.own : nullptr, {}, spend_}, kSteps};
  std::vector<Range> brackets;
  for (const Search& search : searches_)
    rounds.state.push_back(Probe(brackets.emplace_back(search.range)));
  rounds.next = [brackets](std::span<const double> answers) mutable {
    std::vector<double> probes;
    for (size_t i = 0; i < brackets.size(); ++i)
      probes.push_back(Probe(brackets[i] = Halved(brackets[i], answers[i])));
    return probes;
  };
  return rounds;
}

void Quantiles::AddTo(v1::LedgerEntry& entry) const {
  for (size_t i = 0; i < searches_.size(); ++i) {
    const Search& search = searches_[i];
    Range bracket = search.range;
    Range population = search.range;
    Range table = search.range;
    v1::Guarantee guarantee = v1::GUARANTEE_NONE;
    for (size_t place = i; place < static_cast<size_t>(entry.answers_size());
         place += searches_.size()) {
      v1::Answer& step = *entry.mutable_answers(static_cast<int>(place));
      const double probe = Probe(bracket);
      step.set_expression(absl::StrFormat("(%s <= %g) - %g", Excerpt(search.asked->text(), 100),
                                          probe, search.quantile));
      if (Narrow(probe, {step.lower(), step.upper()}, population)) guarantee = step.guarantee();
      Narrow(probe, {step.table_lower(), step.table_upper()}, table);
      bracket = Halved(bracket, step.value());
    }
    v1::Answer& answer = *entry.add_estimates();
    answer.set_expression(search.asked->text());
    answer.set_quantile(search.quantile);
    answer.mutable_range()->set_low(search.range.low);
    answer.mutable_range()->set_high(search.range.high);
    answer.set_value(RoundestIn(bracket));
    answer.set_lower(population.low);
    answer.set_upper(population.high);
    answer.set_table_lower(table.low);
    answer.set_table_upper(table.high);
    answer.set_mostly_noise(table.low == search.range.low && table.high == search.range.high);
    answer.set_guarantee(guarantee);
    answer.set_outcome(v1::OUTCOME_MEASURED);
    answer.set_clamped(search.clamped);
    Judge(*search.asked, answer);
  }
}

}  // namespace holdout
