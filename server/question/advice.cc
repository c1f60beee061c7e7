#include "server/question/advice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/mechanism/advice.h"
#include "server/query/bounds.h"
#include "server/question/requirement.h"

namespace holdout {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct OwnColumn {
  Bounds bounds = {kInfinity, -kInfinity};
  int64_t missing = 0;
};

OwnColumn Inspect(const Column& values) {
  OwnColumn column;
  for (const double value : values) {
    column.missing += std::isnan(value) ? 1 : 0;
    column.bounds = {std::fmin(column.bounds.least, value),
                     std::fmax(column.bounds.greatest, value)};
  }
  if (column.missing == std::ssize(values)) column.bounds = {0, 1};
  return column;
}

// Bounds on expressions, from the schema and the analyst's own columns.
class Inspector {
 public:
  Inspector(const ValidQuery& query, const Schema& dataset) : query_(query), dataset_(dataset) {}

  Bounds Of(size_t expression) {
    return BoundsOf(query_.programs[expression].program, [&](size_t column) -> Bounds {
      if (column < dataset_.size()) {
        return dataset_.type(column) == ColumnType::kBoolean ? Bounds{0, 1}
                                                             : Bounds{-kInfinity, kInfinity};
      }
      const auto [entry, fresh] = used_.try_emplace(column - dataset_.size());
      if (fresh) entry->second = Inspect(query_.own->columns[entry->first]);
      return entry->second.bounds;
    });
  }

  const std::map<size_t, OwnColumn>& used() const { return used_; }

 private:
  const ValidQuery& query_;
  const Schema& dataset_;
  std::map<size_t, OwnColumn> used_;
};

void WarnOf(absl::string_view before, const Examples& examples, absl::string_view after,
            Warnings& warnings) {
  if (!examples.empty()) warnings.push_back(absl::StrCat(before, examples.ToString(), after));
}

bool NeedsARange(const v1::Expression& expression, Bounds bounds) {
  return !expression.has_range() && !(bounds.least >= 0 && bounds.greatest <= 1);
}

// The place of the first that needs one, among those to which that `matters`.
std::optional<int> FirstToNeedARange(const Expressions& expressions, const ValidQuery& query,
                                     const Schema& dataset,
                                     bool (*matters)(const v1::Expression&)) {
  Inspector inspector(query, dataset);
  for (int i = 0; i < expressions.size(); ++i) {
    if (matters(expressions[i]) && NeedsARange(expressions[i], inspector.Of(i))) return i;
  }
  return std::nullopt;
}

}  // namespace

absl::Status RequireRanges(const Expressions& expressions, const ValidQuery& query,
                           const Schema& dataset) {
  const std::optional<int> place = FirstToNeedARange(
      expressions, query, dataset, [](const v1::Expression& /*expression*/) { return true; });
  if (!place) return absl::OkStatus();
  return Invalid(
      R"(%s may lie outside 0:1, so it needs a range, as in {"text": ..., "range": [0, 100]}.)",
      Quoted(expressions[*place].text()));
}

absl::Status RequireRangesOfRequirements(const Expressions& expressions, const ValidQuery& query,
                                         const Schema& dataset) {
  const std::optional<int> place = FirstToNeedARange(expressions, query, dataset, HasRequirement);
  if (!place) return absl::OkStatus();
  return Invalid(
      "Expression %d has a requirement, but may lie outside 0:1. Give the ⟦range⟧ to clamp it to.",
      *place + 1);
}

void Advise(const Expressions& expressions, const Schema& dataset, ValidQuery& query) {
  Inspector inspector(query, dataset);
  Examples clamped;
  Examples too_wide;
  for (int i = 0; i < expressions.size(); ++i) {
    const v1::Expression& expression = expressions[i];
    const Range range = query.programs[i].range;
    const Bounds bounds = inspector.Of(i);
    const bool inside = range.low <= bounds.least && bounds.greatest <= range.high;
    query.clamping.push_back({!(bounds.least >= range.low), !(bounds.greatest <= range.high)});
    if (NeedsARange(expression, bounds)) clamped.Add([&] { return Quoted(expression.text()); });
    const double needed = bounds.greatest - bounds.least;
    if (expression.has_range() && inside && needed > 0 && 2 * needed <= range.high - range.low) {
      too_wide.Add([&] {
        return absl::StrFormat("%s lies in %g:%g", Quoted(expression.text()), bounds.least,
                               bounds.greatest);
      });
    }
  }
  Examples gaps;
  for (const auto& entry : inspector.used()) {
    if (entry.second.missing == 0) continue;
    gaps.Add([&] {
      return absl::StrCat(entry.second.missing, " in ",
                          Backquoted(query.own->schema.names()[entry.first]));
    });
  }

  Warnings& warnings = query.warnings;
  WarnOf("each row's value of ", clamped,
         " is clamped to 0:1, and may lie outside it. ⟦range⟧ LOW:HIGH sets the ends.", warnings);
  WarnOf("a narrower range would give less noise: ", too_wide,
         ". Each expression can have its own.", warnings);
  WarnOf(
      "your file has missing cells: ", gaps,
      ". A row whose value is missing counts as the low end of the range, which makes a loss look "
      "smaller, and a comparison with a missing cell is false, but for `!=` and `not in`.",
      warnings);
}

void AdviseOnAnswers(const google::protobuf::RepeatedPtrField<v1::Answer>& answers,
                     const std::vector<Clamping>& clamping, Warnings& warnings) {
  Examples swamped;
  Examples outside;
  Examples at_the_end;
  for (int i = 0; i < answers.size(); ++i) {
    const v1::Answer& answer = answers[i];
    if (answer.outcome() == v1::OUTCOME_CONFIRMED || answer.outcome() == v1::OUTCOME_NO_IMPROVEMENT)
      continue;
    const auto name = [&] {
      return Quoted(answer.expression()) +
             (answer.segment().empty() ? "" : " in " + Quoted(answer.segment()));
    };
    const Range range = {answer.range().low(), answer.range().high()};
    const double doubt = 2 * answer.noise();
    if (answer.value() < answer.lower() || answer.value() > answer.upper()) outside.Add(name);
    if (answer.noise() > kUsefulSigma * (range.high - range.low) ||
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
