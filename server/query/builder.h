// Names and types: checks each step of an expression and appends its instruction.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/query/program.h"
#include "server/query/source.h"
#include "server/table/schema.h"

namespace holdout {

// The columns that an expression may name. It holds no rows, so no error can depend on one.
struct Scope {
  const Schema& dataset;
  const Schema* own = nullptr;   // The analyst's own columns, if it brought any.
  size_t state = 0;              // How many entries h has, in a hosted run.
  const Program* fit = nullptr;  // What the name `fit` stands for, if anything.
};

// A checked part of an expression.
struct Term {
  size_t instruction = 0;
  ColumnType type = ColumnType::kNumber;
  TextSpan place;
  std::optional<std::string> literal;  // If it is text in quotes.
};

class ProgramBuilder {
 public:
  // Both must outlive the builder.
  ProgramBuilder(absl::string_view text, const Scope& scope) : text_(text), scope_(scope) {}

  Term Constant(double value, ColumnType type, TextSpan place);
  absl::StatusOr<Term> Text(const std::string& literal, TextSpan place);

  // A name that both the dataset and the analyst's file have needs the prefix "data." or "with.".
  absl::StatusOr<Term> ColumnNamed(absl::string_view name, TextSpan place);

  // h[entry].
  absl::StatusOr<Term> State(double entry, TextSpan place);

  // Needs OperandCount(op) operands.
  absl::StatusOr<Term> Apply(Op op, const std::vector<Term>& operands);

  // Refuses text.
  absl::Status RequireNumber(const Term& term) const;

  // `result` must be the term that was made last.
  absl::StatusOr<Program> Finish(const Term& result);

 private:
  Term Emit(Instruction instruction, ColumnType type, TextSpan place);
  Term Load(const Schema& schema, size_t column, TextSpan place);
  Term Inline(const Program& program, TextSpan place);
  absl::Status NoSuchColumn(absl::string_view name, TextSpan place) const;

  absl::Status RequireAlike(const Term& a, const Term& b) const;
  absl::Status RefuseLikelySlips(Op op, const std::vector<Term>& operands) const;
  absl::StatusOr<ColumnType> ResultType(Op op, const std::vector<Term>& operands) const;

  absl::string_view text_;
  const Scope& scope_;
  Program program_;
  std::optional<size_t> inlined_;  // The last instruction of `fit`, once it has been used.
};

}  // namespace holdout
