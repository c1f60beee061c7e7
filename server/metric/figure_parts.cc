#include "server/metric/figure_parts.h"

#include <algorithm>

#include "server/metric/scorer.h"
#include "server/query/compile.h"

namespace holdout {

// Gives the values of the parts on one side.
class FigureParts::Reader {
 public:
  Reader(const Figure& figure, const Split& split, const Side& side)
      : figure_(figure), split_(split), side_(side) {
    for (size_t model = 0; model < figure.tasks.size(); ++model)
      derived_.push_back(InputOf(figure.tasks[model], side.models[figure.models[model]]));
  }

  const Table& Predictions(size_t model) const {
    return derived_[model] ? *derived_[model] : side_.models[figure_.models[model]];
  }

  PartValues Read(const Term& term) {
    top_ = SharesOf(term.top, side_, Predictions(term.model));
    bottom_ = SharesOf(term.bottom, side_, Predictions(term.model));
    if (term.minus) {
      const Column other = SharesOf(*term.minus, side_, Predictions(1));
      for (size_t row = 0; row < top_.size(); ++row)
        top_[row] = (top_[row] - other[row] + bottom_[row]) / 2;
    }
    for (Column* values : {&top_, &bottom_})
      *values = ByUnit(std::move(*values), figure_, side_, split_);
    return {top_, bottom_, side_.units - std::ssize(top_)};
  }

 private:
  const Figure& figure_;
  const Split& split_;
  const Side& side_;
  std::vector<std::optional<Table>> derived_;
  Column top_;
  Column bottom_;
};

std::optional<FigureParts> FigureParts::Fit(const Figure& figure, const Side& open,
                                            const Split& split) {
  FigureParts fitted;
  fitted.figure_ = figure;
  fitted.split_ = split;
  Reader reader(figure, split, open);
  std::vector<Term>& terms = fitted.terms_ = fitted.TermsOfModel(0, open, reader);
  double constant = 0;
  Range limits = figure.tasks[0].metric->limits;
  if (figure.tasks.size() == 2) {
    limits = limits - limits;
    std::vector<Term> others = fitted.TermsOfModel(1, open, reader);
    if (terms.empty() || others.empty()) return std::nullopt;
    // Where the parts have the same bottoms, the models' errors cancel row by row inside each part.
    for (size_t i = 0; i < others.size(); ++i) {
      if (others[i].shared) {
        terms[i].minus = others[i].top;
        constant -= terms[i].weight;
        terms[i].weight *= 2;
      } else {
        terms.emplace_back(others[i]).weight *= -1;
      }
    }
  }

  std::vector<double> weights(terms.size());
  std::transform(terms.begin(), terms.end(), weights.begin(),
                 [](const Term& term) { return term.weight; });
  std::optional<LinearScore> score = LinearScore::Fit(
      constant, limits, weights, [&](size_t part) { return reader.Read(terms[part]); },
      static_cast<double>(split.sealed_units) / static_cast<double>(split.open_units));
  if (!score) return std::nullopt;
  fitted.open_ = std::make_shared<LinearScore>(*std::move(score));
  return fitted;
}

std::shared_ptr<const LinearScore> FigureParts::WithSealed(const Side& sealed) const {
  Reader reader(figure_, split_, sealed);
  const auto score = std::make_shared<LinearScore>(*open_);
  score->AddSealed([&](size_t part) { return reader.Read(terms_[part]); });
  return score;
}

std::vector<FigureParts::Term> FigureParts::TermsOfModel(size_t model, const Side& open,
                                                         Reader& reader) {
  const Task& task = figure_.tasks[model];
  const Scope scope = {open.targets.schema, &reader.Predictions(model).schema};
  const std::vector<Part> parts =
      task.metric->parts({.classes = static_cast<int>(task.labels.size())});
  std::vector<Term> terms;
  for (const Part& part : parts) {
    Term term = {model,
                 1,
                 {Compile(part.top, scope).value()},
                 {Compile(part.bottom, scope).value()},
                 part.of_targets};
    const std::span<const double> bottom = reader.Read(term).bottom;
    if (std::any_of(bottom.begin(), bottom.end(), [](double value) { return value > 0; }))
      terms.push_back(std::move(term));
  }
  slack_ += 1 - static_cast<double>(terms.size()) / static_cast<double>(parts.size());
  for (Term& term : terms) term.weight /= static_cast<double>(terms.size());
  return terms;
}

}  // namespace holdout
