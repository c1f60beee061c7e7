#include "server/question/validate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/guard/path.h"
#include "server/query/compile.h"
#include "server/question/advice.h"
#include "server/question/missing_cells.h"
#include "server/question/own_columns.h"
#include "server/question/requirement.h"
#include "server/table/join.h"
#include "server/table/reader.h"

namespace holdout {
namespace {

constexpr double kMaxQueryWork = 1e12;

// What the policy's mechanism needs of an expression besides its text.
absl::Status CheckForMechanism(const v1::Expression& expression, Range range,
                               const Mechanism& mechanism) {
  if (mechanism.Input() == Reads::kLoss && (range.low != 0 || range.high != 1))
    return Invalid("range %g:%g: the Ladder compares losses in 0:1. Divide yours to fit.",
                   range.low, range.high);
  RETURN_IF_ERROR(CheckRequirement(expression, range));
  const bool needs_none = mechanism.Takes(Option::kTolerance) && HasRequirement(expression) &&
                          !expression.has_tolerance();
  if (mechanism.Takes(Option::kGuess) && !expression.has_guess() && !needs_none)
    return Invalid(
        "no guess: under %s each needs a ⟦guess⟧, such as its mean on your training data.",
        mechanism.Name());
  if (expression.has_guess() &&
      !(range.low <= expression.guess() && expression.guess() <= range.high)) {
    return Invalid("guess %g: it must lie in the range, %g:%g.", expression.guess(), range.low,
                   range.high);
  }
  if (expression.has_tolerance() &&
      !(expression.tolerance() > 0 && std::isfinite(expression.tolerance()))) {
    return Invalid("tolerance %g: it must be a finite number above 0.", expression.tolerance());
  }
  return absl::OkStatus();
}

// So that one program can run under any policy, what a mechanism has no use for is no error.
void ReadGuesses(const Expressions& expressions, const Policy& policy, int64_t rows, Usage used,
                 ValidQuery& query) {
  const bool guesses = policy.mechanism->Takes(Option::kGuess);
  const bool tolerances = policy.mechanism->Takes(Option::kTolerance);
  const char* ignored = nullptr;
  Examples hopeless;
  const Usage before = used;
  for (const v1::Expression& expression : expressions) {
    if (expression.has_tolerance() && !tolerances) ignored = "tolerances";
    if (expression.has_guess() && !guesses) ignored = "guesses";
    if (!guesses) continue;
    const Range range = query.programs[query.guesses.size()].range;
    Guess& guess = query.guesses.emplace_back(
        Guess{expression.guess(), IfSet(expression.has_tolerance(), expression.tolerance())});
    // It tests the requirement itself, unless there is a guess which foresees that this would fail.
    if (tolerances && HasRequirement(expression) && !guess.tolerance &&
        (!expression.has_guess() || WouldConfirm(policy, rows, used, guess.value,
                                                 GuessOfRequirement(expression, range), range))) {
      guess = GuessOfRequirement(expression, range);
    } else if (tolerances && guess.tolerance &&
               !WouldConfirm(policy, rows, before, guess.value, guess, range)) {
      hopeless.Add([&] { return absl::StrCat(*guess.tolerance); });
    }
    ++used.answers;
  }
  if (ignored != nullptr)
    query.warnings.push_back(absl::StrCat("this session's mechanism, ", policy.mechanism->Name(),
                                          ", ignores ", ignored, "."));
  if (!hopeless.empty()) {
    query.warnings.push_back(
        absl::StrCat("on this many rows, even an exact guess is corrected at a tolerance of ",
                     hopeless.ToString(), ". ⟦Check⟧ gives this warning for free."));
  }
}

}  // namespace

absl::Status HoldForQuery(size_t more, ValidQuery& query, size_t more_columns) {
  constexpr int64_t kUncountedBytes = 4 << 20;
  if ((query.instructions += more) > 4'000'000) return Invalid("The query is too long. Split it.");
  const size_t own_cells =
      query.own ? query.own->rows * (query.own->columns.size() + more_columns) : 0;
  const auto bytes = static_cast<int64_t>(200 * query.instructions + 16 * own_cells);
  return bytes > kUncountedBytes ? query.hold(bytes) : absl::OkStatus();
}

Range RangeOf(const v1::Expression& expression) {
  if (!expression.has_range()) return {};
  return {expression.range().low(), expression.range().high()};
}

absl::StatusOr<ReadOptions> OwnFileOptions(const Upload& upload, const SecretTable& dataset) {
  RETURN_IF_ERROR(RequireIds(dataset));
  return ToOwnFileOptions(upload, dataset.id_column, dataset.rows);
}

absl::StatusOr<Table> JoinOwnColumns(Sheet sheet, const SecretTable& dataset) {
  ASSIGN_OR_RETURN(Table own, JoinOnId(std::move(sheet), *dataset.ids));
  for (size_t i = 0; i < own.columns.size(); ++i) {
    own.schema.Publish(i, {std::any_of(own.columns[i].begin(), own.columns[i].end(),
                                       [](double cell) { return std::isnan(cell); })});
  }
  return own;
}

absl::StatusOr<Table> ReadOwnColumns(Upload upload, const SecretTable& dataset,
                                     Warnings& warnings) {
  ASSIGN_OR_RETURN(const ReadOptions options, OwnFileOptions(upload, dataset));
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(upload.bytes), options));
  warnings = std::move(sheet.warnings);
  return JoinOwnColumns(std::move(sheet), dataset);
}

absl::StatusOr<BoundedProgram> CompileBounded(const v1::Expression& expression,
                                              const Scope& scope) {
  BoundedProgram bounded = {.range = RangeOf(expression)};
  RETURN_IF_ERROR(CheckRange(bounded.range));
  ASSIGN_OR_RETURN(bounded.program, Compile(expression.text(), scope));
  return bounded;
}

absl::Status ValidateExpressions(const Expressions& expressions, const SecretTable& dataset,
                                 const Policy& policy, Usage used, ValidQuery& query,
                                 const Program& where) {
  const Scope scope = {dataset.schema, query.own ? &query.own->schema : nullptr};
  Inspector inspector(query, dataset.schema);
  const auto check = [&](const v1::Expression& expression) -> absl::StatusOr<BoundedProgram> {
    ASSIGN_OR_RETURN(BoundedProgram bounded, CompileBounded(expression, scope));
    if (!expression.has_range()) {
      ASSIGN_OR_RETURN(bounded.range, inspector.RangeByForm(bounded.program));
    }
    RETURN_IF_ERROR(RefuseMissingCells(bounded.program, where, dataset.schema, query,
                                       /*texts_too=*/HasRequirement(expression)));
    RETURN_IF_ERROR(CheckForMechanism(expression, bounded.range, *policy.mechanism));
    return bounded;
  };
  for (const v1::Expression& expression : expressions) {
    absl::StatusOr<BoundedProgram> bounded = check(expression);
    if (!bounded.ok() && !absl::IsInvalidArgument(bounded.status())) return bounded.status();
    if (!bounded.ok()) {
      const std::string number = absl::StrCat(query.programs.size() + 1);
      return Because(kWrongExpression, {{"number", number}},
                     Invalid("Expression %s, %s", number, bounded.status().message()));
    }
    query.programs.push_back(*std::move(bounded));
  }
  RETURN_IF_ERROR(CheckWork(WorkOf(query.programs, dataset.rows)));
  ReadGuesses(expressions, policy, dataset.rows, used, query);

  RETURN_IF_ERROR(CheckOwnColumns(expressions, query, dataset.schema));
  Advise(expressions, inspector, query);
  for (int i = 0; i < expressions.size(); ++i) {
    // A missing value counts as the low end of the range, which would help to meet `at_most`.
    if (expressions[i].has_at_most())
      FillMissing(query.programs[i].range.high, query.programs[i].program);
  }
  return absl::OkStatus();
}

absl::Status CheckWork(double work) {
  if (work <= kMaxQueryWork) return absl::OkStatus();
  return Invalid("The query takes %.3g operations on cells, and the limit is %g. Split it.", work,
                 kMaxQueryWork);
}

}  // namespace holdout
