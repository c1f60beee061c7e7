#include "server/question/advice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/mechanism/advice.h"

namespace holdout {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Bounds BoundsOfCells(const Column& values) {
  Bounds bounds = {kInfinity, -kInfinity};
  for (const double value : values)
    bounds = {std::fmin(bounds.least, value), std::fmax(bounds.greatest, value)};
  return bounds.least <= bounds.greatest ? bounds : Bounds{0, 1};
}

void WarnOf(absl::string_view before, const Examples& examples, absl::string_view after,
            Warnings& warnings) {
  if (!examples.empty()) warnings.push_back(absl::StrCat(before, examples.ToString(), after));
}

bool IsAShare(Bounds bounds) { return bounds.least >= 0 && bounds.greatest <= 1; }

}  // namespace

Bounds Inspector::Of(const Program& program, const v1::Dataset* published) {
  return BoundsOf(program, [&](size_t column) -> Bounds {
    if (column < dataset_.size()) {
      if (published != nullptr && published->columns(static_cast<int>(column)).has_range()) {
        const v1::Range& range = published->columns(static_cast<int>(column)).range();
        return {range.low(), range.high()};
      }
      const bool bits =
          dataset_.type(column) == ColumnType::kBoolean || dataset_.facts(column).only_bits;
      return bits ? Bounds{0, 1} : Bounds{-kInfinity, kInfinity};
    }
    const auto [entry, fresh] = own_.try_emplace(column - dataset_.size());
    if (fresh) entry->second = BoundsOfCells(query_.own->columns[entry->first]);
    return entry->second;
  });
}

absl::StatusOr<Range> Inspector::RangeByForm(const Program& program) {
  Bounds bounds = Of(program);
  if (query_.published && !std::isfinite(bounds.greatest - bounds.least)) {
    ASSIGN_OR_RETURN(const v1::Dataset* published, query_.published());
    bounds = Of(program, published);
  }
  if (IsAShare(bounds)) return Range();
  const Range range = bounds.least < bounds.greatest
                          ? Range{bounds.least, bounds.greatest}
                          : Range{std::min(bounds.least, 0.0), std::max(bounds.greatest, 0.0)};
  if (CheckRange(range).ok()) return range;
  return Invalid(
      "no range: nothing public bounds its value. Give the ⟦range⟧ that each row's value lies in, "
      "such as 0 to 100 for an age, or 0 to 1 for a column of zeros and ones. The owner can "
      "⟦publish⟧ one for a column.");
}

absl::Status RequireRanges(const Expressions& expressions, const ValidQuery& query,
                           Inspector& inspector) {
  for (int i = 0; i < expressions.size(); ++i) {
    if (expressions[i].has_range() || IsAShare(inspector.Of(query.programs[i].program))) continue;
    return Invalid(
        R"(%s may lie outside 0:1, so it needs a range, as in {"text": ..., "range": [0, 100]}.)",
        Quoted(expressions[i].text()));
  }
  return absl::OkStatus();
}

void Advise(const Expressions& expressions, Inspector& inspector, ValidQuery& query) {
  Examples too_wide;
  for (int i = 0; i < expressions.size(); ++i) {
    const v1::Expression& expression = expressions[i];
    const Range range = query.programs[i].range;
    const Bounds bounds = inspector.Of(query.programs[i].program);
    const bool inside = range.low <= bounds.least && bounds.greatest <= range.high;
    query.clamping.push_back({!(bounds.least >= range.low), !(bounds.greatest <= range.high)});

    const double needed = bounds.greatest - bounds.least;
    if (expression.has_range() && inside && needed > 0 && 2 * needed <= range.high - range.low) {
      too_wide.Add([&] {
        return absl::StrFormat("%s lies in %g:%g", Quoted(expression.text()), bounds.least,
                               bounds.greatest);
      });
    }
  }
  WarnOf("a narrower range would give less noise: ", too_wide,
         ". Each expression can have its own.", query.warnings);
}

void AdviseOnAnswers(const google::protobuf::RepeatedPtrField<v1::Answer>& answers,
                     const std::vector<Clamping>& clamping, Warnings& warnings) {
  Examples swamped;
  Examples outside;
  Examples at_the_end;
  for (int i = 0; i < answers.size(); ++i) {
    const v1::Answer& answer = answers[i];
    // A table says of each of its cells whether that is mostly noise.
    if (answer.outcome() == v1::OUTCOME_CONFIRMED ||
        answer.outcome() == v1::OUTCOME_NO_IMPROVEMENT || !answer.groups().empty() ||
        answer.is_count() || answer.has_quantile())
      continue;
    const auto name = [&] {
      return Quoted(answer.expression()) +
             (answer.segment().empty() ? "" : " in " + Quoted(answer.segment()));
    };
    const Range range = {answer.range().low(), answer.range().high()};
    const double doubt = 2 * answer.noise();
    if (answer.value() < answer.lower() || answer.value() > answer.upper()) outside.Add(name);
    if (answer.mostly_noise() || answer.noise() > kUsefulSigma * (range.high - range.low) ||
        (answer.noise() > 0 && range.low == 0 && answer.value() < doubt)) {
      swamped.Add([&] { return absl::StrFormat("%s (noise of %.3g)", name(), answer.noise()); });
      continue;
    }
    if (clamping.empty()) continue;
    const bool has_interval = answer.guarantee() != v1::GUARANTEE_NONE;
    if ((clamping[i].high &&
         (has_interval ? answer.upper() : answer.value() + doubt) >= range.high) ||
        (clamping[i].low &&
         (has_interval ? answer.lower() : answer.value() - doubt) <= range.low)) {
      at_the_end.Add(name);
    }
  }
  WarnOf(
      "the noise swamps the answer to ", swamped,
      ", which therefore tells little. A narrower ⟦range⟧ would help, and so would more rows, or "
      "a grant with fewer answers. An answer near 0 may also mean that no row matches, as when a "
      "text is misspelt or has other capitals.",
      warnings);
  WarnOf("noise has carried the value of ", outside,
         " out of its range, and so out of its interval. The mean itself lies within the range.",
         warnings);
  WarnOf("the answer to ", at_the_end,
         " reaches an end of its range, where rows are clamped. It is about the clamped mean, and "
         "the plain one may lie far beyond. A wider ⟦range⟧ would show that.",
         warnings);
}

}  // namespace holdout
