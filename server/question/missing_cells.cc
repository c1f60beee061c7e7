#include "server/question/missing_cells.h"

#include <algorithm>
#include <set>
#include <vector>

#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

// What a value is known to be, on a row where one column is missing.
enum class Fate {
  kSound,  // The missing cell has no part in it, or has been dealt with.
  kTrue,
  kFalse,
  kMissing,
  kFalseUnasked,  // As a comparison with it is.
  kSpoilt,
};

bool IsFalse(Fate fate) { return fate >= Fate::kFalse && fate <= Fate::kFalseUnasked; }
bool IsSound(Fate fate) { return fate <= Fate::kFalse; }

Fate FateOfLogic(Op op, Fate a, Fate b) {
  if (op == Op::kNot && (a == Fate::kTrue || a == Fate::kFalse))
    return a == Fate::kTrue ? Fate::kFalse : Fate::kTrue;
  const Fate deciding = op == Op::kAnd ? Fate::kFalse : Fate::kTrue;
  if (a == deciding || b == deciding) return deciding;
  if (op == Op::kAnd ? IsFalse(a) || IsFalse(b) : op == Op::kOr && IsFalse(a) && IsFalse(b))
    return IsSound(a) && IsSound(b) ? Fate::kFalse : Fate::kFalseUnasked;
  return IsSound(a) && IsSound(b) ? Fate::kSound : Fate::kSpoilt;
}

Fate FateOfStep(Op op, Fate a, Fate b, Fate c) {
  if (op == Op::kIsMissing && a == Fate::kMissing) return Fate::kTrue;
  if (op == Op::kCoalesce) return a == Fate::kMissing || (IsSound(a) && !IsSound(b)) ? b : a;
  if (op == Op::kNot || op == Op::kAnd || op == Op::kOr) return FateOfLogic(op, a, b);
  if (op == Op::kIf) {
    if (a == Fate::kTrue || a == Fate::kFalse) return a == Fate::kTrue ? b : c;
    return IsSound(a) && IsSound(b) && IsSound(c) ? Fate::kSound : Fate::kSpoilt;
  }
  if (IsSound(a) && IsSound(b)) return Fate::kSound;
  if ((a != Fate::kMissing && b != Fate::kMissing) || op == Op::kNotEqual) return Fate::kSpoilt;
  return IsCondition(op) ? Fate::kFalseUnasked : Fate::kMissing;
}

Fate FateOf(const Program& program, size_t missing_column) {
  std::vector<Fate> fates;
  for (const Instruction& step : program) {
    const auto operand = [&](size_t i) {
      return i < OperandCount(step.op) ? fates[step.operands[i]] : Fate::kSound;
    };
    fates.push_back(step.op == Op::kColumn && step.column == missing_column
                        ? Fate::kMissing
                        : FateOfStep(step.op, operand(0), operand(1), operand(2)));
  }
  return fates.empty() ? Fate::kTrue : fates.back();
}

}  // namespace

absl::Status RefuseMissingCells(const Program& value, const Program& counts, const Schema& dataset,
                                const ValidQuery& query, bool texts_too) {
  std::set<size_t> columns;
  for (const Instruction& step : value) {
    if (step.op == Op::kColumn) columns.insert(step.column);
  }
  for (const size_t column : columns) {
    const bool own = column >= dataset.size();
    const Schema& schema = own ? query.own->schema : dataset;
    const size_t place = own ? column - dataset.size() : column;
    if (!schema.facts(place).may_be_missing ||
        (schema.type(place) == ColumnType::kText && !texts_too))
      continue;
    if (IsSound(FateOf(value, column)) || IsFalse(FateOf(counts, column))) continue;
    const std::string name = Backquoted(schema.names()[place]);
    return Invalid(
        "%s %s missing cells. Leave those rows out with ⟦where⟧ 'not is_missing(%s)', or say what "
        "they count as, as in coalesce(%s, 0).",
        name, own ? "in your file has" : "may have", name, name);
  }
  return absl::OkStatus();
}

}  // namespace holdout
