#include "server/guard/advice.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/guard/requirement.h"
#include "server/query/bounds.h"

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
      return Own(column - dataset_.size()).bounds;
    });
  }

  const OwnColumn& Own(size_t column) {
    const auto [entry, fresh] = used_.try_emplace(column);
    if (fresh) entry->second = Inspect(query_.own->columns[column]);
    return entry->second;
  }

  // Which of the analyst's own columns the instruction loads, if any.
  std::optional<size_t> OwnColumnOf(const Instruction& step) const {
    if (step.op != Op::kColumn || step.column < dataset_.size()) return std::nullopt;
    return step.column - dataset_.size();
  }

  const std::map<size_t, OwnColumn>& used() const { return used_; }

 private:
  const ValidQuery& query_;
  const Schema& dataset_;
  std::map<size_t, OwnColumn> used_;
};

bool NeedsARange(const v1::Expression& expression, Bounds bounds) {
  return !expression.has_range() && !(bounds.least >= 0 && bounds.greatest <= 1);
}

absl::Status RefuseGaps(const Program& program, const Table& own, Inspector& inspector) {
  const auto fills = [](const Instruction& step) {
    return step.op == Op::kCoalesce || step.op == Op::kIsMissing;
  };
  if (std::any_of(program.begin(), program.end(), fills)) return absl::OkStatus();
  for (const Instruction& step : program) {
    const std::optional<size_t> column = inspector.OwnColumnOf(step);
    if (!column || inspector.Own(*column).missing == 0) continue;
    return Invalid(
        "your column %s has %s. Fill them in, or say with `coalesce` what they count as.",
        Backquoted(own.schema.names()[*column]),
        Count(inspector.Own(*column).missing, "missing cell"));
  }
  return absl::OkStatus();
}

// In (new == y) - (old == y), a model whose labels are spelt otherwise is never right.
absl::Status RefuseStrangers(const Program& program, const Table& own, const Inspector& inspector) {
  const auto compared = [&](const Instruction& step) -> std::optional<size_t> {
    if (step.op != Op::kEqual && step.op != Op::kNotEqual) return std::nullopt;
    const Instruction& left = program[step.operands[0]];
    const Instruction& right = program[step.operands[1]];
    if (left.op == Op::kConstant || right.op == Op::kConstant) return std::nullopt;
    return inspector.OwnColumnOf(left) ? inspector.OwnColumnOf(left) : inspector.OwnColumnOf(right);
  };
  for (const Instruction& step : program) {
    if (step.op != Op::kSubtract) continue;
    const std::optional<size_t> a = compared(program[step.operands[0]]);
    const std::optional<size_t> b = compared(program[step.operands[1]]);
    if (!a || !b) continue;
    const Column& first = own.columns[*a];
    if (!std::equal(first.begin(), first.end(), own.columns[*b].begin(), std::not_equal_to()))
      continue;
    return Invalid("your columns %s and %s agree on no row. Spell both as the dataset's labels.",
                   Backquoted(own.schema.names()[*a]), Backquoted(own.schema.names()[*b]));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RefuseDoubtfulRequirements(
    const google::protobuf::RepeatedPtrField<v1::Expression>& expressions, const ValidQuery& query,
    const Schema& dataset) {
  Inspector inspector(query, dataset);
  for (int i = 0; i < expressions.size(); ++i) {
    if (!HasRequirement(expressions[i])) continue;
    absl::Status status;
    if (NeedsARange(expressions[i], inspector.Of(i)))
      status = Invalid("its value may lie outside 0:1. Give the --range to clamp it to.");
    if (query.own) {
      status.Update(RefuseGaps(query.programs[i].program, *query.own, inspector));
      status.Update(RefuseStrangers(query.programs[i].program, *query.own, inspector));
    }
    if (!status.ok())
      return Invalid("Expression %d has a requirement, but %s", i + 1, status.message());
  }
  return absl::OkStatus();
}

absl::Status RequireRanges(const google::protobuf::RepeatedPtrField<v1::Expression>& expressions,
                           const ValidQuery& query, const Schema& dataset) {
  Inspector inspector(query, dataset);
  for (int i = 0; i < expressions.size(); ++i) {
    if (!NeedsARange(expressions[i], inspector.Of(i))) continue;
    return Invalid(
        R"(%s may lie outside 0:1, so it needs a range, as in {"text": ..., "range": [0, 100]}.)",
        Quoted(expressions[i].text()));
  }
  return absl::OkStatus();
}

Warnings Advise(const google::protobuf::RepeatedPtrField<v1::Expression>& expressions,
                const ValidQuery& query, const Schema& dataset) {
  Inspector inspector(query, dataset);
  Examples clamped;
  Examples too_wide;
  for (int i = 0; i < expressions.size(); ++i) {
    const v1::Expression& expression = expressions[i];
    const Range range = query.programs[i].range;
    const Bounds bounds = inspector.Of(i);
    const bool inside = range.low <= bounds.least && bounds.greatest <= range.high;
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

  Warnings warnings;
  const auto warn = [&](absl::string_view before, const Examples& examples,
                        absl::string_view after) {
    if (!examples.empty()) warnings.push_back(absl::StrCat(before, examples.ToString(), after));
  };
  warn("each row's value of ", clamped,
       " is clamped to 0:1, and may lie outside it. --range LOW:HIGH sets the ends.");
  warn("a narrower range would give less noise: ", too_wide, ". Each expression can have its own.");
  warn("your file has missing cells: ", gaps,
       ". A row whose value is missing counts as the low end of the range, which makes a loss look "
       "smaller, and a comparison with a missing cell is false, but for `!=` and `not in`.");
  return warnings;
}

Warnings AdviseOnTolerances(const ValidQuery& query, const v1::Policy& policy, int64_t rows,
                            const Memory& memory) {
  if (policy.mechanism() != v1::MECHANISM_GUESS_AND_CHECK) return {};
  const GuessAndCheck mechanism(rows, policy);
  Examples hopeless;
  for (size_t i = 0; i < query.guesses.size(); ++i) {
    const Guess& guess = query.guesses[i];
    if (!guess.tolerance || guess.centre) continue;
    if (!WouldConfirm(guess.value, guess, query.programs[i].range, mechanism, memory))
      hopeless.Add([&] { return absl::StrCat(*guess.tolerance); });
  }
  if (hopeless.empty()) return {};
  return {absl::StrCat("on this many rows, even an exact guess is corrected at a tolerance of ",
                       hopeless.ToString(), ". `holdout check` gives this warning for free.")};
}

}  // namespace holdout
