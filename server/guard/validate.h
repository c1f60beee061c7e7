// The steps of a query that use public facts alone.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/access/upload.h"
#include "server/guard/release.h"
#include "server/query/builder.h"
#include "server/query/scan.h"
#include "server/table/table.h"

namespace holdout {

inline constexpr int kMaxExpressions = 20'000;
inline constexpr double kMaxQueryWork = 1e12;

struct ValidQuery {
  std::vector<BoundedProgram> programs;  // One for each expression.
  std::optional<Table> own;              // The analyst's columns, in the dataset's row order.
  std::vector<Guess> guesses;            // One for each expression, if the mechanism takes them.
  Warnings warnings;
};

Range RangeOf(const v1::Expression& expression);

// The analyst's columns, in the dataset's row order.
absl::StatusOr<Table> ReadOwnColumns(Upload upload, const Table& dataset, Warnings& warnings);

// An error's message reads on from "Expression 1, ".
absl::StatusOr<BoundedProgram> CompileBounded(const v1::Expression& expression, const Scope& scope);

// Reads and joins the analyst's file, if any, and compiles the expressions. Of `dataset` it uses
// the schema and the ids, never `columns`.
absl::StatusOr<ValidQuery> Validate(const v1::QueryRequest& request, std::optional<Upload> upload,
                                    const Table& dataset, const v1::Policy& policy,
                                    const Memory& memory);

}  // namespace holdout
