#pragma once

#include <map>

#include "holdout/v1/analyst_service.pb.h"
#include "server/query/bounds.h"
#include "server/question/validate.h"

namespace holdout {

// Bounds on expressions, from the schema and the analyst's own columns. Both must outlive it.
class Inspector {
 public:
  Inspector(const ValidQuery& query, const Schema& dataset) : query_(query), dataset_(dataset) {}

  // With `published`, its ranges count too, although rows may lie outside them.
  Bounds Of(const Program& program, const v1::Dataset* published = nullptr);

  // The range of an expression that was given none: 0:1 if it lies within that, and otherwise its
  // bounds. An error's message reads on from "Expression 1, ".
  absl::StatusOr<Range> RangeByForm(const Program& program);

 private:
  const ValidQuery& query_;
  const Schema& dataset_;
  std::map<size_t, Bounds> own_;
};

// Sets a valid query's `clamping`, and warns of a range that is needlessly wide.
void Advise(const Expressions& expressions, Inspector& inspector, ValidQuery& query);

// The released answers that tell little, and what would help. It reads nothing but those answers.
// `clamping` has one for each, or is empty.
void AdviseOnAnswers(const google::protobuf::RepeatedPtrField<v1::Answer>& answers,
                     const std::vector<Clamping>& clamping, Warnings& warnings);

// For a hosted run, whose formulas take an expression without a range as lying in 0:1.
absl::Status RequireRanges(const Expressions& expressions, const ValidQuery& query,
                           Inspector& inspector);

}  // namespace holdout
