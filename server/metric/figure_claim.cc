#include "server/metric/figure_claim.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/metric/scorer.h"
#include "server/query/compile.h"

namespace holdout {

// Gives the values of a claim's parts on one side.
class FigureClaim::Reader {
 public:
  Reader(const Figure& figure, const Split& split, const Side& side)
      : figure_(figure), split_(split), side_(side) {
    for (size_t model = 0; model < figure.tasks.size(); ++model) {
      const Task& task = figure.tasks[model];
      derived_.push_back(InputOf(task, side.models[model]));
      if (task.metric->input == Input::kRanking) derived_[model] = Ranked(Predictions(model));
    }
  }

  const Table& Predictions(size_t model) const {
    return derived_[model] ? *derived_[model] : side_.models[model];
  }

  PartValues Read(const Term& term) {
    top_ = Shares(term.plus.top, term.plus.model);
    bottom_ = term.plus.bottom ? Shares({*term.plus.bottom}, term.plus.model) : Column();
    if (bottom_.empty() && (figure_.segment || !side_.clusters.empty() || side_.weighted()))
      bottom_.assign(top_.size(), 1);
    if (term.minus) {
      const Column other = Shares(term.minus->top, term.minus->model);
      for (size_t row = 0; row < top_.size(); ++row)
        top_[row] = (top_[row] - other[row] + (bottom_.empty() ? 1 : bottom_[row])) / 2;
    }
    if (figure_.segment) {
      const Column& segments = side_.segments();
      for (size_t row = 0; row < top_.size(); ++row)
        bottom_[row] *= static_cast<double>(segments[row] == *figure_.segment);
    }
    for (size_t row = 0; row < bottom_.size(); ++row) top_[row] = std::min(top_[row], bottom_[row]);
    const Column& weights = side_.weights();
    for (size_t row = 0; row < weights.size(); ++row) {
      top_[row] *= weights[row];
      bottom_[row] *= weights[row];
    }
    if (!side_.clusters.empty()) {
      for (Column* values : {&top_, &bottom_}) {
        *values = ByCluster(*values, side_);
        for (double& sum : *values) sum /= static_cast<double>(split_.largest_cluster);
      }
    }
    return {top_, bottom_};
  }

 private:
  // Each row's value as a share of its range. One that is missing counts as 0.
  Column Shares(const BoundedProgram& bounded, size_t model) const {
    Column values = RowValues(bounded.program, side_.targets, &Predictions(model));
    const Range range = bounded.range;
    const double scale = 1 / (range.high - range.low);
    for (double& value : values)
      value = (std::min(std::max(range.low, value), range.high) - range.low) * scale;
    return values;
  }

  // Among the rows of the figure's segment on this side.
  Table Ranked(const Table& model) const {
    Table ranked = {.rows = model.rows};
    ranked.schema.Add("p", ColumnType::kNumber);
    if (!figure_.segment) {
      ranked.columns.push_back(Ranks(model.columns[0], side_.weights()));
      return ranked;
    }
    const RowOrder rows = RowsOf(figure_, side_);
    const Column within = Ranks(Gather(model.columns[0], rows),
                                side_.weighted() ? Gather(side_.weights(), rows) : Column());
    Column& ranks = ranked.columns.emplace_back(model.rows);
    for (size_t i = 0; i < rows.size(); ++i) ranks[rows[i]] = within[i];
    return ranked;
  }

  const Figure& figure_;
  const Split& split_;
  const Side& side_;
  std::vector<std::optional<Table>> derived_;
  Column top_;
  Column bottom_;
};

std::optional<FigureClaim> FigureClaim::Fit(const Figure& figure, const Side& open,
                                            const Split& split) {
  FigureClaim fitted;
  fitted.figure_ = figure;
  fitted.split_ = split;
  Reader reader(figure, split, open);
  fitted.sums_ = {fitted.SumOfModel(0, open, reader)};
  if (figure.tasks.size() == 2) {
    const Sum first = fitted.sums_[0];
    const Sum second = fitted.SumOfModel(1, open, reader);
    if (first.terms.empty() || second.terms.empty()) return std::nullopt;
    fitted.sums_ = {Difference(first, second)};
    // The only link that a difference can have is the root.
    if (std::exchange(fitted.link_, nullptr) != nullptr)
      fitted.sums_.insert(fitted.sums_.end(), {first, second});
  }
  for (const Sum& sum : fitted.sums_) {
    std::vector<PartForm> forms;
    for (const Term& term : sum.terms) forms.push_back(fitted.FormOf(term));
    std::optional<LinearScore> score = LinearScore::Fit(
        sum.constant, sum.limits, forms, [&](size_t part) { return reader.Read(sum.terms[part]); },
        static_cast<double>(split.sealed_units) / static_cast<double>(split.open_units));
    if (!score) return std::nullopt;
    fitted.claim_.scores.push_back(*std::move(score));
  }
  return fitted;
}

Claim FigureClaim::WithSealed(const Side& sealed) const {
  Reader reader(figure_, split_, sealed);
  Claim claim = claim_;
  for (size_t i = 0; i < sums_.size(); ++i)
    claim.scores[i].AddSealed([&](size_t part) { return reader.Read(sums_[i].terms[part]); });
  return claim;
}

FigureClaim::Sum FigureClaim::SumOfModel(size_t model, const Side& open, Reader& reader) {
  const Task& task = figure_.tasks[model];
  const Metric& metric = *task.metric;
  const Scope scope = {open.targets.schema, &reader.Predictions(model).schema};
  if (metric.IsRowMean()) {
    const BoundedProgram mean = Formula(task).Compile(scope).value()[0];
    if (metric.is_root) link_ = [](double mse) { return std::sqrt(std::max(mse, 0.0)); };
    return {mean.range.low, mean.range, {{{model, mean.range.high - mean.range.low, mean}}}};
  }
  const Parts parts = metric.parts(
      {.classes = static_cast<int>(task.labels.size()), .paired = figure_.tasks.size() == 2});
  link_ = parts.link;
  Sum sum = {parts.constant, metric.limits};
  for (const Part& part : parts.parts) {
    Term term = {
        {.model = model, .weight = part.weight, .shared = part.of_targets, .whole = part.whole}};
    term.plus.top.program = Compile(part.top, scope).value();
    term.plus.bottom = Compile(part.bottom, scope).value();
    const auto is_above_zero = [](double value) { return value > 0; };
    if (parts.averaged) {
      const std::span<const double> bottom = reader.Read(term).bottom;
      if (std::none_of(bottom.begin(), bottom.end(), is_above_zero)) continue;
    }
    sum.terms.push_back(term);
  }
  if (parts.averaged)
    slack_ += 1 - static_cast<double>(sum.terms.size()) / static_cast<double>(parts.parts.size());
  for (Term& term : sum.terms)
    term.plus.weight /= parts.averaged ? static_cast<double>(sum.terms.size()) : 1;
  return sum;
}

// Where the parts have the same bottoms, the models' errors cancel row by row inside each part.
FigureClaim::Sum FigureClaim::Difference(const Sum& first, const Sum& second) {
  Sum difference = {first.constant - second.constant, first.limits - second.limits, first.terms};
  const bool merges =
      std::equal(first.terms.begin(), first.terms.end(), second.terms.begin(), second.terms.end(),
                 [](const Term& a, const Term& b) {
                   return a.plus.shared && b.plus.shared && a.plus.weight == b.plus.weight;
                 });
  for (size_t i = 0; i < second.terms.size(); ++i) {
    if (merges) {
      Term& term = difference.terms[i];
      term.minus = second.terms[i].plus;
      difference.constant -= term.plus.weight;
      term.plus.weight *= 2;
    } else {
      difference.terms.push_back(second.terms[i]);
      difference.terms.back().plus.weight *= -1;
    }
  }
  return difference;
}

PartForm FigureClaim::FormOf(const Term& term) const {
  const bool has_bottom = term.plus.bottom || figure_.segment;
  if (split_.largest_cluster == 0 && split_.sealed_weight == 0) {
    if (!has_bottom) return {term.plus.weight};
    return {term.plus.weight,
            term.plus.whole ? PartForm::Bottom::kZeroOrOne : PartForm::Bottom::kAny};
  }
  if (has_bottom) return {term.plus.weight, PartForm::Bottom::kAny};
  return {
      term.plus.weight, PartForm::Bottom::kKnown,
      (split_.sealed_weight > 0 ? split_.sealed_weight : static_cast<double>(split_.sealed_rows)) /
          static_cast<double>(split_.sealed_units * std::max<int64_t>(split_.largest_cluster, 1))};
}

}  // namespace holdout
