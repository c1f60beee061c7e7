#include "server/guard/validate.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/access/upload.h"
#include "server/base/status.h"
#include "server/guard/requirement.h"
#include "server/policy/kind.h"
#include "server/query/compile.h"
#include "server/table/join.h"
#include "server/table/reader.h"

namespace holdout {
namespace {

// What the policy's mechanism needs of an expression besides its text.
absl::Status CheckForMechanism(const v1::Expression& expression, const v1::Policy& policy) {
  const Range range = RangeOf(expression);
  if (policy.mechanism() == v1::MECHANISM_LADDER && (range.low != 0 || range.high != 1)) {
    return Invalid("range %g:%g: the Ladder compares losses in 0:1. Divide yours to fit.",
                   range.low, range.high);
  }
  RETURN_IF_ERROR(CheckRequirement(expression, range));
  const MechanismKind& kind = KindOf(policy);
  const bool needs_none =
      kind.tolerances && HasRequirement(expression) && !expression.has_tolerance();
  if (kind.guesses && !expression.has_guess() && !needs_none) {
    return Invalid(
        "no guess: under %s each needs a --guess, such as its mean on your training data.",
        kind.name);
  }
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
void ReadGuesses(const v1::QueryRequest& request, const v1::Policy& policy, int64_t rows,
                 Memory memory, ValidQuery& query) {
  const MechanismKind& kind = KindOf(policy);
  const char* ignored = nullptr;
  for (const v1::Expression& expression : request.expressions()) {
    if (expression.has_tolerance() && !kind.tolerances) ignored = "tolerances";
    if (expression.has_guess() && !kind.guesses) ignored = "guesses";
    if (!kind.guesses) continue;
    const Range range = RangeOf(expression);
    const bool tests = kind.tolerances &&
                       TestsItsRequirement(expression, range, GuessAndCheck(rows, policy), memory);
    query.guesses.push_back(tests ? GuessOfRequirement(expression, range)
                                  : Guess{expression.guess()});
    if (expression.has_tolerance()) query.guesses.back().tolerance = expression.tolerance();
    ++memory.answers;
  }
  if (ignored == nullptr) return;
  query.warnings.push_back(
      absl::StrCat("this session's mechanism, ", kind.name, ", ignores ", ignored, "."));
}

}  // namespace

Range RangeOf(const v1::Expression& expression) {
  if (!expression.has_range()) return {};
  return {expression.range().low(), expression.range().high()};
}

absl::StatusOr<Table> ReadOwnColumns(Upload upload, const Table& dataset, Warnings& warnings) {
  RETURN_IF_ERROR(RequireIds(dataset));
  ASSIGN_OR_RETURN(const ReadOptions options,
                   ToOwnFileOptions(upload, dataset.id_column, dataset.rows));
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(upload.bytes), options));
  warnings = std::move(sheet.warnings);
  return JoinOnId(std::move(sheet), *dataset.ids);
}

absl::StatusOr<BoundedProgram> CompileBounded(const v1::Expression& expression,
                                              const Scope& scope) {
  BoundedProgram bounded = {.range = RangeOf(expression)};
  RETURN_IF_ERROR(CheckRange(bounded.range));
  ASSIGN_OR_RETURN(bounded.program, Compile(expression.text(), scope));
  return bounded;
}

absl::StatusOr<ValidQuery> Validate(const v1::QueryRequest& request, std::optional<Upload> upload,
                                    const Table& dataset, const v1::Policy& policy,
                                    const Memory& memory) {
  if (request.expressions().empty() || request.expressions_size() > kMaxExpressions) {
    return Invalid("A query has 1 to %d expressions, not %d.", kMaxExpressions,
                   request.expressions_size());
  }
  ValidQuery query;
  if (upload) {
    ASSIGN_OR_RETURN(query.own, ReadOwnColumns(*std::move(upload), dataset, query.warnings));
  }
  const Scope scope = {dataset.schema, query.own ? &query.own->schema : nullptr};
  for (const v1::Expression& expression : request.expressions()) {
    absl::StatusOr<BoundedProgram> bounded = CompileBounded(expression, scope);
    const absl::Status status =
        bounded.ok() ? CheckForMechanism(expression, policy) : bounded.status();
    if (!status.ok())
      return Invalid("Expression %d, %s", query.programs.size() + 1, status.message());
    query.programs.push_back(*std::move(bounded));
  }
  if (const double work = WorkOf(query.programs, dataset.rows); work > kMaxQueryWork) {
    return Invalid("The query takes %.3g operations on cells, and the limit is %g. Split it.", work,
                   kMaxQueryWork);
  }
  ReadGuesses(request, policy, dataset.rows, memory, query);
  return query;
}

}  // namespace holdout
